"""What the solver needs of the machine: Numba, cores, and files that a failure never spoils.

Numba is not built for every machine, and playing from a book does without it.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

from shaizhong.errors import CannotSolve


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


def cores() -> int:
    """How many this process may use. Importing joblib to ask would outlast a small solve."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` once it is complete."""
    draft = _draft_of(path)
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise CannotSolve("cannot_save", name=str(path), reason=reason_of(error)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def make_book_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotSolve("no_book_folder", name=str(folder), reason=reason_of(error)) from None


def check_writable(path: Path) -> None:
    """Fail now, rather than after an hour's work."""
    try:
        if path.exists():
            if not path.is_file():
                raise CannotSolve("would_replace_a_file", name=str(path))
            path.open("ab").close()
        draft = _draft_of(path)
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise CannotSolve("cannot_save", name=str(path), reason=reason_of(error)) from None


def reason_of(error: OSError) -> str:
    return error.strerror or type(error).__name__


def _draft_of(path: Path) -> Path:
    return path.parent / f".{secrets.token_hex(8)}.draft"
