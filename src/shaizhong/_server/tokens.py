"""The secret to which a seat belongs, and the cookie that keeps a copy of a browser's tokens.

Safari deletes what a page has stored after seven days without a visit, but keeps a cookie that the
server set. The cookie opens nothing by itself: the page asks for its tokens, and sends those.
"""

import hashlib
import re
import secrets
import zlib
from contextlib import suppress
from typing import Annotated, Final
from urllib.parse import urlsplit

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.addresses import visitors_base_url

_TOKEN: Final = r"^[A-Za-z0-9_-]{43}\Z"
#: The cookie goes with every request, at about 60 bytes a seat.
_MOST_SEATS: Final = 16
#: The longest that browsers allow. Each visit starts it again.
_COOKIE_SECONDS: Final = 400 * 86_400


class KeptSeat(msgspec.Struct, frozen=True):
    code: Annotated[str, msgspec.Meta(pattern=r"^[0-9A-Z]{6,16}\Z")]
    token: Annotated[str, msgspec.Meta(pattern=_TOKEN)]
    #: The game, if this is the table at which Shark is learning the player.
    learner: Annotated[str, msgspec.Meta(pattern=r"^[a-z]{0,20}\Z")] = ""


def new_token() -> str:
    return secrets.token_urlsafe(32)


def is_token(text: str) -> bool:
    return bool(re.match(_TOKEN, text))


def hash_of(token: str) -> str:
    # 256 random bits cannot be searched for, so the hash needs no salt and may be quick.
    return hashlib.sha256(token.encode()).hexdigest()


def with_cookies_seats(request: Request, sent: list[KeptSeat]) -> list[KeptSeat]:
    """The seats that a page sent, and then those that only its cookie has, the newest first."""
    by_code = {seat.code: seat for seat in sent}
    for written in request.cookies.get(_cookie_name(visitors_base_url(request)), "").split(":"):
        with suppress(msgspec.ValidationError):
            fields = dict(zip(KeptSeat.__struct_fields__, written.split("."), strict=False))
            seat = msgspec.convert(fields, KeptSeat)
            by_code.setdefault(seat.code, seat)
    return list(by_code.values())[:_MOST_SEATS]


def set_cookie(request: Request, response: Response, seats: list[KeptSeat]) -> None:
    base = visitors_base_url(request)
    response.set_cookie(
        _cookie_name(base),
        ":".join(f"{seat.code}.{seat.token}.{seat.learner}" for seat in seats),
        max_age=_COOKIE_SECONDS,
        path=urlsplit(base).path or "/",
        secure=base.startswith("https:"),
        httponly=True,
        samesite="strict",
    )


def _cookie_name(base: str) -> str:
    """Browsers share a host's cookies among its ports, so each server's has a name of its own."""
    name = f"shaizhong-{zlib.crc32(base.encode()):08x}"
    if not base.startswith("https:"):
        return name
    # Plain http cannot forge a name with either prefix. Nor can a subdomain forge the second,
    # which browsers allow only at the root.
    return f"__Secure-{name}" if urlsplit(base).path else f"__Host-{name}"
