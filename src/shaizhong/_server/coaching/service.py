"""Runs requests to the coach off the event loop, so that no table waits for them."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final, NamedTuple, TypeVar

from msgspec.structs import replace

from shaizhong._server.coaching.cache import CacheSnapshot, FiguresCache
from shaizhong._server.coaching.responses import Improvable
from shaizhong._server.throttle import PerAddress
from shaizhong._settings import Settings
from shaizhong._table import Refused
from shaizhong.games import DaHuaView

if TYPE_CHECKING:
    from shaizhong.coach._internal import Figures

_T = TypeVar("_T")

#: One question queues no more than this, so that a review leaves room for hints.
_SOLVES_AT_ONCE: Final = 3
_CACHE_SIZE: Final = 1000
_EXPLORED_KEPT: Final = 100


class Answer(NamedTuple):
    """A response, and the work that could improve it."""

    body: Improvable
    #: The positions that have an estimate and have yet to be looked for in their book.
    not_looked_up: Sequence[DaHuaView]
    #: Those that are off the book and have yet to be solved, the most wanted first.
    unsolved: Sequence[DaHuaView]


class CoachService:
    """Admits requests to the coach, and answers each with the best figures to be had in time.

    Estimates are made on a thread. Books and fresh solves need Numba, and each has a worker
    process, so that looking a position up never waits for a solve.
    """

    def __init__(self, settings: Settings) -> None:
        capacity = _CACHE_SIZE + settings.review_moves
        self.book = FiguresCache["Figures"](
            "look up", queue_length=settings.advice_queue, capacity=capacity
        )
        self.solves = FiguresCache["Figures"](
            "solve", queue_length=settings.solve_queue, capacity=capacity
        )
        self.explored_by_book = _explored("explore by book", self.book, settings.advice_queue)
        self.explored_afresh = _explored("explore afresh", self.solves, settings.solve_queue)
        self._settings = settings
        self._thread = ThreadPoolExecutor(1, "coach")
        self._rate_limit = PerAddress(settings.advice_per_minute)
        self._in_flight = 0

    @contextmanager
    def admitting(self, address: str) -> Iterator[None]:
        self._rate_limit.forget_rested()
        if not self._rate_limit.use(address):
            raise Refused("too_much_advice", limit=self._rate_limit.limit)
        if self._in_flight >= self._settings.advice_queue:
            raise Refused("busy")
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1

    async def answer(self, code: str, compose: Callable[[CacheSnapshot], Answer]) -> Improvable:
        """The best answer to be had soon. It is ``pending`` if asking again may better it."""

        def cached() -> CacheSnapshot:
            return CacheSnapshot(code, self.book.entries.copy(), self.solves.entries.copy())

        clock = asyncio.get_running_loop().time
        answer = await self.in_thread(compose, cached())
        deadline = clock() + self._settings.solve_wait_seconds
        if jobs := self.book.ask(code, answer.not_looked_up):
            await asyncio.wait(jobs, timeout=deadline - clock())
        if any(map(cached().is_looked_up, answer.not_looked_up)):
            answer = await self.in_thread(compose, cached())

        wanted = answer.unsolved[:_SOLVES_AT_ONCE]
        jobs = {job for view in wanted for job in self.solves.ask(code, [view])}
        if jobs and self.solves.worker.is_warm:
            await asyncio.wait(jobs, timeout=deadline - clock())
        if any(map(cached().is_solved, wanted)):
            answer = await self.in_thread(compose, cached())
        may_solve = answer.unsolved and self._settings.solve_queue
        return replace(answer.body, pending=bool(answer.not_looked_up or may_solve))

    def in_thread(self, job: Callable[..., _T], *arguments: object) -> asyncio.Future[_T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job, *arguments)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        self.book.worker.close()
        self.solves.worker.close()


def _explored(job: str, beside: "FiguresCache[Figures]", queue_length: int) -> FiguresCache[bytes]:
    """The explorer shares the coach's workers, and queues little, to leave room for hints."""
    queue_length = min(queue_length, _SOLVES_AT_ONCE)
    return FiguresCache(
        job, queue_length=queue_length, capacity=_EXPLORED_KEPT, worker=beside.worker
    )
