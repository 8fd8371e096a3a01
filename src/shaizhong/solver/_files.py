"""Writing a file so that a failure never spoils the one before."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from shaizhong.solver._errors import CannotSolve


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
