"""The standard streams, made safe to write to whatever they lead to."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

from shaizhong._cli._refusal import Refusal
from shaizhong._cli.options import words

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


def prepare_streams() -> None:
    sys.stdout = _guarded(sys.stdout, _Results)
    sys.stderr = _guarded(sys.stderr, _Remarks)
    # A character that the terminal's encoding lacks is no reason to stop a game.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


class _Remarks(io.FileIO):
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


class _Results(_Remarks):
    """Standard output. If it fails, so does the command."""

    def _report(self, error: OSError) -> None:
        # A reader that has seen enough, as head does, is no fault. Windows calls that EINVAL.
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32"):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))
        raise Refusal(words("term.cannot_write_output", reason=error.strerror))


def _guarded(stream: TextIO | None, kind: type[_Remarks]) -> TextIO:
    if stream is None:
        # It was closed. A descriptor that is open only for reading fails in the same way.
        descriptor, encoding = os.open(os.devnull, os.O_RDONLY), "utf-8"
    elif stream.isatty() or all(stream is not own for own in (sys.__stdout__, sys.__stderr__)):
        return stream
    else:
        descriptor, encoding = stream.fileno(), stream.encoding
    file = io.BufferedWriter(kind(descriptor, "w", closefd=False))
    return io.TextIOWrapper(file, encoding, line_buffering=True)
