"""Sharing one thread between jobs, so that each table gets as much of its time as any other.

A job is a generator. It yields None where another job may cut in, and uses ``on_thread`` for
whatever blocks or cannot be taken in steps.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias, TypeVar, TypeVarTuple

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

Steps: TypeAlias = Generator[Callable[[], object] | None, Any, _T]


def on_thread(work: Callable[[*_Args], _T], *arguments: *_Args) -> Steps[_T]:
    result: _T = yield lambda: work(*arguments)
    return result


class _Job(NamedTuple):
    asker: str
    steps: Steps[object]
    #: Gets the job's result, or the exception that ended it.
    finish: Callable[[object], None]
    resume: Callable[[], Callable[[], object] | None]


class Scheduler:
    """Start-time fair queuing: the next step is that of the asker who has had least time, and one
    who had nothing to do has saved none up. An asker's own jobs take a step each in turn.
    """

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._arrivals: SimpleQueue[_Job | None] = SimpleQueue()
        self._ready: dict[str, deque[_Job]] = {}
        #: The time that askers have had, where that is more than ``_level``.
        self._used: dict[str, float] = {}
        self._level = 0.0

    def add(self, asker: str, steps: Steps[object], finish: Callable[[object], None]) -> None:
        """Any thread may call this, and ``stop``."""
        self._arrivals.put(_Job(asker, steps, finish, steps.__next__))

    def stop(self) -> None:
        self._arrivals.put(None)

    def run(self) -> None:
        while True:
            while not (self._ready and self._arrivals.empty()):
                if (job := self._arrivals.get()) is None:
                    return
                self._queue(job)
            self._step()

    def _queue(self, job: _Job) -> None:
        self._used.setdefault(job.asker, self._level)
        self._ready.setdefault(job.asker, deque()).append(job)

    def _step(self) -> None:
        asker = min(self._ready, key=self._used.__getitem__)
        job, began = self._ready[asker].popleft(), self._clock()
        if not self._ready[asker]:
            del self._ready[asker]
        try:
            blocking = job.resume()
        except StopIteration as end:
            job.finish(end.value)
        except Exception as error:
            job.finish(error)
        else:
            if blocking:
                threading.Thread(target=self._wait_for, args=(job, blocking), daemon=True).start()
            else:
                self._queue(job._replace(resume=job.steps.__next__))
        self._charge(asker, self._clock() - began)

    def _charge(self, asker: str, seconds: float) -> None:
        self._level = self._used[asker] if self._ready else self._used[asker] + seconds
        self._used[asker] += seconds
        self._used = {
            each: used
            for each, used in self._used.items()
            if used > self._level or each in self._ready
        }

    def _wait_for(self, job: _Job, blocking: Callable[[], object]) -> None:
        try:
            resume = partial(job.steps.send, blocking())
        except Exception as error:
            resume = partial(job.steps.throw, error)
        self._arrivals.put(job._replace(resume=resume))
