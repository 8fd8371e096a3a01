"""The coach's routes, and what each lets the coach see: never more than the asker may know."""

from collections.abc import Callable
from typing import Final, TypeVarTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shaizhong._server import bot_thinking
from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response, table_of
from shaizhong._server.coaching import jobs
from shaizhong._server.coaching.pasted_record import review_pasted
from shaizhong._server.coaching.questions import Answer, Asking, Reader
from shaizhong._server.coaching.responses import GuaranteeView, MistakesView
from shaizhong._server.coaching.service import CoachService
from shaizhong._server.history_reader import unless_storage_hangs
from shaizhong._server.limits import network_of
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps
from shaizhong._table import Refused, Table
from shaizhong.games import DaHua, DaHuaRules

_Args = TypeVarTuple("_Args")


async def _hint(request: Request) -> Response:
    room, token_hash = await table_of(request)
    table, game = room.table, room.position.game
    asker, round_ = table.holder(token_hash), table.in_play
    if not (asker and round_ and isinstance(game, DaHua) and asker.id in round_.players):
        raise Refused("advice_needs_dice")
    if not (round_.hints or _is_alone(table, asker.id)):
        raise Refused("hints_off")
    if round_.start.spoken:
        raise Refused("no_hints_aloud")
    view = game.view(round_.players.index(asker.id))
    return await _answered(request, jobs.hint, Reader(table, token_hash), view)


async def _review(request: Request) -> Response:
    """Of one round, or without a number of the evening."""
    room, token_hash = await table_of(request)
    reader, most = Reader(room.table, token_hash), request.app.state.settings.review_moves
    if (number := request.path_params.get("number")) is None:
        return await _answered(request, jobs.evening_review, reader, most)
    if not 0 < number < room.table.first_unfinished:
        raise Refused("round_not_reviewable")
    return await _answered(request, jobs.round_review, reader, number, most)


async def _mistakes(request: Request) -> Response:
    room, token_hash = await table_of(request)
    reader, most = Reader(room.table, token_hash), request.app.state.settings.review_moves
    if reader.name is None:
        return json_response(MistakesView([]))
    return await _answered(request, jobs.mistakes, reader, most)


async def _tells(request: Request) -> Response:
    room, token_hash = await table_of(request)
    coach, code = _coach(request), room.table.code
    with coach.admitting(client_address(request), code, slow=True):
        work = coach.side.archive.run(code, jobs.tells, Reader(room.table, token_hash))
        return json_response(await unless_storage_hangs(request.app.state.rooms.store, work))


async def _puzzle(request: Request) -> Response:
    coach, address, asked = (
        _coach(request),
        network_of(client_address(request)),
        request.path_params,
    )
    with coach.admitting(client_address(request), address, slow=True):
        async with coach.puzzle_turns.of(address):
            if await request.is_disconnected():
                raise Refused("busy")
            wanted = asked["rules"], asked["seed"], asked.get("players")
            return json_response(await coach.side.archive.run(address, jobs.puzzle, *wanted))


async def _guarantee(request: Request) -> Response:
    coach, rules = _coach(request), DaHuaRules.parse(request.query_params.get("rules", ""))
    address = network_of(client_address(request))
    with coach.admitting(client_address(request), address):
        # The bots' process has master's book at hand.
        exploitability = await coach.side.bots.run(address, bot_thinking.guarantee, rules)
    return json_response(GuaranteeView(exploitability))


async def _answered(
    request: Request,
    job: Callable[[Desk, Asking, Reader, *_Args], Steps[Answer]],
    reader: Reader,
    *arguments: *_Args,
) -> Response:
    coach, code = _coach(request), reader.table.code
    with coach.admitting(client_address(request), code):
        return json_response(await coach.answer(code, job, reader, *arguments))


def _coach(request: Request) -> CoachService:
    coach: CoachService = request.app.state.coach
    return coach


def _is_alone(table: Table, asker: int) -> bool:
    """Whether the others are all bots, counting anybody who has left a hand in play."""
    dealt_in = table.in_play.players if table.in_play else ()
    others = {*dealt_in, *(player.id for player in table.seated)} - {asker}
    return all(table.players[other].bot for other in others)


routes: Final[list[BaseRoute]] = [
    Route("/page/tables/{code}/hint", _hint),
    Route("/page/tables/{code}/review", _review),
    Route("/page/tables/{code}/review/{number:number}", _review),
    Route("/page/review", review_pasted, methods=["POST"]),
    Route("/page/tables/{code}/puzzles", _mistakes),
    Route("/page/tables/{code}/tells", _tells),
    Route("/page/puzzles/{rules}/{seed:number}", _puzzle),
    Route("/page/puzzles/{rules}/{seed:number}/{players:number}", _puzzle),
    Route("/page/guarantee", _guarantee),
]
