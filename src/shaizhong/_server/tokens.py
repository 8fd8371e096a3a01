"""The secret to which a seat belongs."""

import hashlib
import re
import secrets
from typing import Final

_TOKEN: Final = re.compile(r"[A-Za-z0-9_-]{43}")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def hash_of(token: str) -> str:
    # 256 random bits cannot be searched for, so the hash needs no salt and may be quick.
    return hashlib.sha256(token.encode()).hexdigest()
