from shaizhong.solver._book_lookup import (
    WORST_TRUSTED,
    is_trusted,
    require_book,
    trusted_book,
    trusted_guarantee,
)
from shaizhong.solver._files import reason_of
from shaizhong.solver._hints import has_stored_analysis, stored_analysis
from shaizhong.solver._match_states import check_solvable, is_match
from shaizhong.solver._move_figures import MoveFigures
from shaizhong.solver._numba import numba_is_installed, numba_loads, require_numba
from shaizhong.solver._position import SETTLED, Analysis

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
