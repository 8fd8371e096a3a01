"""Admits questions to the coach, and has the side processes answer them."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Final, TypeVarTuple

from shaizhong._server.coaching import jobs, solves
from shaizhong._server.coaching.cache import FiguresCache
from shaizhong._server.coaching.questions import Answer, Asking, Wanted
from shaizhong._server.coaching.responses import FinalView, PendingView, ProgressView
from shaizhong._server.history_reader import unless_storage_hangs
from shaizhong._server.limits import PerAddress
from shaizhong._server.services import Services
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps
from shaizhong._server.side.turns import Turns
from shaizhong._table import Refused
from shaizhong.games import DaHuaView

_Args = TypeVarTuple("_Args")

_EXPLORED_KEPT: Final = 100


class CoachService:
    """Hints and reviews have a process to themselves, so that nothing slow comes before them."""

    def __init__(self, services: Services) -> None:
        self.side, self._store = services.side, services.store
        self._settings = settings = services.settings
        self.solves = solves.Solves(settings, self.side.solver)
        self.explored_by_book = FiguresCache(
            lambda view: self.side.archive.run("", jobs.explore_by_book, view),
            queue_length=min(settings.advice_queue, solves.AT_ONCE),
            capacity=_EXPLORED_KEPT,
        )
        self.explored_afresh = FiguresCache(
            partial(self.solves.run, jobs.explore_afresh),
            queue_length=min(settings.solve_queue, solves.AT_ONCE),
            capacity=_EXPLORED_KEPT,
        )
        #: For puzzles, and apart from them for reading what was pasted or typed.
        self.puzzle_turns, self.reading_turns = Turns(3), Turns(2)
        self._rate_limit = PerAddress(settings.advice_per_minute)
        #: By whether they are slow, the questions in hand of each table or address.
        self._in_hand = {False: Counter[str](), True: Counter[str]()}

    @contextmanager
    def admitting(self, address: str, asker: str, *, slow: bool = False) -> Iterator[None]:
        """Slow questions cannot take the places of quick ones, nor one asker more than half."""
        self._rate_limit.forget_rested()
        if not self._rate_limit.use(address):
            raise Refused("too_much_advice", limit=self._rate_limit.limit)
        in_hand, most = self._in_hand[slow], self._settings.advice_queue
        if in_hand.total() >= most or 2 * in_hand[asker] >= most:
            raise Refused("busy")
        in_hand[asker] += 1
        try:
            yield None
        finally:
            in_hand[asker] -= 1
            if not in_hand[asker]:
                del in_hand[asker]

    async def answer(
        self,
        code: str,
        job: Callable[[Desk, Asking, *_Args], Steps[Answer]],
        *arguments: *_Args,
        asker: str | None = None,
    ) -> FinalView | PendingView:
        """The answer, if it is to be had soon. Otherwise the work that it needs goes on."""
        deadline = time.monotonic() + self._settings.solve_wait_seconds
        solved: dict[DaHuaView, bytes | None] = {}
        while True:
            asking = Asking(code, deadline - time.monotonic(), solved)
            work = self.side.coach.run(asker or code, job, asking, *arguments)
            answer = await unless_storage_hangs(self._store, work)
            if not isinstance(answer, Wanted):
                return answer
            if answer.solves is None:
                return PendingView()
            solved = await self.solves.settled(code, answer.solves, deadline)
            if len(solved) < len(answer.solves):
                return PendingView(ProgressView(len(solved), len(answer.solves)))
