"""The figures that a worker has found for positions, and the bounded queue of those to come."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from shaizhong._server.coaching.errands import Worker
from shaizhong.games import DaHuaView

if TYPE_CHECKING:
    from shaizhong.coach._internal import Figures

#: A table's code and a view at it. Tables share nothing, so none can tell what another has asked.
Question: TypeAlias = tuple[str, DaHuaView]
Errand: TypeAlias = asyncio.Future[list[Any]]


class Findings:
    def __init__(self, errand: str, *, queue_length: int, memory: int) -> None:
        self.worker = Worker()
        #: None where there are no figures or the errand failed.
        self.found: dict[Question, Figures | None] = {}
        self._errand, self._queue_length, self._memory = errand, queue_length, memory
        self._queued: dict[Question, Errand] = {}

    def ask(self, code: str, views: Iterable[DaHuaView]) -> set[Errand]:
        """The errands that will answer for these views. If the queue has room, one is added."""
        questions = dict.fromkeys((code, view) for view in views)
        new = [each for each in questions if each not in self.found and each not in self._queued]
        if new and len(set(self._queued.values())) < self._queue_length:
            errand = self.worker.run(self._errand, [view for _, view in new])
            errand.add_done_callback(partial(self._keep, new))
            self._queued |= dict.fromkeys(new, errand)
        return {self._queued[each] for each in questions if each in self._queued}

    def _keep(self, questions: list[Question], errand: Errand) -> None:
        failed = errand.cancelled() or errand.exception() is not None
        for place, question in enumerate(questions):
            del self._queued[question]
            self.found[question] = None if failed else errand.result()[place]
        while len(self.found) > self._memory:
            del self.found[next(iter(self.found))]


class Known(NamedTuple):
    """What had been found for one table at one moment.

    An answer is composed on a thread. If a solve could arrive meanwhile, the answer might hold an
    estimate and yet say that nothing better is to come.
    """

    code: str
    book: "dict[Question, Figures | None]"
    solves: "dict[Question, Figures | None]"

    def figures(self, view: DaHuaView) -> "Figures | None":
        question = self.code, view
        return self.book.get(question) or self.solves.get(question)

    def is_looked_up(self, view: DaHuaView) -> bool:
        return (self.code, view) in self.book

    def is_solved(self, view: DaHuaView) -> bool:
        return (self.code, view) in self.solves
