"""The web server: routes, sockets, and the tables that are in memory."""
