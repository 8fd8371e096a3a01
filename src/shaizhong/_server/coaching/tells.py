"""The route for a table's tells, from its finished rounds as the asker saw them."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from typing import Final, NamedTuple

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response, table_of
from shaizhong._server.coaching.service import CoachService
from shaizhong._server.coaching.tell_responses import HabitsView, TellsView
from shaizhong._store import Logs, load_history
from shaizhong._table import History, Table, evening_starts, read_events, record_for
from shaizhong.notation import Round

_MOST_ROUNDS: Final = 300
#: The coach has one thread, so rounds go to it a few at a time, and hints get in between.
_ROUNDS_AT_ONCE: Final = 5


class SeenRound(NamedTuple):
    #: From 0, among the evenings that were read.
    evening: int
    #: Its players go by their ids, which a change of name leaves alone.
    round: Round


async def _tells(request: Request) -> Response:
    room, token_hash = await table_of(request)
    table, end = room.table, room.table.first_unfinished
    coach: CoachService = request.app.state.coach
    numbers, asker = range(max(1, end - _MOST_ROUNDS), end), table.holder(token_hash)

    def prepare(some: Sequence[SeenRound]) -> None:
        from shaizhong._server.coaching import tell_answers

        tell_answers.prepare(table.code, some, asker.id if asker else None)

    def compose() -> list[HabitsView]:
        from shaizhong._server.coaching import tell_answers

        return tell_answers.players(table, rounds, asker.id if asker else None)

    with coach.admitting(client_address(request)):
        reader = partial(_seen_rounds, table, token_hash, numbers)
        rounds = await request.app.state.history.read(request, table.code, reader)
        for first in range(0, len(rounds), _ROUNDS_AT_ONCE):
            await coach.in_thread(prepare, rounds[first : first + _ROUNDS_AT_ONCE])
        players = await coach.in_thread(compose)
    return json_response(TellsView(players, numbers.start if numbers.start > 1 else None))


def _seen_rounds(
    table: Table, token_hash: str | None, numbers: range, logs: Logs
) -> list[SeenRound]:
    if not numbers:
        return []
    stored = load_history(logs, table.code, numbers).rounds
    rounds = [r for r in stored if r.number in numbers and r.verdict and not r.void]
    seen = record_for(History(table, rounds), token_hash).rounds

    checkpoint = logs.checkpoint(table.code, last_round=numbers.start)
    seq = checkpoint.seq if checkpoint else 0
    starts = evening_starts(read_events(logs.entries(table.code, seq), seq))
    evenings = [bisect_right(starts, round_.number) for round_ in rounds]
    # An evening with no Da Hua in it is not counted.
    places = {evening: place for place, evening in enumerate(dict.fromkeys(evenings))}
    return [
        SeenRound(places[evening], replace(as_seen, players=tuple(map(str, round_.players))))
        for evening, round_, as_seen in zip(evenings, rounds, seen, strict=True)
    ]


routes: Final[list[BaseRoute]] = [Route("/page/tables/{code}/tells", _tells)]
