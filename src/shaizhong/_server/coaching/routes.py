"""The coach's routes: who may ask, how much, and which job answers.

A route gives its job a view or a token's hash, so that it sees no more than the asker may know.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeVarTuple

from msgspec import Meta, Raw, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shaizhong._server import bots
from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response, number_in, packed_response, read_body, table_of
from shaizhong._server.coaching.solves import (
    AT_ONCE,
    BookLoading,
    NeedsSolves,
    ResultCache,
    Solved,
    Solves,
)
from shaizhong._server.history import unless_storage_hangs
from shaizhong._server.limits import PerAddress, network_of
from shaizhong._server.services import Services
from shaizhong._server.side import JobsIn
from shaizhong._table import Refused, Table
from shaizhong.games import DaHua, DaHuaRules, DaHuaView

if TYPE_CHECKING:
    from shaizhong._server.coaching import explorer, reviews, tells
else:
    explorer = JobsIn("shaizhong._server.coaching.explorer")
    reviews = JobsIn("shaizhong._server.coaching.reviews")
    tells = JobsIn("shaizhong._server.coaching.tells")

_Args = TypeVarTuple("_Args")

#: In bytes. web/js/coach/pasted-record.js states the same limit.
LARGEST_PASTE: Final = 50_000
_EXPLORED_KEPT: Final = 100
#: While a book is loading, a job that needs it is tried this often.
_RETRY_SECONDS: Final = 0.1


class ProgressView(Struct, frozen=True):
    """Through the positions that have to be solved afresh."""

    done: int
    total: int


class PendingView(Struct, frozen=True):
    """Work is under way, and the page is to ask again."""

    progress: ProgressView | None = None
    pending: bool = True


class RecordReviewView(Struct, frozen=True):
    #: Those with a move that can be judged, whoever has most first.
    players: list[str]
    #: None if there is nobody to review.
    player: str | None
    #: The JSON of an ``EveningView``, or None while it is pending.
    evening: Annotated[Any, Meta(title="Evening | null")]
    pending: bool = False
    progress: ProgressView | None = None


class CoachService:
    """Admits questions to the coach, and has the side processes answer them."""

    def __init__(self, services: Services) -> None:
        self.side, self.store = services.side, services.store
        self.settings = settings = services.settings
        self.solves = Solves(settings, self.side.solver, reviews.solve)
        # Two queues, so that positions which wait for solves leave room for those that need none.
        self.explored = ResultCache(self._explore, queue_length=AT_ONCE, capacity=_EXPLORED_KEPT)
        self.explored_afresh = ResultCache(
            partial(self.solves.run, explorer.overview),
            queue_length=min(settings.solve_queue, AT_ONCE),
            capacity=_EXPLORED_KEPT,
        )
        self._rate_limit = PerAddress(settings.advice_per_minute)
        #: By whether they are slow, the asker of each question in hand.
        self._in_hand: dict[bool, list[str]] = {False: [], True: []}

    @contextmanager
    def admitting(
        self, request: Request, code: str | None = None, *, slow: bool = False
    ) -> Iterator[str]:
        """Yields the asker, which is the table's code or else the request's address.

        Slow questions cannot take the places of quick ones, nor one asker more than half.
        """
        address = client_address(request)
        if not self._rate_limit.use(address):
            raise Refused("too_much_advice", limit=self._rate_limit.limit)
        asker = code or network_of(address)
        in_hand, most = self._in_hand[slow], self.settings.advice_queue
        if len(in_hand) >= most or 2 * in_hand.count(asker) >= most:
            raise Refused("busy")
        in_hand.append(asker)
        try:
            yield asker
        finally:
            in_hand.remove(asker)

    async def answer(
        self, asker: str, code: str, job: Callable[[Solved, *_Args], str], *arguments: *_Args
    ) -> Raw | PendingView:
        """The job's JSON, if the books and solves that it needs are ready soon.

        Otherwise the work on those goes on, and the page asks again.
        """
        deadline = time.monotonic() + self.settings.solve_wait_seconds
        solved: Solved = {}
        while True:
            try:
                work = self.side.coach.run(asker, job, solved, *arguments)
                return Raw(await unless_storage_hangs(self.store, work))
            except BookLoading:
                if time.monotonic() >= deadline:
                    return PendingView()
                await asyncio.sleep(_RETRY_SECONDS)
            except NeedsSolves as needs:
                solved = await self.solves.settled(code, needs.views, deadline)
                if len(solved) < len(needs.views):
                    return PendingView(ProgressView(len(solved), len(needs.views)))

    async def _explore(self, view: DaHuaView) -> bytes:
        job, solves_are_on = explorer.overview_without_solving, bool(self.settings.solve_queue)
        return await self.side.solver.run("explorer", job, view, solves_are_on)


def _coach(request: Request) -> CoachService:
    coach: CoachService = request.app.state.coach
    return coach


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
    coach = _coach(request)
    with coach.admitting(request, table.code):
        return json_response(await coach.answer(table.code, table.code, reviews.hint, table, view))


def _is_alone(table: Table, asker: int) -> bool:
    """Whether the others are all bots, counting anybody who has left a hand in play."""
    dealt_in = table.in_play.players if table.in_play else ()
    others = {*dealt_in, *(player.id for player in table.seated)} - {asker}
    return all(table.players[other].bot for other in others)


async def _about_past(
    job: Callable[[Solved, Table, str | None, int, *_Args], str], request: Request, *more: *_Args
) -> Response:
    """A question about a table's finished rounds."""
    room, token_hash = await table_of(request)
    coach, table = _coach(request), room.table
    arguments = table, token_hash, coach.settings.review_moves, *more
    with coach.admitting(request, table.code):
        return json_response(await coach.answer(table.code, table.code, job, *arguments))


