"""Many tables at once."""

import asyncio
import gc
import time
from collections.abc import Callable
from contextlib import suppress
from random import Random
from statistics import quantiles
from typing import NamedTuple

import httpx
import psutil

from benchmarks.load.tables import RelayedTable

_WARM_UP_SECONDS = 6.0


class Load(NamedTuple):
    tables: int
    moves_per_second: int
    seconds: int


class Figures(NamedTuple):
    moves: int
    median_ms: float
    p99_ms: float
    cpu_ms_per_move: float
    megabytes: float


def cpu_seconds(roots: list[int]) -> float:
    """Of these processes and all their children, running or ended."""
    return _summed(roots, lambda process: sum(process.cpu_times()[:4]))


def megabytes(roots: list[int]) -> float:
    """Shared pages count once."""
    return _summed(roots, lambda process: process.memory_full_info().pss) / 1e6


async def measure(tables: list[RelayedTable], load: Load, processes: list[int]) -> Figures:
    """A move that is not answered raises TimeoutError."""
    one_use = httpx.Limits(max_keepalive_connections=0)
    async with httpx.AsyncClient(trust_env=False, timeout=60, limits=one_use) as http:
        for first in range(0, len(tables), 20):
            await asyncio.gather(*(table.sit_down(http) for table in tables[first : first + 20]))
    gc.freeze()
    gc.disable()  # the clients' own pauses would count against the server
    begin = time.perf_counter() + _WARM_UP_SECONDS
    end = begin + load.seconds
    gap, rng = load.tables / load.moves_per_second, Random(1)
    delays: list[float] = []

    async def play(table: RelayedTable) -> None:
        slot = begin - _WARM_UP_SECONDS
        while slot < end:
            due = slot + rng.random() * gap
            await asyncio.sleep(due - time.perf_counter())
            # From when it was due, so that a server that falls behind cannot slow the load.
            delay = await table.move() - due
            if begin <= due < end:
                delays.append(1000 * delay)
            slot += gap

    playing = asyncio.gather(*map(play, tables))
    await asyncio.sleep(begin - time.perf_counter())
    # The moves made meanwhile: on a machine that falls behind, they are not the moves due.
    cpu, made = -cpu_seconds(processes), -sum(table.moves for table in tables)
    await asyncio.sleep(end - time.perf_counter())
    cpu += cpu_seconds(processes)
    made += sum(table.moves for table in tables)
    await playing
    gc.enable()
    memory = megabytes(processes)
    await asyncio.gather(*(table.leave() for table in tables))
    cuts = quantiles(delays, n=100)
    return Figures(len(delays), cuts[49], cuts[98], 1000 * cpu / made, memory)


def _summed(roots: list[int], figure: Callable[[psutil.Process], float]) -> float:
    total = 0.0
    for root in map(psutil.Process, roots):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += figure(process)
    return total
