"""Written moves that hold numbers: ``3x4``, ``3x4 zhai``, ``6x4 reverse`` and ``open 2``.

The referee and the messages both need them.
"""

import re
from typing import Final

_CALL: Final = re.compile(r"(0|[1-9][0-9]*)x([0-9]+)( zhai)?")
_OPEN_MANY: Final = re.compile(r"open ([2-9]|1[01])")
#: What follows a call that is declared a reverse.
REVERSE: Final = " reverse"


def write_call(quantity: int, face: int, zhai: bool) -> str:
    return f"{quantity}x{face}{' zhai' if zhai else ''}"


def split_call(text: str) -> tuple[int, int, bool] | None:
    """The quantity, the face and whether it is zhai. They may be out of any game's range."""
    call = _CALL.fullmatch(text)
    return (int(call[1]), int(call[2]), bool(call[3])) if call else None


def calls_opened(text: str) -> int | None:
    """The 2 of ``open 2``. No table has room for more than 11."""
    opened = _OPEN_MANY.fullmatch(text)
    return int(opened[1]) if opened else None
