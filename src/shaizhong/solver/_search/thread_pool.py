"""Threads that run one kernel together."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from shaizhong.solver._search.traversal import Desk


def cores() -> int:
    """How many this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class ThreadPool:
    """The calling thread and its helpers, each with a desk."""

    def __init__(self, threads: int, width: int) -> None:
        self.desks = [Desk.of(width) for _ in range(threads)]
        self._pool = ThreadPoolExecutor(max(threads - 1, 1), "shaizhong-solver")

    def run(self, job: Callable[[Desk], object], threads: int) -> None:
        helping = [self._pool.submit(job, desk) for desk in self.desks[1:threads]]
        job(self.desks[0])
        for helper in helping:
            if not helper.cancel():  # one that has not started would find nothing left to do
                helper.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()
