"""One table's bots, and where each does its thinking."""

import asyncio
import time
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from shaizhong._server import bot_thinking
from shaizhong._server.services import Services, now_ms
from shaizhong._table import BotTurn, Position, Refused
from shaizhong.games import DaHua, Move

#: These take less time over a move than sending it to another process would.
_QUICK_BOTS: Final = frozenset({None, "random", "novice", "bluffer", "odds", "reader"})
#: Work that follows on the like finds the processor's caches warm, and so costs far less. Where the
#: pause leaves time, thoughts wait this long for other tables' to join them.
_GATHERING_SECONDS: Final = 0.25
#: Moves then wait for this beat, and share a commit. A slower one would hold up other tables.
_BEAT_SECONDS: Final = 1 / 32
#: After this long, or two lost processes, ``odds`` moves for a bot.
_PATIENCE_SECONDS: Final = 60.0
_TRIES: Final = 2


class TableBots:
    def __init__(self, services: Services) -> None:
        self._process = services.side.bots
        self._code: str | None = None

    async def moves_when_due(self, position: Position, turn: BotTurn) -> list[tuple[int, Move]]:
        """Thinking comes first and is part of the pause, so that its length does not show."""
        pause = (turn.due - now_ms()) / 1000
        due, delay = time.monotonic() + pause, 0.0
        if pause > 3 * _GATHERING_SECONDS:
            due, delay = due + -due % _BEAT_SECONDS, _GATHERING_SECONDS
        if moves := await self._think(position, turn, delay):
            await asyncio.sleep(due - time.monotonic())
        return moves

    async def _think(
        self, position: Position, turn: BotTurn, delay: float
    ) -> list[tuple[int, Move]]:
        if isinstance(position.game, DaHua) and {bot for _, bot in turn.seats} - _QUICK_BOTS:
            self._code = code = position.table.code
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    for _ in range(_TRIES):
                        with suppress(Refused):
                            job = bot_thinking.thought_out
                            return await self._process.run(code, job, position, turn, delay=delay)
        if self._process.is_closed:
            return []  # the server is stopping, and the next one will think
        # In other games than Da Hua, master and shark play as odds does anyway.
        seats = tuple((seat, bot if bot in _QUICK_BOTS else "odds") for seat, bot in turn.seats)
        return bot_thinking.moves_for(position, replace(turn, seats=seats))

    def close(self) -> None:
        if self._code:
            self._process.tell(self._code, bot_thinking.forget)
