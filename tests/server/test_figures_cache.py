"""What the coach's cache makes of a worker that fails."""

import asyncio

from shaizhong._server.coaching.cache import FiguresCache
from shaizhong._table import Refused


def entries_after_each_ask(crashes, asks):
    class Worker:
        runs = 0

        async def run(self, job, views):
            self.runs += 1
            if self.runs <= crashes:
                raise Refused("busy")
            return ["figures"]

    async def ask():
        cache, seen = FiguresCache("solve", queue_length=1, capacity=9), []
        cache.worker = Worker()
        for _ in range(asks):
            await asyncio.gather(*cache.ask("table", ["view"]))
            seen.append(list(cache.entries.values()))
        return seen, cache.worker.runs

    return asyncio.run(ask())


def test_a_crash_is_not_kept_as_the_answer():
    assert entries_after_each_ask(crashes=1, asks=3) == ([[], ["figures"], ["figures"]], 2)


def test_a_position_that_always_fails_is_given_up():
    assert entries_after_each_ask(crashes=9, asks=4) == ([[], [], [None], [None]], 3)
