"""Text that players choose and others see: names, and the penalty's unit."""

import unicodedata

from shaizhong._table.transaction import Refused
from shaizhong._text import is_control
from shaizhong.notation._internal import is_longer

# Letters, symbols and marks that draw nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u2800\u3164\ufe0e\ufe0f\uffa0")
# Keyboards and copying add these without the writer knowing.
_STRAY_MARKS = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def clean_label(text: str, longest: int, what: str) -> str:
    """The text with its spaces tidied. ``what`` starts the code of a refusal."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_STRAY_MARKS).split())
    if is_longer(text, longest):
        raise Refused(f"{what}_too_long", limit=longest)
    if any(map(is_control, text)) or not any(map(_is_visible, text)):
        raise Refused(f"{what}_needed")
    return text


def look_of(name: str) -> str:
    """What names that a reader could not tell apart have in common."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(_is_visible, folded))


def _is_visible(char: str) -> bool:
    category = unicodedata.category(char)
    return char not in _BLANKS and category not in ("Cf", "Zs")
