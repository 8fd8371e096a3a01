"""Which positions get a fresh solve. Each takes the solver's process for about a second."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Final, TypeAlias

from cachetools import LRUCache, TTLCache

from shaizhong._server.side import JobQueue, Unfinished
from shaizhong._settings import Settings
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaView

#: The pickled figures of the solves that a job asked for. None where there will be no solve.
Solved: TypeAlias = Mapping[DaHuaView, bytes | None]
#: A table's code and a view at it. Tables share nothing, so none can tell what another has asked.
_Key: TypeAlias = tuple[str, DaHuaView]

#: A position that has failed this often gets an estimate, so that it crashes no more processes.
_MOST_TRIES: Final = 3
#: One question queues no more than this, so that a review leaves room for hints.
AT_ONCE: Final = 3
_KEPT: Final = 1000
_TABLES_KEPT: Final = 5000
#: So many tables that want solves within so many seconds are a crowd.
_CROWD: Final = 4
_CROWD_SECONDS: Final = 10.0
#: A crowd wants several cores' worth of solves, and gets this share of one.
_CROWDS_SHARE: Final = 0.05


class NeedsSolves(Unfinished):
    """A job needs these positions solved afresh, the most wanted first."""

    def __init__(self, views: Sequence[DaHuaView]) -> None:
        super().__init__(views)
        self.views = views


class BookLoading(Unfinished):
    """A job needs a book that its process is still loading."""


class ResultCache:
    """Has each position worked out once, and keeps the latest results."""

    def __init__(
        self,
        work: Callable[[DaHuaView], Awaitable[bytes | None]],
        *,
        queue_length: int,
        capacity: int,
    ) -> None:
        #: None where there are no figures, or the job has failed time after time.
        self.entries = LRUCache[_Key, bytes | None](capacity)
        self.queued: dict[_Key, asyncio.Task[None]] = {}
        self._work, self._queue_length = work, queue_length
        self._failures = LRUCache[_Key, int](capacity)

    def ask(self, code: str, view: DaHuaView) -> asyncio.Task[None] | None:
        """The job that will answer for this view. If the queue has room, one is added."""
        key = code, view
        is_new = key not in self.entries and key not in self.queued
        if is_new and len(self.queued) < self._queue_length:
            self.queued[key] = asyncio.create_task(self._fill(key))
        return self.queued.get(key)

    async def _fill(self, key: _Key) -> None:
        try:
            self.entries[key] = await self._work(key[1])
        except ShaizhongError as error:
            # A process that crashed or hung need not be the position's fault.
            self._failures[key] = self._failures.get(key, 0) + 1
            if error.code != "busy" or self._failures[key] >= _MOST_TRIES:
                self.entries[key] = None
        finally:
            del self.queued[key]


class Solves:
    """While few tables want solves, they queue for them. When a crowd does, a question gets one
    solve if the solver has rested, and otherwise estimates: a queue would answer too late.

    Whether a position gets one is decided once for each table, so that its figures never change.
    """

    def __init__(
        self, settings: Settings, jobs: JobQueue, solve: Callable[[DaHuaView], bytes | None]
    ) -> None:
        capacity = _KEPT + settings.review_moves
        self.cache = ResultCache(
            partial(self.run, solve), queue_length=settings.solve_queue, capacity=capacity
        )
        self._jobs, self._is_on = jobs, bool(settings.solve_queue)
        #: Whether a position gets a solve, by table and by the hash of its view.
        self._granted = LRUCache[str, dict[int, bool]](_TABLES_KEPT)
        self._turn = asyncio.Lock()
        self._rested_at = 0.0
        self._warm_pool: object | None = None
        #: The tables that have wanted a solve lately.
        self._wanting = TTLCache[str, bool](_CROWD, _CROWD_SECONDS, time.monotonic)

    @property
    def is_warm(self) -> bool:
        """Whether a solve would begin at once, with nothing to import or compile."""
        return self._warm_pool is not None and self._warm_pool is self._jobs.process.pool

    async def settled(
        self, code: str, views: Sequence[DaHuaView], deadline: float
    ) -> dict[DaHuaView, bytes | None]:
        """The figures of those that are solved by the deadline, and None for any that never will
        be. A solver that has yet to start is not waited for.
        """
        granted = self._granted.setdefault(code, {})
        while solving := self._ask(code, views, granted):
            if not self.is_warm or time.monotonic() >= deadline:
                break
            await asyncio.wait(solving, timeout=deadline - time.monotonic())
        return self._known(code, views, granted)

    def _known(
        self, code: str, views: Sequence[DaHuaView], granted: dict[int, bool]
    ) -> dict[DaHuaView, bytes | None]:
        entries = self.cache.entries
        known = {view: entries[code, view] for view in views if (code, view) in entries}
        granted.update((hash(view), False) for view, figures in known.items() if not figures)
        return known | {view: None for view in views if not granted.get(hash(view), True)}

    def _ask(
        self, code: str, views: Sequence[DaHuaView], granted: dict[int, bool]
    ) -> set[asyncio.Task[None]]:
        """The jobs that will solve the first of these views that are not known."""
        known = self._known(code, views, granted)
        if not (wanted := [view for view in views if view not in known]):
            return set()
        self._wanting[code] = True
        if not self._is_on or len(self._wanting) >= _CROWD:
            is_rested = time.monotonic() >= self._rested_at
            is_free = is_rested and not (self._turn.locked() or self.cache.queued)
            for place, view in enumerate(wanted):
                granted.setdefault(hash(view), self._is_on and is_free and not place)
        wanted = [view for view in wanted if granted.get(hash(view), True)][:AT_ONCE]
        granted.update((hash(view), True) for view in wanted)
        return {job for view in wanted if (job := self.cache.ask(code, view))}

    async def run(self, job: Callable[[DaHuaView], bytes | None], view: DaHuaView) -> bytes | None:
        """Runs a solve, and notes how long the solver must then rest before a crowd gets one."""
        async with self._turn:
            began, was_warm = time.monotonic(), self.is_warm
            result = await self._jobs.run("solves", job, view)
        if was_warm:
            self._rested_at = began + (time.monotonic() - began) / _CROWDS_SHARE
        self._warm_pool = self._jobs.process.pool
        return result
