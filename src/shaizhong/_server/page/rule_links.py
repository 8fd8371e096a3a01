"""House rules under a name, as a link. The link holds everything, so nothing is stored."""

from typing import Final
from urllib.parse import urlencode

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.addresses import shared_url
from shaizhong._server.api import json_response
from shaizhong._server.page.qr import qr_code
from shaizhong._table import GameName, clean_label, part_for
from shaizhong.errors import Unreadable
from shaizhong.games import parse_rules

PATH: Final = "/house"
#: A QR code holds this much, with room for the server's address.
_LONGEST_QUERY: Final = 2000
#: The name is last, so that a link that was cut short is never read as other rules.
_FIELDS: Final = ("game", "rules", "name")


class NamedRules(Struct, frozen=True):
    game: GameName
    rules: str
    options: dict[str, str]
    name: str
    url: str


def named_rules(request: Request) -> Response:
    """What a link's query says, checked and tidied."""
    return json_response(_read(request))


def named_rules_qr(request: Request) -> Response:
    return qr_code(request, _read(request).url)


def _read(request: Request) -> NamedRules:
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
    url = shared_url(request, f"{PATH}?{query}")
    return NamedRules(game, str(rules), rules.options(), name, url)


def _check_length(query: bytes) -> None:
    if len(query) > _LONGEST_QUERY:
        raise Unreadable("too_long", limit=_LONGEST_QUERY)
