"""A table at its thousandth round, beside one at its tenth."""

import asyncio
import json
import time
from statistics import median

import httpx
from websockets.asyncio.client import connect

from benchmarks.load.tables import PlayedTable

_SAMPLES = 40


async def compare(url: str) -> tuple[float, float]:
    """The old table's time over the young one's: for a move, and to rejoin it from disk."""
    young, old = tables = [PlayedTable(url, 1), PlayedTable(url, 2)]
    moves: dict[PlayedTable, list[float]] = {young: [], old: []}
    rejoins: dict[PlayedTable, list[float]] = {young: [], old: []}
    async with httpx.AsyncClient(trust_env=False) as http:
        for table, rounds in ((young, 10), (old, 1000)):
            await table.sit_down(http)
            while not table.round or table.round["number"] < rounds:
                await table.move()
        for table in tables * _SAMPLES:
            began = time.perf_counter()
            moves[table].append(await table.move() - began)
        for table in tables:
            await table.leave()
        for table in tables * _SAMPLES:
            in_memory = True
            while in_memory:
                await asyncio.sleep(0.05)
                in_memory = (await http.get(f"{url}/healthz")).json()["tables"]
            rejoins[table].append(await _rejoin(url, table))
    move, rejoin = (median(times[old]) / median(times[young]) for times in (moves, rejoins))
    return move, rejoin


async def _rejoin(url: str, table: PlayedTable) -> float:
    address = f"{url.replace('http', 'ws', 1)}/api/v1/tables/{table.code}/socket"
    async with connect(address, proxy=None) as socket:
        began = time.perf_counter()
        await socket.send(json.dumps({"type": "hello", "token": table.token}))
        while json.loads(await socket.recv())["type"] != "state":
            pass
        return time.perf_counter() - began
