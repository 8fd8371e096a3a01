"""The coach at the table: the page's routes for hints, reviews and puzzles.

Only ``answers`` imports the coach itself, and it is imported only once somebody asks.
"""