async def _review_round(request: Request) -> Response:
    return await _about_past(reviews.of_round, request, request.path_params["number"])


async def _review_pasted(request: Request) -> Response:
    """The body is a record, and nothing of it is stored. ``?player=`` says whose moves to judge."""
    text, coach = await read_body(request, LARGEST_PASTE), _coach(request)
    asked, most = request.query_params.get("player"), coach.settings.review_moves
    archive = coach.side.archive
    with coach.admitting(request) as asker:
        players, player, moves = await archive.run(asker, reviews.read_pasted, text, asked, most)
        digest = sha256(text).hexdigest()
        evening = await coach.answer(asker, digest, reviews.of_pasted, digest, moves)
    if isinstance(evening, PendingView):
        return json_response(RecordReviewView(players, player, None, True, evening.progress))
    return json_response(RecordReviewView(players, player, evening))


async def _tells_of_pasted(request: Request) -> Response:
    text, coach = await read_body(request, LARGEST_PASTE), _coach(request)
    # A review judges one player's moves, and tells need everybody's.
    most = 3 * coach.settings.review_moves
    with coach.admitting(request, slow=True) as asker:
        return json_response(Raw(await coach.side.archive.run(asker, tells.of_pasted, text, most)))


async def _puzzle(request: Request) -> Response:
    """With ``?rating=`` or ``?topic=``, one that suits, from the numbered one on."""
    coach, asked, query = _coach(request), request.path_params, request.query_params
    rating, topic = number_in(request, "rating", 4), query.get("topic") or None
    wanted = asked["rules"], asked["seed"], asked.get("players"), rating, topic
    with coach.admitting(request, slow=True) as asker:
        async with coach.side.solver.turn(f"puzzles for {asker}"):
            if await request.is_disconnected():  # the player has skipped to another
                raise Refused("busy")
            posed = await coach.side.solver.run(asker, reviews.numbered_puzzle, *wanted)
    return json_response(Raw(posed))


async def _tells(request: Request) -> Response:
    room, token_hash = await table_of(request)
    coach = _coach(request)
    with coach.admitting(request, room.table.code, slow=True) as asker:
        work = coach.side.archive.run(asker, tells.of_table, room.table, token_hash)
        return json_response(Raw(await unless_storage_hangs(coach.store, work)))


async def _guarantee(request: Request) -> Response:
    coach, rules = _coach(request), DaHuaRules.parse(request.query_params.get("rules", ""))
    with coach.admitting(request) as asker:
        # The bots' process has master's book at hand.
        exploitability = await coach.side.bots.run(asker, bots.guarantee, rules)
    return json_response({"exploitability": exploitability})


def _line_in(request: Request) -> tuple[str, int | None, str]:
    """The explorer's calls, players and rules."""
    query = request.query_params
    return query.get("calls", ""), number_in(request, "players", 4), query.get("rules", "")


async def _line(request: Request) -> Response:
    """Every tap on a call asks this, and it only referees, so it is no question to the coach."""
    asker, archive = network_of(client_address(request)), _coach(request).side.archive
    return json_response(Raw(await archive.run(asker, explorer.line, *_line_in(request))))


async def _advice_after_line(request: Request) -> Response:
    coach, query = _coach(request), request.query_params
    with coach.admitting(request) as asker:
        line = await coach.side.archive.run(asker, explorer.read, *_line_in(request))
        hand = query.get("dice", ""), query.get("also", "")
        return json_response(await coach.answer(asker, asker, explorer.advice, asker, line, *hand))


async def _next_round(request: Request) -> Response:
    """The body is the record of an evening that is being tapped in. Nothing of it is stored."""
    text, coach = await read_body(request, LARGEST_PASTE), _coach(request)
    with coach.admitting(request) as asker:
        return json_response(Raw(await coach.side.archive.run(asker, explorer.after_record, text)))


async def _explore(request: Request) -> Response:
    """The explorer knows nothing of any table, so all who ask share its answers."""
    coach = _coach(request)
    with coach.admitting(request, slow=True) as asker:
        view = await coach.side.archive.run(asker, explorer.read, *_line_in(request))
        key = "", view  # no table's code
        for cache in (coach.explored, coach.explored_afresh):
            if job := cache.ask(*key):
                await asyncio.wait([job], timeout=coach.settings.solve_wait_seconds)
            if key not in cache.entries:
                return json_response(PendingView())
            if body := cache.entries[key]:
                return packed_response(request, body, "application/json")
            if body is None:  # an empty one means that the position is to be solved afresh
                break
    raise Refused("not_worked_out")


routes: Final[list[BaseRoute]] = [
    Route("/page/tables/{code}/hint", _hint),
    Route("/page/tables/{code}/review", partial(_about_past, reviews.of_evening)),
    Route("/page/tables/{code}/review/{number:number}", _review_round),
    Route("/page/review", _review_pasted, methods=["POST"]),
    Route("/page/review/tells", _tells_of_pasted, methods=["POST"]),
    Route("/page/tables/{code}/puzzles", partial(_about_past, reviews.mistakes)),
    Route("/page/tables/{code}/tells", _tells),
    Route("/page/puzzles/{rules}/{seed:number}", _puzzle),
    Route("/page/puzzles/{rules}/{seed:number}/{players:number}", _puzzle),
    Route("/page/guarantee", _guarantee),
    Route("/page/explore", _explore),
    Route("/page/explore/line", _line),
    Route("/page/explore/advice", _advice_after_line),
    Route("/page/explore/evening", _next_round, methods=["POST"]),
]
