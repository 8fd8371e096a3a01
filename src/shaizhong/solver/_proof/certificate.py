"""From the best response of each hand to the guarantee for whole rounds."""

from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from shaizhong.dice import all_hands
from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games import DaHuaRules
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._canonical import hands_of
from shaizhong.solver._errors import BadBook
from shaizhong.solver._proof.positions import positions_of
from shaizhong.solver._proof.response import best_values
from shaizhong.solver._strategy import Array, Strategy


def certify(book: Book) -> Guarantee:
    """Work a book's guarantee out from its bytes, whatever its header says."""
    stored = Book(bytes(book), name=book._name)
    return guarantee_of(stored.rules, [stored._strategy(seat) for seat in (0, 1)], book._name)


def guarantee_of(rules: DaHuaRules, strategies: list[Strategy], name: str) -> Guarantee:
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda strategy: concedes(rules, strategy, name), strategies)
    return Guarantee((0.0 - first, second))


def concedes(rules: DaHuaRules, strategy: Strategy, name: str) -> float:
    """The most that any opponent can win from a strategy in a round, on average."""
    reach = kept_hands(rules, strategy.seat)
    try:
        values = best_values(strategy, positions_of(rules, strategy), 0, reach)
    except (IllegalMove, OutOfTurn):
        values = None
    if values is None:
        raise BadBook("book_damaged", name=name)
    return before_the_shake(rules, strategy.seat, values)


def before_the_shake(rules: DaHuaRules, seat: int, values: Array) -> float:
    """What a seat concedes in a whole round, from what it concedes to each hand once both keep.

    The seat shakes every straight again. The responder may wait to see it lose by a third, and
    then takes the better of keeping and shaking at each straight of its own.
    """
    chances, straights = _one_shake(rules, seat)
    third_straight = float(chances[straights].sum()) ** 3
    chances, straights = _one_shake(rules, 1 - seat)
    shake = float(chances @ np.where(straights, -1, values))
    for _ in range(2):
        shake = float(chances @ np.where(straights, np.maximum(values, shake), values))
    return third_straight + (1 - third_straight) * shake


def kept_hands(rules: DaHuaRules, seat: int) -> Array:
    """[hand]: its chance for a seat that has shaken every straight again."""
    chances, straights = _one_shake(rules, seat)
    kept: Array = np.where(straights, 0, chances) / chances[~straights].sum()
    return kept


@lru_cache(maxsize=32)
def _one_shake(rules: DaHuaRules, seat: int) -> tuple[Array, Array]:
    """[hand]: its chance in one shake, and whether it may be shaken again."""
    hands, throws = hands_of(rules, seat), all_hands(rules.dice_per_seat(2)[seat], rules.sides)
    ways = np.array([throws[hand] for hand in hands])
    again = [rules.straight == "reshake" and rules.is_straight(hand) for hand in hands]
    return ways / ways.sum(), np.array(again)
