"""The edition: a name for this copy of the package, which any upgrade changes.

A page asks for everything under its own edition and is refused by any other, so it never mixes
old code with new code, words or data.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Final

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

_PACKAGE: Final = Path(__file__).resolve().parents[2]
#: Python is among them because it decides what the page is sent.
_SOURCES: Final = ("**/*.py", "_messages/*.toml", "web/**/*.*")

_Endpoint = Callable[[Request], Response]


@cache
def edition() -> str:
    digest = hashlib.blake2s(digest_size=6)
    for pattern in _SOURCES:
        for path in sorted(_PACKAGE.glob(pattern)):
            digest.update(path.relative_to(_PACKAGE).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


async def current(_: Request) -> Response:
    """What an open page asks, to learn of an upgrade."""
    return JSONResponse(edition(), headers={"Cache-Control": "no-store"})


def of_this_edition(endpoint: _Endpoint) -> _Endpoint:
    """The endpoint, for requests that name this ``?edition=`` or none."""

    def checked(request: Request) -> Response:
        if request.query_params.get("edition", edition()) != edition():
            raise HTTPException(404)
        return endpoint(request)

    return checked
