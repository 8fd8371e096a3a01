"""What the other packages may use besides the public names. No release promises any of it.

``_analysis`` is part of this interface too. It stands apart because Numba is slow to import.
"""

from shaizhong.solver._book_lookup import require_book
from shaizhong.solver._canonical import check_lone_round
from shaizhong.solver._move_figures import MoveFigures

__all__ = ["MoveFigures", "check_lone_round", "require_book"]
