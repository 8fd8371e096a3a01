"""The figures that a worker has found for positions, and the bounded queue of those to come."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Final, Generic, NamedTuple, TypeAlias, TypeVar

from shaizhong._server.coaching.worker_client import WorkerClient
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaView

if TYPE_CHECKING:
    from shaizhong.coach._internal import Figures

#: A table's code and a view at it. Tables share nothing, so none can tell what another has asked.
CacheKey: TypeAlias = tuple[str, DaHuaView]
PendingJob: TypeAlias = asyncio.Task[None]
_Figures = TypeVar("_Figures")

#: A position that has failed this often is left to the estimate, lest it kill worker after worker.
_MOST_TRIES: Final = 3


class FiguresCache(Generic[_Figures]):
    """Has one worker run one kind of job on positions, each once, and keeps the latest results."""

    def __init__(
        self, job: str, *, queue_length: int, capacity: int, worker: WorkerClient | None = None
    ) -> None:
        self.worker = worker or WorkerClient()
        #: None where there are no figures, or the job has failed time after time.
        self.entries: dict[CacheKey, _Figures | None] = {}
        self._job, self._queue_length, self._capacity = job, queue_length, capacity
        self._queued: dict[CacheKey, PendingJob] = {}
        self._failures: Counter[CacheKey] = Counter()

    def ask(self, code: str, views: Iterable[DaHuaView]) -> set[PendingJob]:
        """The jobs that will answer for these views. If the queue has room, one is added."""
        keys = dict.fromkeys((code, view) for view in views)
        new = [each for each in keys if each not in self.entries and each not in self._queued]
        if new and len(set(self._queued.values())) < self._queue_length:
            self._queued |= dict.fromkeys(new, asyncio.create_task(self._fill(new)))
        return {self._queued[each] for each in keys if each in self._queued}

    async def _fill(self, keys: list[CacheKey]) -> None:
        results: dict[CacheKey, _Figures | None]
        try:
            found = await self.worker.run(self._job, [view for _, view in keys])
            results = dict(zip(keys, found, strict=True))
        except Refused:
            # The worker crashed or hung, which need not be the position's fault.
            self._failures.update(keys)
            results = {key: None for key in keys if self._failures[key] >= _MOST_TRIES}
        except ShaizhongError:
            results = dict.fromkeys(keys)
        for key in keys:
            del self._queued[key]
        for key in results:
            del self._failures[key]
        self.entries |= results
        for kept in (self.entries, self._failures):
            while len(kept) > self._capacity:
                del kept[next(iter(kept))]


class CacheSnapshot(NamedTuple):
    """The caches as one table saw them at one moment.

    An answer is composed on a thread. If a solve could arrive meanwhile, the answer might hold an
    estimate and yet say that nothing better is to come.
    """

    code: str
    book: "dict[CacheKey, Figures | None]"
    solves: "dict[CacheKey, Figures | None]"

    def figures(self, view: DaHuaView) -> "Figures | None":
        key = self.code, view
        return self.book.get(key) or self.solves.get(key)

    def is_looked_up(self, view: DaHuaView) -> bool:
        return (self.code, view) in self.book

    def is_solved(self, view: DaHuaView) -> bool:
        return (self.code, view) in self.solves
