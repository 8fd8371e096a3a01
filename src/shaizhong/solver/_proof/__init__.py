"""The certificate. It is meant to be read and checked, and imports nothing from the search."""
