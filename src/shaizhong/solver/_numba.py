"""Whether Numba is here. It is not built for every machine, and playing does without it."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from shaizhong.solver._errors import CannotSolve


@cache
def numba_is_installed() -> bool:
    """Without importing it, which is slow."""
    try:
        return find_spec("numba") is not None
    except ImportError:
        return False


def numba_loads() -> bool:
    return _import_failure() is None


def require_numba() -> None:
    if not numba_is_installed():
        raise CannotSolve("needs_numba")
    if (reason := _import_failure()) is not None:
        raise CannotSolve("numba_broken", reason=reason)


@cache
def _import_failure() -> str | None:
    try:
        import_module("numba")
    except (ImportError, OSError) as error:  # llvmlite raises OSError if its library does not load
        return str(error).partition("\n")[0].rstrip(".")
    return None
