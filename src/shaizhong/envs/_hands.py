"""Every hand that a table's cups can hold, numbered, with what the rules make of each."""

from collections.abc import Sequence

import numpy as np

from shaizhong.dice import all_hands
from shaizhong.envs._encoding import Array, Encoding
from shaizhong.games import Call, DaHuaRules


class Hands:
    """The hands of cups of these sizes. Each array has a row for each hand."""

    def __init__(self, rules: DaHuaRules, cups: Sequence[int], encoding: Encoding) -> None:
        ways = {
            hand: count
            for size in sorted(set(cups))
            for hand, count in all_hands(size, rules.sides).items()
        }
        self._rules = rules
        self.dice = list(ways)
        self.numbers = {hand: number for number, hand in enumerate(ways)}
        #: The ordered throws that give it.
        self.ways = np.array(list(ways.values()))
        #: Its chance in one shake of a cup of its size.
        self.chances: Array = self.ways / rules.sides ** np.array(list(map(len, ways)))
        self.may_reshake = np.array(
            [rules.straight == "reshake" and rules.is_straight(hand) for hand in ways]
        )
        span, (most, sides) = encoding._parts["hand"]
        #: Its faces in order, and then 0 for each die that it lacks.
        self.faces = np.array([hand + (0,) * (most - len(hand)) for hand in ways], np.int8)
        #: Where it puts a 1 in an observation. A short hand repeats its first die.
        cells = span.start + np.arange(most) * sides + self.faces - 1
        self.cells: Array = np.where(self.faces > 0, cells, cells[:, :1])

    def counts(self, calls: Sequence[Call]) -> Array:
        """[call, hand]: how many the hand gives toward the call."""
        by_kind = {
            (face, zhai): [self._rules.count(hand, Call(1, face, zhai)) for hand in self.dice]
            for face, zhai in {(call.face, call.zhai) for call in calls}
        }
        return np.array([by_kind[call.face, call.zhai] for call in calls], np.int8)
