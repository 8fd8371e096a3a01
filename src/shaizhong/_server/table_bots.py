"""One table's bots, and the memories that they are given."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from random import SystemRandom

from shaizhong._server.past_rounds import PastRounds
from shaizhong._server.services import Services
from shaizhong._table import BotTurn, Memories, PastRound, Position, think
from shaizhong.bots import get_bot
from shaizhong.bots._internal import WithMemory, has_memory
from shaizhong.games import DaHua, Move, View

_rng = SystemRandom()
_shared_bot = cache(get_bot)
_logger = logging.getLogger("shaizhong")


class TableBots:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._past = PastRounds(services.store)
        self._memories = Memories()
        self._learns: dict[str, bool] = {}

    async def think(self, position: Position, turn: BotTurn) -> list[tuple[int, Move]]:
        bots = {bot for _, bot in turn.seats if bot}
        for bot in bots - self._learns.keys():
            self._learns[bot] = await self._services.on_bot_thread(_learns, bot)
        settled = None
        if isinstance(position.game, DaHua) and any(self._learns[bot] for bot in bots):
            settled = await self._past.settled(position.table)
        return await self._services.on_bot_thread(self._think, position, turn, settled)

    def close(self) -> None:
        self._past.close()

    def _think(
        self, position: Position, turn: BotTurn, settled: Sequence[PastRound] | None
    ) -> list[tuple[int, Move]]:
        def ask(player: int, name: str, view: View) -> Move | None:
            bot = _shared_bot(name)
            # Part of the past would mislead a bot, so it has all of it or is asked plainly.
            if settled is not None and has_memory(bot):
                bot = WithMemory(bot, self._memories.of(position.table, player, settled))
            return bot.choose(view, _rng)

        def choose(player: int, name: str, view: View) -> Move | None:
            """A bot that fails must not stall its table, so ``odds`` then moves for it."""
            try:
                if (move := ask(player, name, view)) in view.legal_moves:
                    return move
                fault = "a pass" if move is None else "an illegal move"
            except Exception as error:
                fault = type(error).__name__  # its words could hold the bot's dice
            if (move := _shared_bot("odds").choose(view, _rng)) or fault != "a pass":
                _logger.error("The bot %s answered with %s", name, fault)
            return move

        return think(position, turn, choose)


def _learns(bot: str) -> bool:
    """It may import the bot. One that cannot be made is reported when it is asked to move."""
    with suppress(Exception):
        return has_memory(_shared_bot(bot))
    return False
