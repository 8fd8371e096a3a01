"""Threads that run searches side by side, and join in each other's kernels when they are free."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self, TypeVar

from shaizhong.solver._search.traversal import Scratch

_T = TypeVar("_T")
_R = TypeVar("_R")


def cores() -> int:
    """How many this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class _Memory(threading.local):
    def __init__(self, width: int) -> None:
        self.scratch = Scratch.of(width)


class ThreadPool:
    """The calling thread and some workers, each with its own ``Scratch``."""

    def __init__(self, threads: int, width: int) -> None:
        self.threads, self._memory = threads, _Memory(width)
        self._executor = ThreadPoolExecutor(max(threads - 1, 1), "shaizhong-solver")

    @property
    def scratch(self) -> Scratch:
        """The calling thread's."""
        return self._memory.scratch

    def run(self, job: Callable[[int, Scratch], object], threads: int) -> None:
        """Run a job that any one thread can finish, here and on the workers that are free before
        it ends. Each is told its number, and this thread's is 0.
        """

        def take_part(thread: int) -> None:
            job(thread, self.scratch)

        futures = [self._executor.submit(take_part, thread) for thread in range(1, threads)]
        take_part(0)
        for future in futures:
            if not future.cancel():
                future.result()

    def map(self, job: Callable[[_T], _R], items: Sequence[_T]) -> list[_R]:
        """Do the first item here, and the others on workers."""
        if self.threads == 1:
            return [job(item) for item in items]
        futures = [self._executor.submit(job, item) for item in items[1:]]
        try:
            first = job(items[0])
        finally:
            wait(futures)  # after an error too, nothing may still be changing a tree
        return [first, *(future.result() for future in futures)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
