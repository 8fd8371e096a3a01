"""The page's routes: its files, links to share as text and QR codes, and the grant command."""

import re
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import Final
from urllib.parse import quote, urlencode

import segno
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from shaizhong._server.addresses import is_nearby, shared_url, table_url
from shaizhong._server.api import json_response
from shaizhong._server.page import files
from shaizhong._store import db_argument
from shaizhong._table import GameName, clean_label, part_for
from shaizhong.errors import Unreadable
from shaizhong.games import parse_rules

# Python's own table of types follows the machine's settings, which can make modules unloadable.
_TYPES: Final = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
_FOR_EVER: Final = {"Cache-Control": "public, max-age=31536000, immutable"}
_ASK_AGAIN: Final = {"Cache-Control": "no-cache"}

# A chat app does not say what language its reader has, so these are in English and in Chinese
# that is written alike in both scripts.
_PREVIEW: Final = {
    "title": "Shaizhong 骰盅",
    "description": "Dice games for friends' phones. 和朋友一起玩骰子。",
}
_TABLE_PREVIEW: Final = {
    "title": "Come and play dice · 一起玩骰子",
    "description": "Tap to take a seat. No app, no account. 按一下即可入座。",
}


def _screen(screen: str, request: Request) -> Response:
    """The shell. No table is looked up, so a link's preview can give nothing away."""
    preview = {
        **(_TABLE_PREVIEW if screen.startswith("t/") else _PREVIEW),
        "type": "website",
        "url": shared_url(request, quote(f"/{screen}".format_map(request.path_params))),
        "image": shared_url(request, "/static/icons/preview.png"),
    }
    return HTMLResponse(files.shell(screen, preview), headers=_ASK_AGAIN)


def _static(request: Request) -> Response:
    """A file. In the folder that is named for the edition, it never changes."""
    asked = request.path_params["path"]
    name = asked.removeprefix(f"{files.edition()}/")
    if (body := files.content(name)) is None:
        raise HTTPException(404)
    media_type = _TYPES.get(PurePosixPath(name).suffix, "text/plain")
    return Response(body, headers=_ASK_AGAIN if name == asked else _FOR_EVER, media_type=media_type)


def _service_worker(_: Request) -> Response:
    return Response(files.service_worker(), headers=_ASK_AGAIN, media_type=_TYPES[".js"])


async def _edition(_: Request) -> Response:
    """What an open page asks, to learn of an upgrade."""
    return JSONResponse(files.edition(), headers={"Cache-Control": "no-store"})


def _table_qr(request: Request) -> Response:
    # Whether the table exists is not looked up, so this is no way to guess at codes.
    if not re.fullmatch(r"[0-9A-Z]{6,16}", code := request.path_params["code"]):
        raise HTTPException(404)
    return _qr_code(table_url(request, code))


def _qr_code(url: str) -> Response:
    image = BytesIO()
    symbol = segno.make(url, micro=False)
    symbol.save(image, kind="svg", omitsize=True, dark="#10100e", light="#fbf5e6")
    return Response(image.getvalue(), headers=_ASK_AGAIN, media_type=_TYPES[".svg"])


#: A QR code holds this much, with room for the server's address.
_LONGEST_QUERY: Final = 2000
#: The name is last, so that a link that was cut short is never read as other rules.
_FIELDS: Final = ("game", "rules", "name")


class NamedRules(Struct, frozen=True):
    """House rules under a name. Their link holds everything, so the server stores nothing."""

    game: GameName
    rules: str
    options: dict[str, str]
    name: str
    url: str


def _named_rules(request: Request) -> NamedRules:
    """What the query of a link to house rules says, checked and tidied."""
    _check_length(request.scope["query_string"])
    given = request.query_params
    # U+FFFD stands in for the bytes of half a character.
    if any(field not in given or "\ufffd" in given[field] for field in _FIELDS):
        raise Unreadable("link_incomplete")
    game, text, name = (given[field] for field in _FIELDS)
    rules, settings = parse_rules(game, text), request.app.state.settings
    rules.check_for_new_game()
    part_for(game).check_rules(rules, settings)
    name = clean_label(name, settings.max_name_length, "name")
    query = urlencode(dict(zip(_FIELDS, (game, str(rules), name), strict=True)))
    _check_length(query.encode())
    url = shared_url(request, f"/house?{query}")
    return NamedRules(game, str(rules), rules.options(), name, url)


def _check_length(query: bytes) -> None:
    if len(query) > _LONGEST_QUERY:
        raise Unreadable("too_long", limit=_LONGEST_QUERY)


def _grant_command(request: Request) -> Response:
    """The command that gives a seat back. Only the party's own network is told the database."""
    database = db_argument(request.app.state.settings.db)
    withheld = bool(database) and not is_nearby(request)
    option = f" --db {'DATABASE' if withheld else database}" if database else ""
    return json_response({"command": f"shaizhong grant{option}", "withheld": withheld})


routes: Final = [
    *(Route(f"/{screen}", partial(_screen, screen)) for screen in files.SCREENS),
    Route("/static/{path:path}", _static),
    # A service worker may answer only for addresses in or below its own folder.
    Route("/service-worker.js", _service_worker),
    Route("/page/edition", _edition),
    Route("/page/grant", _grant_command),
    Route("/page/house", lambda request: json_response(_named_rules(request))),
    Route("/page/house/qr", lambda request: _qr_code(_named_rules(request).url)),
    Route("/page/qr/{code}", _table_qr),
]
