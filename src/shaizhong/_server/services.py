"""What all the tables of one process share: the store, the side processes, the clock and dice."""

import asyncio
import time
from collections.abc import Awaitable
from random import SystemRandom
from typing import Final, TypeVar

from shaizhong._server.limits import Allowances
from shaizhong._server.side import SideProcesses
from shaizhong._settings import Settings
from shaizhong._store import StorageDamaged, StorageDown, Store
from shaizhong._table import Position, Refused, Roller, Transaction
from shaizhong.dice import Dice, roll

_T = TypeVar("_T")

_STORAGE_PATIENCE_SECONDS: Final = 15.0

_rng = SystemRandom()


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def roll_live(count: int, sides: int) -> Dice:
    return roll(count, _rng, sides)


async def from_storage(result: Awaitable[_T]) -> _T:
    """The database's answer to a request that cannot wait for it to come back."""
    try:
        return await asyncio.wait_for(result, _STORAGE_PATIENCE_SECONDS)
    except (StorageDown, StorageDamaged, TimeoutError):
        raise Refused("storage_down") from None


class Services:
    def __init__(self, settings: Settings, store: Store, roller: Roller) -> None:
        self.settings = settings
        self.store = store
        self.allowances = Allowances(settings)
        self._roller = roller
        self.side = SideProcesses(settings)

    def transaction(self, position: Position) -> Transaction:
        return Transaction(position, now_ms(), self.settings, self._roller, _rng)

    def close(self) -> None:
        self.side.close()
        self.store.close()
