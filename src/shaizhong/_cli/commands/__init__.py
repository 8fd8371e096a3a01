"""One module for each command, named after it, which exposes a click command as ``command``.

``--help`` imports them all, so each imports the server or the solver only once it runs.
"""
