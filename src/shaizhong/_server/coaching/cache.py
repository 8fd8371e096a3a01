"""What a side process has worked out for positions, and the positions that it has in hand."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Final, TypeAlias

from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaView

#: A table's code and a view at it. Tables share nothing, so none can tell what another has asked.
CacheKey: TypeAlias = tuple[str, DaHuaView]
PendingJob: TypeAlias = asyncio.Task[None]

#: A position that has failed this often is left to the estimate, lest it crash one process more.
_MOST_TRIES: Final = 3


class FiguresCache:
    """Has each position worked out once, and keeps the latest results as they came."""

    def __init__(
        self,
        work: Callable[[DaHuaView], Awaitable[bytes | None]],
        *,
        queue_length: int,
        capacity: int,
    ) -> None:
        #: None where there are no figures, or the job has failed time after time.
        self.entries: dict[CacheKey, bytes | None] = {}
        self.queued: dict[CacheKey, PendingJob] = {}
        self._work, self._queue_length, self._capacity = work, queue_length, capacity
        self._failures: Counter[CacheKey] = Counter()

    def ask(self, code: str, view: DaHuaView) -> PendingJob | None:
        """The job that will answer for this view. If the queue has room, one is added."""
        key = code, view
        is_new = key not in self.entries and key not in self.queued
        if is_new and len(self.queued) < self._queue_length:
            self.queued[key] = asyncio.create_task(self._fill(key))
        return self.queued.get(key)

    async def _fill(self, key: CacheKey) -> None:
        try:
            self.entries[key] = await self._work(key[1])
        except ShaizhongError as error:
            # A process that crashed or hung need not be the position's fault.
            self._failures[key] += 1
            if error.code != "busy" or self._failures[key] >= _MOST_TRIES:
                self.entries[key] = None
        finally:
            del self.queued[key]
        if key in self.entries:
            del self._failures[key]
        for kept in (self.entries, self._failures):
            while len(kept) > self._capacity:
                del kept[next(iter(kept))]
