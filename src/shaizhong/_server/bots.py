"""The bots at live tables: when and where they think, and what they remember of past rounds."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from random import SystemRandom
from typing import Final, TypeAlias
from uuid import uuid4

from cachetools import TTLCache
from msgspec.structs import replace

from shaizhong._server.services import Services, now_ms
from shaizhong._server.side import database, give_way
from shaizhong._store import Logs, load_history
from shaizhong._table import (
    BotTurn,
    Memories,
    Position,
    Refused,
    Table,
    remembered,
    settled_numbers,
    think,
)
from shaizhong.bots import get_bot
from shaizhong.bots._internal import WithMemory, has_memory, master_exploitability
from shaizhong.games import DaHua, DaHuaRules, Move, View
from shaizhong.notation import Round

#: Each is a player's id and that player's move.
_Moves: TypeAlias = list[tuple[int, Move]]
_Rounds: TypeAlias = dict[int, Round]

#: These take less time over a move than sending it to another process would.
_QUICK_BOTS: Final = frozenset({None, "random", "novice", "bluffer", "odds", "reader", "card"})
#: If their pause leaves time, bots start to think at a multiple of this. All tables' jobs then run
#: back to back, find the processor's caches warm, and so cost far less.
_THINKING_BEAT_SECONDS: Final = 0.25
#: Their moves are made at a multiple of this, so that several share one commit.
_MOVING_BEAT_SECONDS: Final = 1 / 32
#: After this long, or two failed jobs, ``odds`` moves for a bot.
_PATIENCE_SECONDS: Final = 60.0
_TRIES: Final = 2
#: If a table's past takes longer than this to read, its bots move without their memory meanwhile.
_READING_SECONDS: Final = 2.0
#: A job waits this long for the past to be read, and then lets other tables' jobs go first.
_GLANCE_SECONDS: Final = 0.02
#: Learning more rounds than this is no short job, so the thread that read them does it.
_FEW_ROUNDS: Final = 5
#: A table's past is dropped once its bots have not moved for this long.
_KEPT_SECONDS: Final = 1800

_rng = SystemRandom()
_shared_bot = cache(get_bot)
_logger = logging.getLogger("shaizhong")


class TableBots:
    """The event loop's end of one table's bots."""

    def __init__(self, services: Services) -> None:
        self._jobs = services.side.bots
        #: The key of their memory in the side process. A table that is loaded again gets a new one.
        self._id = uuid4().hex

    async def moves_when_due(self, position: Position, turn: BotTurn) -> _Moves:
        """The bots think during their pause, so that nobody can tell how long they thought."""
        now, pause = time.monotonic(), (turn.due - now_ms()) / 1000
        due, start = now + pause, now
        if pause > 3 * _THINKING_BEAT_SECONDS:
            due += -due % _MOVING_BEAT_SECONDS
            start += -start % _THINKING_BEAT_SECONDS
        if moves := await self._think(position, turn, start):
            await asyncio.sleep(due - time.monotonic())
        return moves

    async def _think(self, position: Position, turn: BotTurn, start: float) -> _Moves:
        # In other games than Da Hua, master and shark play as odds does.
        if isinstance(position.game, DaHua) and {bot for _, bot in turn.seats} - _QUICK_BOTS:
            await asyncio.sleep(start - time.monotonic())
            code = position.table.code
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    for _ in range(_TRIES):
                        with suppress(Refused):
                            return await self._jobs.run(code, choose, self._id, position, turn)
        if self._jobs.process.closed.done():
            return []  # the server is stopping, and the next one will move for them
        seats = tuple((seat, bot if bot in _QUICK_BOTS else "odds") for seat, bot in turn.seats)
        return _moves(position, replace(turn, seats=seats))


def choose(bots_id: str, position: Position, turn: BotTurn) -> _Moves:
    """A job: the moves of one turn of a table's bots."""
    if not any(_learns(bot) for _, bot in turn.seats if bot):
        return _moves(position, turn)
    past = _pasts[bots_id] = _pasts.get(bots_id) or _Past()
    moves_given = partial(_moves, position, turn, past.memories)
    return moves_given(past.settled_rounds(position.table, learn=moves_given))


def guarantee(rules: DaHuaRules) -> float | None:
    """A job: the most that can be won from ``master`` at a table of two, if it has a book."""
    return master_exploitability(rules)


def _moves(
    position: Position,
    turn: BotTurn,
    memories: Memories | None = None,
    settled: _Rounds | None = None,
) -> _Moves:
    def ask(player: int, name: str, view: View) -> Move | None:
        bot = _shared_bot(name)
        # Part of the past would mislead a bot, so it gets all of it or none.
        if memories and settled is not None and has_memory(bot):
            bot = WithMemory(bot, memories.of(position.table, player, settled))
        return bot.choose(view, _rng)

    def legal_move(player: int, name: str, view: View) -> Move | None:
        """A bot that fails must not stall its table, so ``odds`` then moves for it."""
        try:
            if (move := ask(player, name, view)) in view.legal_moves:
                return move
            fault = "a pass" if move is None else "an illegal move"
        except Exception as error:
            fault = type(error).__name__  # its message could hold the bot's dice
        if (move := _shared_bot("odds").choose(view, _rng)) or fault != "a pass":
            _logger.error("The bot %s answered with %s", name, fault)
        return move

    return think(position, turn, legal_move)


def _learns(bot: str) -> bool:
    """A bot that cannot be imported or made is reported later, when it is asked to move."""
    with suppress(Exception):
        return has_memory(_shared_bot(bot))
    return False


class _Past:
    """One table's rounds that can no longer be voided, and its bots' memories of them.

    Each round is read from the log once. A thread reads, so that a slow database stops no bot.
    """

    def __init__(self) -> None:
        self.memories = Memories()
        #: The number of the first round that is unread, and the rounds before it.
        self._known: tuple[int, _Rounds] = 1, {}
        self._asked_until = 1
        self._reading: threading.Thread | None = None
        self._give_up_at = 0.0

    def settled_rounds(self, table: Table, learn: Callable[[_Rounds], object]) -> _Rounds | None:
        """None if the read is slow or has failed. A failed one is tried again in the next round."""
        until = settled_numbers(table).stop
        if until > self._asked_until and not (self._reading and self._reading.is_alive()):
            self._asked_until, self._give_up_at = until, time.monotonic() + _READING_SECONDS
            arguments = database(), table.code, until, learn
            self._reading = threading.Thread(target=self._read, args=arguments, daemon=True)
            self._reading.start()
        if self._reading and time.monotonic() < self._give_up_at:
            self._reading.join(_GLANCE_SECONDS)
            if self._reading.is_alive():
                give_way(now=True)
        first_unread, rounds = self._known
        if first_unread < until:
            return None
        return rounds if first_unread == until else {n: r for n, r in rounds.items() if n < until}

    def _read(self, logs: Logs, code: str, until: int, learn: Callable[[_Rounds], object]) -> None:
        first_unread, rounds = self._known
        numbers = range(first_unread, until)
        try:
            stored = load_history(logs, code, numbers).rounds
            rounds = rounds | remembered(round_ for round_ in stored if round_.number in numbers)
        except Exception as error:
            # Its message could hold somebody's dice.
            _logger.error("A table's bots could not read its past (%s)", type(error).__name__)
            return
        if len(numbers) > _FEW_ROUNDS:
            learn(rounds)
        self._known = until, rounds


_pasts: TTLCache[str, _Past] = TTLCache(maxsize=100_000, ttl=_KEPT_SECONDS)
