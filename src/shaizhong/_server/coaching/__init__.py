"""The coach at the table: the page's routes for hints, reviews and puzzles.

The routes, ``service``, ``solves`` and ``cache`` run on the event loop. ``jobs`` is the way into
the side processes, and only the modules behind it import the coach itself.
"""
