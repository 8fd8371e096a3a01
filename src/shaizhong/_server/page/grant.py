"""The command that gives a seat back, as whoever runs this server must type it."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response
from shaizhong._store import db_argument

_PROXY_HEADERS: Final = ("forwarded", "x-forwarded-for", "x-real-ip")


def command(request: Request) -> Response:
    """Where the database lives is told to the party's own network, and not to the internet."""
    database = db_argument(request.app.state.settings.db)
    withheld = bool(database) and not _is_nearby(request)
    option = f" --db {'DATABASE' if withheld else database}" if database else ""
    return json_response({"command": f"shaizhong grant{option}", "withheld": withheld})


def _is_nearby(request: Request) -> bool:
    # Through a proxy or a tunnel, anybody may seem to be.
    if request.app.state.settings.public_url or any(h in request.headers for h in _PROXY_HEADERS):
        return False
    with suppress(ValueError):
        return ip_address(client_address(request)).is_private
    return False
