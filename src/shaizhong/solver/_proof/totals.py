"""From the values of hands to the guarantee of a round, re-shakes included, and of a match."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from shaizhong.dice import all_hands
from shaizhong.games import DaHuaRules
from shaizhong.solver._book import Guarantee
from shaizhong.solver._games import State, hands_of, steps_of
from shaizhong.solver._strategy import Array


def before_the_shake(rules: DaHuaRules, seat: int, values: Array) -> float:
    """What a seat concedes in a whole round, from what it concedes to each hand once both keep.

    The seat shakes every straight again. The responder may wait to see it lose by a third, and
    then takes the better of keeping and shaking at each straight of its own.
    """
    out = third_straight(rules, seat)
    chances, straights = _one_shake(rules, 1 - seat)
    shake = float(chances @ np.where(straights, -1, values))
    for _ in range(2):
        shake = float(chances @ np.where(straights, np.maximum(values, shake), values))
    return out + (1 - out) * shake


def third_straight(rules: DaHuaRules, seat: int) -> float:
    """The chance that a seat which shakes every straight again loses by it."""
    chances, straights = _one_shake(rules, seat)
    return float(chances[straights].sum()) ** 3


def kept_hands(rules: DaHuaRules, seat: int) -> Array:
    """[hand]: its chance for a seat that has shaken every straight again."""
    chances, straights = _one_shake(rules, seat)
    kept: Array = np.where(straights, 0, chances) / chances[~straights].sum()
    return kept


@lru_cache(maxsize=128)
def _one_shake(rules: DaHuaRules, seat: int) -> tuple[Array, Array]:
    """[hand]: its chance in one shake, and whether it may be shaken again."""
    hands, throws = hands_of(rules, seat), all_hands(rules.dice_per_seat(2)[seat], rules.sides)
    ways = np.array([throws[hand] for hand in hands])
    again = [rules.straight == "reshake" and rules.is_straight(hand) for hand in hands]
    return ways / ways.sum(), np.array(again)


def match_guarantee(rules: DaHuaRules, rounds: Mapping[DaHuaRules, Guarantee]) -> Guarantee:
    """Winning the match is +1, and losing it -1."""
    start = State(rules.dice_per_seat(2), 0)
    first, second = (least_values(rules, rounds, seat)[start] for seat in (0, 1))
    return Guarantee((first, -second))


def least_values(
    rules: DaHuaRules, rounds: Mapping[DaHuaRules, Guarantee], seat: int
) -> dict[State, float]:
    """What a seat is sure to get from each state on, if it plays each round from its book."""
    values: dict[State, float] = {}

    def value_of(state: State) -> float:
        return values[state] if all(state.dice) else 1.0 if state.dice[seat] else -1.0

    for state, step in steps_of(rules).items():
        low, high = rounds[step.game].value
        wins = (1 + (low if state.starter == seat else -high)) / 2
        won, lost = value_of(step.after_duel[1 - seat]), value_of(step.after_duel[seat])
        # The opponent can always lose a round on purpose, and will if that serves it.
        value = min(wins * won + (1 - wins) * lost, won)
        # A third straight has no winner, so another seat may start. Count that only if it hurts.
        for loser in (0, 1):
            duel, straight = step.after_duel[loser], step.after_straight[loser]
            at_most = third_straight(step.game, int(loser != state.starter))
            value -= at_most * max(value_of(duel) - value_of(straight), 0)
        values[state] = value
    return values
