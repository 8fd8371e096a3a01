"""The standard streams: how a command fails, and output to pipes and to the Windows console."""

import ctypes
import errno
import io
import os
import re
import sys
from typing import TYPE_CHECKING, Any, Final, TextIO

import click

from shaizhong._cli.options import words

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

#: An error may quote a mistyped argument, and that may be a database's address with its password.
_PASSWORD: Final = re.compile(r"(password\s*=\s*).*|(://[^\s:/]*:).*(?=@)", re.IGNORECASE)
_OUTPUT_HANDLES: Final = (-11, -12)
#: ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING.
_READ_ESCAPES: Final = 0x1 | 0x4
#: Japanese, Simplified Chinese, Korean and Traditional Chinese.
_EAST_ASIAN_CODE_PAGES: Final = (932, 936, 949, 950)


class Refusal(click.ClickException):
    """How a command fails: one line on standard error, and exit status 2."""

    exit_code = 2

    def show(self, file: Any = None) -> None:
        click.echo("shaizhong: " + _PASSWORD.sub(r"\1\2***", self.message), err=True)


def prepare_streams() -> None:
    sys.stdout = _guarded(sys.stdout, _OutputStream)
    sys.stderr = _guarded(sys.stderr, _ErrorStream)
    # A character that the terminal's encoding lacks is no reason to stop a game.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


class _ErrorStream(io.FileIO):
    """Standard error. If it fails there is nobody to tell, and the work goes on."""

    _has_failed = False

    def write(self, data: "ReadableBuffer", /) -> int:
        # What is left in a buffer must not fail again as Python exits.
        if not self._has_failed:
            try:
                return super().write(data)
            except OSError as error:
                self._has_failed = True
                self._report(error)
        return memoryview(data).nbytes

    def _report(self, error: OSError) -> None:
        pass


class _OutputStream(_ErrorStream):
    """Standard output. If it fails, so does the command."""

    def _report(self, error: OSError) -> None:
        # A reader that has seen enough, as head does, is no fault. Windows calls that EINVAL.
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32"):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))
        raise Refusal(words("term.cannot_write_output", reason=error.strerror))


def _guarded(stream: TextIO | None, kind: type[_ErrorStream]) -> TextIO:
    if stream is None:
        # The stream was closed at start-up. Writing to a read-only descriptor fails just as well.
        descriptor, encoding = os.open(os.devnull, os.O_RDONLY), "utf-8"
    elif stream.isatty() or all(stream is not own for own in (sys.__stdout__, sys.__stderr__)):
        return stream
    else:
        descriptor, encoding = stream.fileno(), stream.encoding
    file = io.BufferedWriter(kind(descriptor, "w", closefd=False))
    return io.TextIOWrapper(file, encoding, line_buffering=True)


def enable_escapes() -> bool:
    """Have the console act on colour codes, which it prints as text until asked. False if it is
    too old to.
    """
    if (kernel := _kernel32()) is None:
        return True
    enabled = True
    for number in _OUTPUT_HANDLES:
        handle, mode = ctypes.c_void_p(kernel.GetStdHandle(number)), ctypes.c_uint32()
        is_console = kernel.GetConsoleMode(handle, ctypes.pointer(mode))
        if is_console and not kernel.SetConsoleMode(handle, mode.value | _READ_ESCAPES):
            enabled = False
    return enabled


def blocks_may_be_wide() -> bool:
    """The console's East Asian fonts draw █ twice as wide as a space. Windows Terminal does not."""
    if (kernel := _kernel32()) is None or "WT_SESSION" in os.environ:
        return False
    return kernel.GetConsoleOutputCP() in _EAST_ASIAN_CODE_PAGES


def _kernel32() -> Any:
    if sys.platform != "win32":
        return None
    kernel = ctypes.WinDLL("kernel32")
    kernel.GetStdHandle.restype = ctypes.c_void_p
    return kernel
