"""Two-player Da Hua, solved: books to play from, the solver, and the proof of their guarantee.

Finding and reading a book does not import Numba. docs/solver.md has the method.
"""

from shaizhong.errors import BadBook, CannotSolve
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._book_lookup import find_book
from shaizhong.solver._proof.certificate import certify, exploitability
from shaizhong.solver._solving import Progress, Solution, solve

__all__ = [
    "BadBook",
    "Book",
    "CannotSolve",
    "Guarantee",
    "Progress",
    "Solution",
    "certify",
    "exploitability",
    "find_book",
    "solve",
]
