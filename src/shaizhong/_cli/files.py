"""The files that commands read and write: records, and what ``--out`` saves."""

import errno
import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from shaizhong.errors import Unreadable
from shaizhong.notation import replay
from shaizhong.notation._internal import LARGEST_RECORD, LONGEST_NAME, Replay

_Command = TypeVar("_Command", bound=Callable[..., None])
_CHUNK = 1 << 20


def record_limit_options(command: _Command) -> _Command:
    """Adds the arguments ``max_bytes`` and ``max_name``."""
    limit = partial(click.option, type=click.IntRange(1), show_default=True, metavar="N")
    max_bytes = limit("--max-bytes", default=LARGEST_RECORD, help="The largest record to accept.")
    max_name = limit("--max-name", default=LONGEST_NAME, help="The longest name to accept.")
    return max_bytes(max_name(command))


def replay_file(path: str, max_bytes: int = LARGEST_RECORD, max_name: int = LONGEST_NAME) -> Replay:
    """Referee the record in a file, or on standard input if the path is ``-``."""
    data = bytearray()
    try:
        if path == "-" and sys.stdin is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        with click.open_file(path, "rb") as file:
            # Stopping just past the limit refuses an endless stream too.
            while len(data) <= max_bytes and (chunk := file.read(_CHUNK)):
                data += chunk
    except OSError as error:
        raise Unreadable("cannot_read_record", path=path, reason=_reason(error)) from None
    return replay(bytes(data), max_bytes=max_bytes, max_name=max_name)


def claim_file(path: Path, option: str) -> None:
    """Make sure, before any work, that a file can be written without losing anything."""
    write_file(path, b"", "ab")
    if path.stat().st_size:
        raise Unreadable("file_exists", path=str(path), option=option)


def write_file(path: Path, data: bytes, mode: str = "wb") -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
    except OSError as error:
        raise Unreadable("cannot_save", name=str(path), reason=_reason(error)) from None


def _reason(error: OSError) -> str:
    return error.strerror or type(error).__name__


def out_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds ``--out``, which saves what is printed as UTF-8: PowerShell's ``>`` garbles Chinese.

    It must be the innermost decorator. The command is not given the argument.
    """

    @click.option("--out", metavar="FILE", help="Write to this new file, as UTF-8.")
    @wraps(command)
    def saving(*, out: str | None, **arguments: Any) -> None:
        if out is None or out == "-":
            return command(**arguments)
        path = Path(out)
        claim_file(path, "--out")
        try:
            with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", "\n")) as text:
                command(**arguments)
            write_file(path, text.detach().getvalue(), "ab")
        except BaseException:
            with suppress(OSError):
                if path.is_file() and not path.is_symlink():
                    path.unlink()
            raise

    return saving
