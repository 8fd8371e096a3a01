"""What opening, a pi and giving up are worth, and choosing among moves that have a worth."""

from collections.abc import Mapping
from math import exp
from random import Random
from typing import Final, TypeVar

from shaizhong.games import Action, DaHuaView, Move
from shaizhong.solver._internal import MoveFigures

_Drawn = TypeVar("_Drawn")

# A move that would be made less often than this, beside the best, is never made.
_MIN_WEIGHT: Final = 0.01
# The answer to a pi is chosen with the dice in sight, so the stake grows most when the pi is
# wrong. Its chance of losing is taken to be this many times as great.
_PI_RISK_FACTOR: Final = 1.3


def answers_to_pi(view: DaHuaView, true: float) -> list[MoveFigures]:
    losing = 1 - true if view.seat == view.calling.caller else true
    given_up = unmixed(
        Action.GIVE_UP, 0, _duel_value(1, view.calling.stake // 2, view.players), true
    )
    return [*challenges(view, losing, true), given_up]


def challenges(view: DaHuaView, losing: float, true: float) -> list[MoveFigures]:
    """Opening and pi, where they are legal, for a seat with this chance of losing the count."""
    stake, players = view.calling.stake, view.players
    values = {
        Action.OPEN: _duel_value(losing, stake, players),
        Action.PI: _duel_value(min(_PI_RISK_FACTOR * losing, 1), 2 * stake, players),
    }
    # A call that must be true is opened only for want of anything else.
    playable = losing < 1 or not view.calling.legal_calls
    return [
        unmixed(move, 1 - losing, value, true, playable=playable)
        for move, value in values.items()
        if move in view.legal_moves
    ]


def _duel_value(losing: float, stake: int, players: int) -> float:
    """The value of a duel: one's own penalty against the mean of the others', scaled so that a
    stake of 1 gives ±1. With two players that is ±stake. At a larger table, raising one rival's
    penalty is worth less than risking one's own.
    """
    lead = stake * (1 - losing * players)
    return 1 + 2 * (lead - 1) / players


def unmixed(
    move: Move | None, win: float, value: float, true: float, *, playable: bool = True
) -> MoveFigures:
    """Until ``mixed``, a probability of 1 or 0 says only whether a bot may make the move."""
    return MoveFigures(move, float(playable), win, value, true)


def mixed(options: list[MoveFigures], softmax_temperature: float) -> tuple[MoveFigures, ...]:
    """Moves of nearly equal value share the play, so that the choice gives less away."""
    options = sorted(options, key=lambda option: -option.value)
    best = next(option.value for option in options if option.probability)
    weights = [
        exp((option.value - best) / 2 / softmax_temperature) if option.probability else 0
        for option in options
    ]
    weights = [weight * (weight >= _MIN_WEIGHT) for weight in weights]
    total = sum(weights)
    return tuple(
        option._replace(probability=weight / total)
        for option, weight in zip(options, weights, strict=True)
    )


def draw(chances: Mapping[_Drawn, float], rng: Random) -> _Drawn:
    return rng.choices(list(chances), list(chances.values()))[0]
