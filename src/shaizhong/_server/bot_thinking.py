"""Choosing the moves of a table's bots. The jobs here run in the bots' side process."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from random import SystemRandom

from shaizhong._server.past_rounds import PastRounds
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps
from shaizhong._table import BotTurn, Memories, PastRound, Position, think
from shaizhong.bots import get_bot
from shaizhong.bots._internal import WithMemory, has_memory, master_exploitability
from shaizhong.games import DaHuaRules, Move, View

_rng = SystemRandom()
_shared_bot = cache(get_bot)
_logger = logging.getLogger("shaizhong")


class _Minds:
    """What the bots keep, by their table's code."""

    def __init__(self) -> None:
        self.pasts: defaultdict[str, PastRounds] = defaultdict(PastRounds)
        self.memories: defaultdict[str, Memories] = defaultdict(Memories)


def thought_out(desk: Desk, position: Position, turn: BotTurn) -> Steps[list[tuple[int, Move]]]:
    if not any(_learns(bot) for _, bot in turn.seats if bot):
        return moves_for(position, turn)
    minds, table = desk.kept(_Minds), position.table
    moves_with = partial(moves_for, position, turn, minds.memories[table.code])
    return moves_with((yield from minds.pasts[table.code].settled(desk, table, moves_with)))


def forget(desk: Desk, code: str) -> Steps[None]:
    yield None
    minds = desk.kept(_Minds)
    minds.pasts.pop(code, None)
    minds.memories.pop(code, None)


def guarantee(_: Desk, rules: DaHuaRules) -> Steps[float | None]:
    yield None
    return master_exploitability(rules, 2)


def moves_for(
    position: Position,
    turn: BotTurn,
    memories: Memories | None = None,
    settled: Sequence[PastRound] | None = None,
) -> list[tuple[int, Move]]:
    def ask(player: int, name: str, view: View) -> Move | None:
        bot = _shared_bot(name)
        # Part of the past would mislead a bot, so it has all of it or is asked plainly.
        if memories and settled is not None and has_memory(bot):
            bot = WithMemory(bot, memories.of(position.table, player, settled))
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
