"""The browser page: its files, the reference data among them, and the routes that serve it."""
