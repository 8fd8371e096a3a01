"""Making users' text safe to show."""

import unicodedata
from typing import Any

_LONGEST_QUOTE = 80


def quotable(value: Any) -> Any:
    """Shorten a user's text, and keep its control characters from reaching a terminal."""
    if isinstance(value, list | tuple):
        return [quotable(item) for item in value]
    if not isinstance(value, str):
        return value
    if len(value) > _LONGEST_QUOTE:
        value = f"{value[: _LONGEST_QUOTE // 2]}…{value[-_LONGEST_QUOTE // 2 :]}"
    return "".join("\ufffd" if is_control(char) else char for char in value)


def is_control(char: str) -> bool:
    reorders_text = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
    return reorders_text or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
