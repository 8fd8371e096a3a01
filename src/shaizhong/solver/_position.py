"""A two-player position, and the figures that the coach has for it. None of this needs Numba."""

from dataclasses import dataclass, field
from math import nan
from typing import Final, Literal, NamedTuple, Self

import numpy as np

from shaizhong.dice import Dice
from shaizhong.errors import CannotSolve
from shaizhong.games import Action, Call, Calling, DaHuaRules, DaHuaView, Move
from shaizhong.solver._book import seat_of
from shaizhong.solver._games import canonical_rules, check_no_exact_calls, hands_of
from shaizhong.solver._strategy import Array


class MoveFigures(NamedTuple):
    """How often to make a move, and what it is worth."""

    #: None lets the call stand, out of turn.
    move: Move | None
    #: How often the strategy makes the move with this hand.
    probability: float
    #: The chance of not losing the round.
    win: float
    #: +1 for not losing and −1 for losing, at a stake of 1.
    value: float
    #: The chance that the call made, or else the call that stands, is true. The solver leaves it
    #: to the coach, which works it out from the analysis's belief.
    true: float = nan


#: The exploitability from a position on that is good enough for advice: without pi, a perfect
#: opponent gains one point of the chance of winning.
SETTLED: Final = 0.02
#: What a solve aims for, which leaves a margin for rounding.
SOLVE_TARGET: Final = 0.998 * SETTLED


class Position(NamedTuple):
    """What both seats know, under rules that have the first caller in seat 0."""

    rules: DaHuaRules
    moves: tuple[Move, ...]

    @classmethod
    def of(cls, view: DaHuaView) -> Self:
        """From the view of the seat on turn, after the shake."""
        _, starter = seat_of(view)
        check_no_exact_calls(view.rules)
        if view.shaking or not view.legal_moves or not view.dice:
            raise CannotSolve("nothing_to_analyse")
        return cls(canonical_rules(view.rules, starter), tuple(move for _, move in view.history))

    @property
    def seat(self) -> int:
        """The seat on turn."""
        return len(self.moves) % 2

    @property
    def calling(self) -> Calling:
        calling = Calling.start(2, self.rules)
        for move in self.moves:
            calling = calling.apply(calling.turn, move)
        return calling

    def hand_in(self, view: DaHuaView) -> int:
        return hands_of(self.rules, self.seat)[tuple(sorted(view.dice or ()))]


class EveryHand(NamedTuple):
    """The seat on turn, as the other seat sees it. Each array's last axis runs over ``hands``."""

    hands: tuple[Dice, ...]
    #: In proportion to the chance of holding the hand here.
    reach: Array
    #: The chance of each move that is made. With what is left over, a hand opens.
    chances: dict[Move, Array]
    #: [value or chance of winning, hand], for each legal move.
    values: dict[Move, Array]

    def policy(self, hand: int) -> dict[Move, float]:
        """A hand that never comes here is told to make its best move."""
        if not self.reach[hand]:
            return {max(self.values, key=lambda move: self.values[move][0, hand]): 1.0}
        policy = {move: float(by_hand[hand]) for move, by_hand in self.chances.items()}
        policy[Action.OPEN] = 1 - sum(policy.values())
        return {move: chance for move, chance in policy.items() if chance}


@dataclass(frozen=True)
class HandFigures:
    """A position's figures for one hand."""

    source: Literal["book", "solve"]
    #: Each hand that the other cup can hold, with its chance.
    belief: dict[Dice, float]
    #: Every legal move, the most valuable first.
    options: tuple[MoveFigures, ...]
    #: Of the book over whole rounds, or of the solve from this position.
    exploitability: float
    #: The exploitability from this position on, by the certificate's code.
    from_here: float
    #: For each legal call, the chance that the other seat answers it with an open or a pi.
    opened: dict[Call, float]
    every_hand: EveryHand = field(repr=False, compare=False)

    def callers(self, call: Call) -> dict[Dice, float]:
        """The hands with which the seat makes a call here, each with its share of the times."""
        reach = self.every_hand.reach * self.every_hand.chances.get(call, 0)
        if not reach.any():
            return {}
        shares = zip(self.every_hand.hands, (reach / reach.sum()).tolist(), strict=True)
        return {hand: share for hand, share in shares if share}


class PositionFigures(NamedTuple):
    """A position's figures for all hands. The fields are as in ``HandFigures``."""

    position: Position
    source: Literal["book", "solve"]
    #: [other seat's hand]
    belief: Array
    exploitability: float
    from_here: float
    #: A strategy opens any move that is missing here.
    opened: dict[Move, float]
    every_hand: EveryHand

    def for_hand(self, hand: int) -> HandFigures:
        every, position = self.every_hand, self.position
        policy = every.policy(hand)
        options = [
            MoveFigures(move, policy.get(move, 0.0), win=float(win[hand]), value=float(value[hand]))
            for move, (value, win) in every.values.items()
        ]
        options.sort(key=lambda option: (-round(option.value, 12), -option.probability))
        others = hands_of(position.rules, 1 - position.seat)
        chances = zip(others, (self.belief / np.sum(self.belief)).tolist(), strict=True)
        belief = {other: chance for other, chance in chances if chance}
        opened = {m: self.opened.get(m, 1.0) for m in every.values if isinstance(m, Call)}
        errors = self.exploitability, self.from_here
        return HandFigures(self.source, belief, tuple(options), *errors, opened, every)
