"""Where questions to the coach wait their turn, so that no table waits for them."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Final, NamedTuple, TypeVar

from shaizhong._server.coaching.findings import Findings, Known
from shaizhong._server.throttle import PerAddress
from shaizhong._settings import Settings
from shaizhong._table import Refused
from shaizhong.games import DaHuaView

_T = TypeVar("_T")

#: One question queues no more than this, so that a review leaves room for hints.
_SOLVES_AT_ONCE: Final = 3
_REMEMBERED: Final = 1000


class Answer(NamedTuple):
    body: dict[str, Any]
    #: The positions that have an estimate and have yet to be looked for in their book.
    unread: Sequence[DaHuaView]
    #: Those that are off the book and have yet to be solved, the most wanted first.
    unsolved: Sequence[DaHuaView]


class Desk:
    """Estimates are made on a thread. Books and fresh solves need Numba, and each has a worker
    process, so that looking a position up never waits for a solve.
    """

    def __init__(self, settings: Settings) -> None:
        memory = _REMEMBERED + settings.review_moves
        self.book = Findings("look up", queue_length=settings.advice_queue, memory=memory)
        self.solves = Findings("solve", queue_length=settings.solve_queue, memory=memory)
        self._settings = settings
        self._thinker = ThreadPoolExecutor(1, "coach")
        self._askers = PerAddress(settings.advice_per_minute)
        self._in_hand = 0

    @contextmanager
    def admitting(self, address: str) -> Iterator[None]:
        self._askers.forget_rested()
        if not self._askers.use(address):
            raise Refused("too_much_advice", limit=self._askers.limit)
        if self._in_hand >= self._settings.advice_queue:
            raise Refused("busy")
        self._in_hand += 1
        try:
            yield
        finally:
            self._in_hand -= 1

    async def answer(self, code: str, compose: Callable[[Known], Answer]) -> dict[str, Any]:
        """The best answer to be had soon. It is ``pending`` if asking again may better it."""

        def known() -> Known:
            return Known(code, self.book.found.copy(), self.solves.found.copy())

        clock = asyncio.get_running_loop().time
        answer = await self.think(compose, known())
        deadline = clock() + self._settings.solve_wait_seconds
        if errands := self.book.ask(code, answer.unread):
            await asyncio.wait(errands, timeout=deadline - clock())
        if any(map(known().is_looked_up, answer.unread)):
            answer = await self.think(compose, known())

        wanted = answer.unsolved[:_SOLVES_AT_ONCE]
        errands = {errand for view in wanted for errand in self.solves.ask(code, [view])}
        if errands and self.solves.worker.is_warm:
            await asyncio.wait(errands, timeout=deadline - clock())
        if any(map(known().is_solved, wanted)):
            answer = await self.think(compose, known())
        may_solve = answer.unsolved and self._settings.solve_queue
        return answer.body | {"pending": bool(answer.unread or may_solve)}

    def think(self, job: Callable[..., _T], *arguments: object) -> asyncio.Future[_T]:
        return asyncio.get_running_loop().run_in_executor(self._thinker, job, *arguments)

    def close(self) -> None:
        self._thinker.shutdown(wait=False, cancel_futures=True)
        self.book.worker.close()
        self.solves.worker.close()
