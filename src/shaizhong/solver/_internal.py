"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.solver._book_lookup import (
    WORST_TRUSTED,
    is_trusted,
    require_book,
    trusted_book,
    trusted_guarantee,
)
from shaizhong.solver._games import check_solvable, is_match
from shaizhong.solver._hints import has_stored_analysis, stored_analysis
from shaizhong.solver._position import SETTLED, Analysis, MoveFigures
from shaizhong.solver._system import numba_is_installed, numba_loads, reason_of, require_numba

__all__ = [
    "SETTLED",
    "WORST_TRUSTED",
    "Analysis",
    "MoveFigures",
    "check_solvable",
    "has_stored_analysis",
    "is_match",
    "is_trusted",
    "numba_is_installed",
    "numba_loads",
    "reason_of",
    "require_book",
    "require_numba",
    "stored_analysis",
    "trusted_book",
    "trusted_guarantee",
]
