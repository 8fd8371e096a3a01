"""The coach at the table: the page's routes for hints, reviews, puzzles, tells and the explorer.

``routes`` and ``solves`` run on the event loop, and never import the coach. The other modules hold
the jobs, which run in side processes and return JSON.
"""
