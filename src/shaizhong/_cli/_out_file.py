"""``--out``: what a command prints, saved as UTF-8. PowerShell's ``>`` would garble Chinese."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import wraps
from pathlib import Path
from typing import Any

import click

from shaizhong.errors import Unreadable


def out_option(command: Callable[..., None]) -> Callable[..., None]:
    """Goes next to the function, which is not given the argument."""

    @click.option("--out", metavar="FILE", help="Write to this new file, as UTF-8.")
    @wraps(command)
    def saving(*, out: str | None, **arguments: Any) -> None:
        if out is None or out == "-":
            command(**arguments)
        else:
            _save_output(Path(out), lambda: command(**arguments))

    return saving


def _save_output(path: Path, run: Callable[[], None]) -> None:
    # Claimed first, so that no work is done for a file that cannot be written.
    _append(path, b"")
    if path.stat().st_size:
        raise Unreadable("file_exists", path=str(path), option="--out")
    printed = io.BytesIO()
    try:
        with redirect_stdout(io.TextIOWrapper(printed, "utf-8", "replace", "\n")) as text:
            run()
            text.flush()
        _append(path, printed.getvalue())
    except BaseException:
        with suppress(OSError):
            if path.is_file() and not path.is_symlink():
                path.unlink()
        raise


def _append(path: Path, data: bytes) -> None:
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError as error:
        raise Unreadable("cannot_save", name=str(path), reason=error.strerror) from None
