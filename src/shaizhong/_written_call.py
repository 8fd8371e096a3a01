"""A call's written form, ``3x4`` or ``3x4 zhai``. The referee and the messages both need it."""

import re
from typing import Final

_CALL: Final = re.compile(r"(0|[1-9][0-9]*)x([0-9]+)( zhai)?")


def write_call(quantity: int, face: int, zhai: bool) -> str:
    return f"{quantity}x{face}{' zhai' if zhai else ''}"


def split_call(text: str) -> tuple[int, int, bool] | None:
    """The quantity, the face and whether it is zhai. They may be out of any game's range."""
    call = _CALL.fullmatch(text)
    return (int(call[1]), int(call[2]), bool(call[3])) if call else None
