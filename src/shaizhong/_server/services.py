"""What all the tables of one process share."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from random import SystemRandom
from typing import TypeVar, TypeVarTuple

from shaizhong._settings import Settings
from shaizhong._store import Store
from shaizhong._table import Position, Roller, Transaction
from shaizhong.dice import Dice, roll

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

_rng = SystemRandom()


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def roll_live(count: int, sides: int) -> Dice:
    return roll(count, _rng, sides)


class Services:
    def __init__(self, settings: Settings, store: Store, roller: Roller) -> None:
        self.settings = settings
        self.store = store
        self._roller = roller
        self._bot_threads = ThreadPoolExecutor(2, "bot")

    def transaction(self, position: Position) -> Transaction:
        return Transaction(position, now_ms(), self.settings, self._roller, _rng)

    def on_bot_thread(self, job: Callable[[*_Args], _T], *args: *_Args) -> Awaitable[_T]:
        return asyncio.get_running_loop().run_in_executor(self._bot_threads, job, *args)

    def close(self) -> None:
        self._bot_threads.shutdown(wait=False, cancel_futures=True)
        self.store.close()
