"""Two-player Da Hua, solved: books to play from, the solver, and the proof of their guarantee.

Only solving and certifying import Numba.
"""

from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._errors import BadBook, CannotSolve
from shaizhong.solver._shelf import find_book

__all__ = ["BadBook", "Book", "CannotSolve", "Guarantee", "find_book"]
