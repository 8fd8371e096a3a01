"""Threads that run one kernel together."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from shaizhong.solver._search.traversal import Scratch


def cores() -> int:
    """How many this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class ThreadPool:
    """Runs a kernel on the calling thread and on workers, each with its own ``Scratch``."""

    def __init__(self, threads: int, width: int) -> None:
        self.scratches = [Scratch.of(width) for _ in range(threads)]
        self._executor = ThreadPoolExecutor(max(threads - 1, 1), "shaizhong-solver")

    def run(self, job: Callable[[Scratch], object], threads: int) -> None:
        futures = [self._executor.submit(job, scratch) for scratch in self.scratches[1:threads]]
        job(self.scratches[0])
        for future in futures:
            if not future.cancel():  # one that has not started would find nothing left to do
                future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown()
