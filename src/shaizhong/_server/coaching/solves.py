"""Who gets a fresh solve. Each takes the solver's process for about a second."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Final

from shaizhong._server.coaching import jobs
from shaizhong._server.coaching.cache import FiguresCache, PendingJob
from shaizhong._server.side.client import SideProcess
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps
from shaizhong._settings import Settings
from shaizhong.games import DaHuaView

#: One question queues no more than this, so that a review leaves room for hints.
AT_ONCE: Final = 3
_KEPT: Final = 1000
#: So many tables that want solves within so many seconds are a crowd.
_CROWD: Final = 4
_CROWD_SECONDS: Final = 10.0
#: A crowd wants several cores' worth of solves, and gets this share of one.
_CROWDS_SHARE: Final = 0.05


class Solves:
    """A few tables wait their turns. In a crowd, a question gets one solve if the solver is rested,
    and otherwise keeps its estimate: a queue would only bring answers that nobody waits for.
    """

    def __init__(self, settings: Settings, process: SideProcess) -> None:
        capacity = _KEPT + settings.review_moves
        self.cache = FiguresCache(self._solve, queue_length=settings.solve_queue, capacity=capacity)
        self._process = process
        self._turn = asyncio.Lock()
        self._in_hand = 0
        self._rested_at = 0.0
        self._losses_when_warm: int | None = None
        self._wanted_at: dict[str, float] = {}

    @property
    def is_warm(self) -> bool:
        """Whether a solve would begin at once, with nothing to import or compile."""
        return self._losses_when_warm == self._process.losses

    @property
    def is_crowded(self) -> bool:
        since = time.monotonic() - _CROWD_SECONDS
        self._wanted_at = {code: at for code, at in self._wanted_at.items() if at > since}
        return len(self._wanted_at) >= _CROWD

    @property
    def has_room(self) -> bool:
        """Whether a question that came now could have a solve."""
        is_free = not (self._in_hand or self.cache.queued) and time.monotonic() >= self._rested_at
        return is_free or not self.is_crowded

    def known(self, code: str, views: Sequence[DaHuaView]) -> dict[DaHuaView, bytes | None]:
        entries = self.cache.entries
        return {view: entries[code, view] for view in views if (code, view) in entries}

    def ask(self, code: str, views: Sequence[DaHuaView]) -> set[PendingJob]:
        """The jobs that will solve the first of these views that are not known."""
        wanted = [view for view in views if (code, view) not in self.cache.entries]
        if wanted:
            self._wanted_at[code] = time.monotonic()
        if self.is_crowded:
            wanted = [v for v in wanted[:1] if self.has_room or (code, v) in self.cache.queued]
        return {job for view in wanted[:AT_ONCE] if (job := self.cache.ask(code, view))}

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
