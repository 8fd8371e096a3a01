"""Who gets a fresh solve. Each takes the solver's process for about a second."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Final

from shaizhong._server.coaching import jobs
from shaizhong._server.coaching.cache import FiguresCache, PendingJob
from shaizhong._server.side.client import SideProcess
from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong._settings import Settings
from shaizhong.games import DaHuaView

#: One question queues no more than this, so that a review leaves room for hints.
AT_ONCE: Final = 3
_KEPT: Final = 1000
_TABLES_KEPT: Final = 5000
#: So many tables that want solves within so many seconds are a crowd.
_CROWD: Final = 4
_CROWD_SECONDS: Final = 10.0
#: A crowd wants several cores' worth of solves, and gets this share of one.
_CROWDS_SHARE: Final = 0.05


class Solves:
    """A few tables wait their turns. In a crowd, a question gets one solve if the solver is rested,
    and otherwise none: a queue would only bring answers that nobody waits for.

    Whether a position gets one is decided once for each table, so that its figures never change.
    """

    def __init__(self, settings: Settings, process: SideProcess) -> None:
        capacity = _KEPT + settings.review_moves
        self.cache = FiguresCache(self._solve, queue_length=settings.solve_queue, capacity=capacity)
        self._process, self._is_on = process, bool(settings.solve_queue)
        #: By table, and then by the hash of a view, which is small enough to outlast its figures.
        self._granted = Latest[str, dict[int, bool]](_TABLES_KEPT)
        self._turn = asyncio.Lock()
        self._in_hand = 0
        self._rested_at = 0.0
        self._losses_when_warm: int | None = None
        self._wanted_at: dict[str, float] = {}

    @property
    def is_warm(self) -> bool:
        """Whether a solve would begin at once, with nothing to import or compile."""
        return self._losses_when_warm == self._process.losses

    async def settled(
        self, code: str, views: Sequence[DaHuaView], deadline: float
    ) -> dict[DaHuaView, bytes | None]:
        """The figures of those that are solved by the deadline, and None for any that never will
        be. A solver that has yet to start is not waited for.
        """
        granted = self._granted.get(code) or {}
        self._granted.put(code, granted)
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
    ) -> set[PendingJob]:
        """The jobs that will solve the first of these views that are not known."""
        known, now = self._known(code, views, granted), time.monotonic()
        if not (wanted := [view for view in views if view not in known]):
            return set()
        lately = {each: at for each, at in self._wanted_at.items() if at > now - _CROWD_SECONDS}
        self._wanted_at = lately | {code: now}
        if not self._is_on or len(self._wanted_at) >= _CROWD:
            is_free = not (self._in_hand or self.cache.queued) and now >= self._rested_at
            for place, view in enumerate(wanted):
                granted.setdefault(hash(view), self._is_on and is_free and not place)
        wanted = [view for view in wanted if granted.get(hash(view), True)][:AT_ONCE]
        granted.update((hash(view), True) for view in wanted)
        return {job for view in wanted if (job := self.cache.ask(code, view))}

    async def run(
        self, job: Callable[[Desk, DaHuaView], Steps[bytes | None]], view: DaHuaView
    ) -> bytes | None:
        """Jobs wait here, not in the process, where a crash would fail them all."""
        self._in_hand += 1
        try:
            async with self._turn:
                began, was_warm = time.monotonic(), self.is_warm
                result = await self._process.run("", job, view)
        finally:
            self._in_hand -= 1
        if was_warm:
            self._rested_at = began + (time.monotonic() - began) / _CROWDS_SHARE
        self._losses_when_warm = self._process.losses
        return result

    async def _solve(self, view: DaHuaView) -> bytes | None:
        return await self.run(jobs.solve, view)
