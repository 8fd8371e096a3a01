"""Every hand and what it gives toward each call, as arrays."""

from functools import lru_cache
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shaizhong.dice import Dice, all_hands
from shaizhong.games import Call, DaHuaRules

Array: TypeAlias = NDArray[Any]

#: As in a bid at cards, a suit is a call without its quantity: a face, wild or zhai.
SUITS: Final = 12


def suit_of(call: Call) -> int:
    return 2 * (call.face - 1) + call.zhai


def call_of(quantity: int, suit: int) -> Call:
    return Call(quantity, suit // 2 + 1, bool(suit % 2))


class Hands:
    """The sorted hands of every size of cup under some rules. Never changed."""

    def __init__(self, rules: DaHuaRules, sizes: tuple[int, ...]) -> None:
        ways = {hand: n for size in sizes for hand, n in all_hands(size, rules.sides).items()}
        self.all: tuple[Dice, ...] = tuple(ways)
        self._index = {hand: index for index, hand in enumerate(ways)}
        #: [hand]: its chance in one fair shake of a cup of its size.
        self.chances: Array = np.array([n / rules.sides ** len(hand) for hand, n in ways.items()])
        #: By size of cup, the same with 0 for the hands of other sizes.
        self.shaken = {size: self.chances * [len(hand) == size for hand in ways] for size in sizes}
        reshakes = rules.straight == "reshake"
        #: [hand]: whether it is a straight that may be shaken again.
        self.may_reshake = np.array([reshakes and rules.is_straight(hand) for hand in ways])
        #: [suit, hand]: how many the hand gives.
        self.counts: Array = np.array(
            [[rules.count(hand, call_of(1, suit)) for hand in ways] for suit in range(SUITS)]
        )
        #: One more than the most that a hand can give.
        self.depth = int(self.counts.max()) + 1
        #: [hand, suit × count]: 1 where the hand gives that count.
        self.gives: Array = np.eye(self.depth, dtype=np.float32)[self.counts.T].reshape(
            len(ways), -1
        )
        #: [hand, 2 × suit]: what it gives, and then the squares, for means and variances.
        self.powers: Array = np.vstack([self.counts, self.counts**2]).T.astype(np.float32)

    def index(self, hand: Dice) -> int:
        return self._index[tuple(sorted(hand))]


@lru_cache(maxsize=256)
def hands_for(rules: DaHuaRules) -> Hands:
    sizes = rules.dice_left or (rules.dice if isinstance(rules.dice, tuple) else (rules.dice,))
    # The rounds of a match have hundreds of different cups, but few different sets of sizes.
    return _hands_of_sizes(rules.for_counting, tuple(sorted(set(sizes))))


_hands_of_sizes: Final = lru_cache(maxsize=64)(Hands)
