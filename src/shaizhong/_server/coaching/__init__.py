"""The coach at the table: the page's routes for hints, reviews and puzzles.

Only ``answers`` and ``worker`` import the coach itself, and only once somebody asks for it.
"""
