"""What the coach's cache makes of a side process that fails."""

import asyncio

from shaizhong._server.coaching.solves import ResultCache
from shaizhong._table import Refused


def entries_after_each_ask(crashes, asks):
    runs = []

    async def work(view):
        runs.append(view)
        if len(runs) <= crashes:
            raise Refused("busy")
        return "figures"

    async def ask():
        cache, seen = ResultCache(work, queue_length=1, capacity=9), []
        for _ in range(asks):
            if job := cache.ask("table", "view"):
                await job
            seen.append(list(cache.entries.values()))
        return seen, len(runs)

    return asyncio.run(ask())


def test_a_crash_is_not_kept_as_the_answer():
    assert entries_after_each_ask(crashes=1, asks=3) == ([[], ["figures"], ["figures"]], 2)


def test_a_position_that_always_fails_is_given_up():
    assert entries_after_each_ask(crashes=9, asks=4) == ([[], [], [None], [None]], 3)
