"""Positions for puzzles where there is no book: at a full table, or under any house rules."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Final

from shaizhong.bots import get_bot
from shaizhong.bots._estimation import STYLES, look_ahead
from shaizhong.bots._internal import play_out
from shaizhong.coach._figures import Figures, estimated
from shaizhong.games import DaHua, DaHuaRules, DaHuaView, Move

_BOTS: Final = ("odds", "novice", "bluffer")
_MOST_ROUNDS: Final = 1500
_POSITIONS_A_ROUND: Final = 3
#: Once everybody has called, this many more calls are as many as anybody wants to read.
_LATE: Final = 4
#: A move that leads by less value than this is seldom the best against every kind of player.
_MIN_LEAD: Final = 0.16


def promising_positions(
    rules: DaHuaRules, players: int, rng: Random
) -> Iterator[tuple[DaHuaView, Figures]]:
    """Positions from play among bots in which, by a quick estimate, one move is well ahead."""
    for _ in range(_MOST_ROUNDS):
        bots = [get_bot(rng.choice(_BOTS)) for _ in range(players)]
        start = DaHua.start(players, _at_any_stage(rules, players, rng))
        games = (game for *_, game in play_out(start, bots, rng))
        views = [game.view(game.turn) for game in games if game.history and not game.over]
        views = [view for view in views[: players + _LATE] if view.calling.legal_calls]
        for view in rng.sample(views, min(len(views), _POSITIONS_A_ROUND)):
            figures = estimated(view)
            *_, second, best = sorted(option.value for option in figures.by_move.values())
            if best - second >= _MIN_LEAD:
                yield view, figures


def _at_any_stage(rules: DaHuaRules, players: int, rng: Random) -> DaHuaRules:
    """Most rounds of a match are played with short cups."""
    if rules.lose != "die" or rules.dice_left:
        return rules
    left = tuple(rng.randint(1, full) for full in rules.dice_per_seat(players))
    return replace(rules, dice_left=left)


def kinds_agree(view: DaHuaView, move: Move) -> bool:
    """A first test, which stops at the first kind of player against whom another move is best."""
    forecasts = (look_ahead(view, [model] * view.players) for model in STYLES.values())
    return all(ahead.options[0].move == move for ahead in forecasts)
