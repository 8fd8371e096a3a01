"""The certificate. It is meant to be read and checked, and shares no code with the search."""
