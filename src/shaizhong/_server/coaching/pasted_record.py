"""The review of a record that is pasted into the page. Nothing of it is stored."""

from collections import Counter
from hashlib import sha256
from typing import Final

from msgspec import Struct
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from shaizhong import notation
from shaizhong._server import wire
from shaizhong._server.addresses import client_address, is_own_origin
from shaizhong._server.api import json_response
from shaizhong._server.coaching.cache import CacheSnapshot
from shaizhong._server.coaching.responses import EveningView
from shaizhong._server.coaching.service import Answer, CoachService
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.games import DaHuaRules

#: In bytes. web/js/coach/pasted-record.js states the same limit.
LARGEST_PASTE: Final = 50_000


class RecordReviewView(Struct, frozen=True):
    #: Those with a move that can be judged, whoever has most first.
    players: list[str]
    #: None if there is nobody to review.
    player: str | None
    evening: EveningView


async def review_pasted(request: Request) -> Response:
    """The body is the record. ``?player=`` chooses whose moves to judge."""
    if not is_own_origin(request):
        raise Refused("foreign_origin")
    text, most = await _text(request), request.app.state.settings.review_moves
    coach: CoachService = request.app.state.coach

    def compose(cached: CacheSnapshot) -> Answer:
        from shaizhong._server.coaching import answers

        return answers.evening_review(cached, rounds, player, most)

    with coach.admitting(client_address(request)):
        try:
            rounds, players = await coach.in_thread(_read, text)
        except ShaizhongError as error:
            return json_response(wire.error_body(error) | {"line": error.line}, 400)
        asked = request.query_params.get("player")
        player = asked if asked in players else next(iter(players), None)
        # Each record has figures of its own, as each table has.
        evening = await coach.answer(sha256(text).hexdigest(), compose)
    assert isinstance(evening, EveningView)
    return json_response(RecordReviewView(players, player, evening))


async def _text(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_PASTE:
                raise Unreadable("message_too_large", limit=LARGEST_PASTE)
    except ClientDisconnect:
        raise Unreadable("bad_message", detail="the request was cut off") from None
    return bytes(body)


def _read(text: bytes) -> tuple[list[tuple[int, notation.Round]], list[str]]:
    """The numbered rounds of Da Hua, and the players who can be reviewed."""
    from shaizhong.coach._internal import decisions_in
    from shaizhong.notation._internal import name_key

    replayed = notation.replay(text)
    decisions, _ = decisions_in(replayed.record, None)
    spellings = {name_key(name): name for name in replayed.totals}
    moves = Counter(spellings[name_key(each.names[each.view.seat or 0])] for each in decisions)
    rounds = (r for r in replayed.record.rounds if isinstance(r.rules, DaHuaRules) and r.entries)
    return list(enumerate(rounds, 1)), [name for name, _ in moves.most_common()]
