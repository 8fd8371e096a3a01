"""A table of four people that has nothing to do with the crowd. It has a process to itself, so
that the crowd's clients do not count against the server.
"""

import asyncio
import gc
import time
from random import Random

import httpx

from benchmarks.load.tables import PlayedTable

_MOVES_PER_SECOND = 20


def delays_ms(url: str, seconds: float) -> list[float]:
    """From each move's sending until all four seats have it."""
    gc.disable()
    return asyncio.run(_play(PlayedTable(url, 0), seconds))


async def _play(table: PlayedTable, seconds: float) -> list[float]:
    async with httpx.AsyncClient(trust_env=False, timeout=60) as http:
        await table.sit_down(http)
    delays, rng, end = [], Random(1), time.perf_counter() + seconds
    while (sent := time.perf_counter()) < end:
        delays.append(1000 * (await table.move() - sent))
        await asyncio.sleep(rng.uniform(0.5, 1.5) / _MOVES_PER_SECOND)
    await table.leave()
    return delays
