"""The review of a record that is pasted into the page. Nothing of it is stored."""

from hashlib import sha256
from typing import Final

from msgspec import Struct
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from shaizhong._server import wire
from shaizhong._server.addresses import client_address, is_own_origin
from shaizhong._server.api import json_response
from shaizhong._server.coaching import jobs
from shaizhong._server.coaching.responses import EveningView, PendingView, ProgressView
from shaizhong._server.coaching.service import CoachService
from shaizhong._server.limits import network_of
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError, Unreadable

#: In bytes. web/js/coach/pasted-record.js states the same limit.
LARGEST_PASTE: Final = 50_000


class RecordReviewView(Struct, frozen=True):
    #: Those with a move that can be judged, whoever has most first.
    players: list[str]
    #: None if there is nobody to review.
    player: str | None
    #: None while it is pending.
    evening: EveningView | None
    pending: bool = False
    progress: ProgressView | None = None


async def review_pasted(request: Request) -> Response:
    """The body is the record. ``?player=`` chooses whose moves to judge."""
    if not is_own_origin(request):
        raise Refused("foreign_origin")
    text, most = await _text(request), request.app.state.settings.review_moves
    coach: CoachService = request.app.state.coach
    address = network_of(client_address(request))
    with coach.admitting(client_address(request), address):
        try:
            async with coach.reading_turns.of(address):
                rounds, players = await coach.side.archive.run(address, jobs.read_pasted, text)
        except Refused:
            raise
        except ShaizhongError as error:
            return json_response(wire.error_body(error) | {"line": error.line}, 400)
        asked = request.query_params.get("player")
        player = asked if asked in players else next(iter(players), None)
        # Each record has figures of its own, as each table has.
        code = sha256(text).hexdigest()
        evening = await coach.answer(code, jobs.pasted_review, rounds, player, most, asker=address)
    if isinstance(evening, PendingView):
        return json_response(RecordReviewView(players, player, None, True, evening.progress))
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
