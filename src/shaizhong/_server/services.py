"""What all the tables of one process share."""

import time
from random import SystemRandom

from shaizhong._server.limits import Allowances
from shaizhong._server.side import SideProcesses
from shaizhong._settings import Settings
from shaizhong._store import Store
from shaizhong._table import Position, Roller, Transaction
from shaizhong.dice import Dice, roll

_rng = SystemRandom()


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def roll_live(count: int, sides: int) -> Dice:
    return roll(count, _rng, sides)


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
