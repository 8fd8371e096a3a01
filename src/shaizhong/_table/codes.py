"""The code by which people find a table."""

import re
import secrets
import unicodedata
from typing import Final

#: Without 0, O, 1, I and L.
_ALPHABET: Final = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_CODE: Final = re.compile(f"[{_ALPHABET}]{{6,16}}")


def new_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def read_code(typed: str) -> str | None:
    """A code however it was typed, or None if no table can have it."""
    code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed)).upper()
    return code if _CODE.fullmatch(code) else None
