"""What re-shaking straights does to a round."""

from functools import lru_cache

import numpy as np

from shaizhong.dice import all_hands
from shaizhong.games import DaHuaRules
from shaizhong.solver._canonical import hands_of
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
