"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.solver._book_lookup import (
    WORST_TRUSTED,
    is_trusted,
    require_book,
    trusted_book,
    trusted_guarantee,
)
from shaizhong.solver._games import check_solvable, is_match
from shaizhong.solver._hints import from_hints
from shaizhong.solver._position import SETTLED, SOLVE_TARGET, MoveFigures, PositionFigures
from shaizhong.solver._proof.stakes import Stakes
from shaizhong.solver._system import numba_is_installed, numba_loads, reason_of, require_numba
