"""A game in the terminal, apart from how it is shown."""
