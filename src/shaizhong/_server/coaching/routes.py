"""The coach's routes, and what each lets the coach see: never more than the asker may know."""

from collections.abc import Callable
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shaizhong import notation
from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response, table_of
from shaizhong._server.coaching.cache import CacheSnapshot
from shaizhong._server.coaching.pasted_record import review_pasted
from shaizhong._server.coaching.responses import GuaranteeView, MistakesView
from shaizhong._server.coaching.service import Answer, CoachService
from shaizhong._server.history_reader import HistoryReader
from shaizhong._store import Logs, load_history
from shaizhong._table import History, Refused, Table, record_for
from shaizhong.bots._internal import master_exploitability
from shaizhong.games import DaHua, DaHuaRules

#: A hint learns the players from this many of the latest rounds.
_ROUNDS_LEARNED: Final = 60
_PUZZLE_ADDRESS: Final = ("rules", "seed", "players")


async def _hint(request: Request) -> Response:
    room, token_hash = await table_of(request)
    table, game = room.table, room.position.game
    asker, round_ = table.holder(token_hash), table.in_play
    if not (asker and round_ and isinstance(game, DaHua) and asker.id in round_.players):
        raise Refused("advice_needs_dice")
    if not (table.house.hints or _is_alone(table, asker.id)):
        raise Refused("hints_off")
    if round_.start.spoken:
        raise Refused("no_hints_aloud")
    view, coach = game.view(round_.players.index(asker.id)), _coach(request)
    seated = [table.players[player] for player in round_.players]
    names, bots = [each.name for each in seated], [each.bot for each in seated]

    def compose(cached: CacheSnapshot) -> Answer:
        from shaizhong._server.coaching import answers

        return answers.hint(cached, view, names, bots, tuple(each for _, each in rounds))

    with coach.admitting(client_address(request)):
        rounds = await _latest_rounds(request, table, token_hash, _ROUNDS_LEARNED)
        return json_response(await coach.answer(table.code, compose))


async def _review(request: Request) -> Response:
    """Of one round, or without a number of the evening."""
    room, token_hash = await table_of(request)
    table, coach, number = room.table, _coach(request), request.path_params.get("number")
    most, asker = request.app.state.settings.review_moves, table.holder(token_hash)
    name, end = asker.name if asker else None, table.first_unfinished
    numbers = range(max(1, end - most), end) if number is None else range(number, number + 1)
    if number is not None and not 0 < number < end:
        raise Refused("round_not_reviewable")

    def compose(cached: CacheSnapshot) -> Answer:
        from shaizhong._server.coaching import answers

        if number is None:
            return answers.evening_review(cached, rounds, name, most)
        return answers.round_review(cached, rounds[0], name, most)

    with coach.admitting(client_address(request)):
        reader = _finished_rounds(table, token_hash, numbers)
        rounds = await request.app.state.history.read(request, table.code, reader)
        if number is not None and not rounds:
            raise Refused("round_not_reviewable")
        return json_response(await coach.answer(table.code, compose))


async def _mistakes(request: Request) -> Response:
    room, token_hash = await table_of(request)
    table, coach, most = room.table, _coach(request), request.app.state.settings.review_moves
    if (asker := table.holder(token_hash)) is None:
        return json_response(MistakesView([]))

    def compose(cached: CacheSnapshot) -> Answer:
        from shaizhong._server.coaching import answers

        bots = {player.name: player.bot for player in table.players.values()}
        return answers.mistakes(cached, rounds, asker.name, most, bots)

    with coach.admitting(client_address(request)):
        rounds = await _latest_rounds(request, table, token_hash, most)
        return json_response(await coach.answer(table.code, compose))


async def _puzzle(request: Request) -> Response:
    coach, address = _coach(request), tuple(map(request.path_params.get, _PUZZLE_ADDRESS))
    with coach.admitting(client_address(request)):
        [puzzle] = await coach.book.worker.run("puzzle", [address])
    return json_response(puzzle)


async def _guarantee(request: Request) -> Response:
    coach, rules = _coach(request), DaHuaRules.parse(request.query_params.get("rules", ""))
    with coach.admitting(client_address(request)):
        exploitability = await coach.in_thread(master_exploitability, rules, 2)
    return json_response(GuaranteeView(exploitability))


def _coach(request: Request) -> CoachService:
    coach: CoachService = request.app.state.coach
    return coach


def _is_alone(table: Table, asker: int) -> bool:
    """Whether the others are all bots, counting anybody who has left a hand in play."""
    dealt_in = table.in_play.players if table.in_play else ()
    others = {*dealt_in, *(player.id for player in table.seated)} - {asker}
    return all(table.players[other].bot for other in others)


async def _latest_rounds(
    request: Request, table: Table, token_hash: str | None, most: int
) -> list[tuple[int, notation.Round]]:
    numbers = range(max(1, table.first_unfinished - most), table.first_unfinished)
    history: HistoryReader = request.app.state.history
    return await history.read(request, table.code, _finished_rounds(table, token_hash, numbers))


def _finished_rounds(
    table: Table, token_hash: str | None, numbers: range
) -> Callable[[Logs], list[tuple[int, notation.Round]]]:
    """A job that reads these rounds of Da Hua, with only the dice that the token's holder saw."""

    def read(logs: Logs) -> list[tuple[int, notation.Round]]:
        stored = load_history(logs, table.code, numbers).rounds if numbers else []
        rounds = [r for r in stored if r.number in numbers and r.end and r.start.game == DaHua.name]
        seen = record_for(History(table, rounds), token_hash).rounds
        return [(round_.number, as_seen) for round_, as_seen in zip(rounds, seen, strict=True)]

    return read


routes: Final[list[BaseRoute]] = [
    Route("/page/tables/{code}/hint", _hint),
    Route("/page/tables/{code}/review", _review),
    Route("/page/tables/{code}/review/{number:number}", _review),
    Route("/page/review", review_pasted, methods=["POST"]),
    Route("/page/tables/{code}/puzzles", _mistakes),
    Route("/page/puzzles/{rules}/{seed:number}", _puzzle),
    Route("/page/puzzles/{rules}/{seed:number}/{players:number}", _puzzle),
    Route("/page/guarantee", _guarantee),
]
