"""What all the tables of one process share."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import SystemRandom

from shaizhong._settings import Settings
from shaizhong._store import Store
from shaizhong._table import BotTurn, Position, Roller, Transaction, think
from shaizhong.bots import get_bot
from shaizhong.dice import Dice, roll
from shaizhong.games import Move, View

_rng = SystemRandom()
_shared_bot = cache(get_bot)
_logger = logging.getLogger("shaizhong")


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

    async def think(self, position: Position, turn: BotTurn) -> list[tuple[int, Move]]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._bot_threads, think, position, turn, _choose)

    def close(self) -> None:
        self._bot_threads.shutdown(wait=False, cancel_futures=True)
        self.store.close()


def _choose(bot: str, view: View) -> Move | None:
    """A bot that fails must not stall its table, so ``odds`` then moves for it."""
    try:
        move = _shared_bot(bot).choose(view, _rng)
        if move in view.legal_moves:
            return move
        fault = "a pass" if move is None else "an illegal move"
    except Exception as error:
        fault = type(error).__name__  # its words could hold the bot's dice
    if (move := _shared_bot("odds").choose(view, _rng)) or fault != "a pass":
        _logger.error("The bot %s answered with %s", bot, fault)
    return move
