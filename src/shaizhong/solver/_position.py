"""A two-player position, and the figures that the coach has for it. None of this needs Numba."""

from dataclasses import dataclass
from math import nan
from typing import Final, Literal, NamedTuple, Self

from shaizhong.dice import Dice
from shaizhong.errors import CannotSolve
from shaizhong.games import Call, Calling, DaHuaRules, DaHuaView, Move
from shaizhong.solver._book import seat_of
from shaizhong.solver._games import canonical_rules, check_no_exact_calls, hands_of
from shaizhong.solver._strategy import Array, policy_of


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


@dataclass(frozen=True, eq=False)
class PositionFigures:
    """A position's figures, for every hand that the seat on turn may hold."""

    position: Position
    source: Literal["book", "solve"]
    #: Of the book over whole rounds, or of the solve from this position.
    exploitability: float
    #: The exploitability from this position on, by the certificate's code.
    from_here: float
    #: [other seat's hand]: its chance.
    belief: Array
    #: [hand]: in proportion to the chance of holding it here, as the other seat sees it.
    reach: Array
    #: [hand]: the chance of each move that is made. With what is left over, a hand opens.
    chances: dict[Move, Array]
    #: [value or chance of winning, hand], for each legal move.
    values: dict[Move, Array]
    #: For each legal call, the chance that the other seat answers it with an open or a pi.
    opened: dict[Call, float]

    @property
    def hands(self) -> dict[Dice, int]:
        """Each hand of the seat on turn, with its place in the arrays."""
        return hands_of(self.position.rules, self.position.seat)

    @property
    def other_cup(self) -> dict[Dice, float]:
        """Each hand that the other cup can hold, with its chance."""
        return _shares(hands_of(self.position.rules, 1 - self.position.seat), self.belief)

    def callers(self, call: Call) -> dict[Dice, float]:
        """The hands with which the seat makes a call here, each with its share of the times."""
        return _shares(self.hands, self.reach * self.chances.get(call, 0))

    def policy(self, hand: int) -> dict[Move, float]:
        """A hand that never comes here is told to make its best move."""
        if not self.reach[hand]:
            return {max(self.values, key=lambda move: self.values[move][0, hand]): 1.0}
        return policy_of(self.chances, hand)

    def options(self, dice: Dice) -> list[MoveFigures]:
        """Every legal move of one hand, the most valuable first."""
        hand = self.hands[tuple(sorted(dice))]
        policy = self.policy(hand)
        options = [
            MoveFigures(move, policy.get(move, 0.0), win=float(win[hand]), value=float(value[hand]))
            for move, (value, win) in self.values.items()
        ]
        return sorted(options, key=lambda option: (-round(option.value, 12), -option.probability))


def _shares(hands: dict[Dice, int], weights: Array) -> dict[Dice, float]:
    total, by_hand = float(weights.sum()), zip(hands, weights.tolist(), strict=True)
    return {hand: weight / total for hand, weight in by_hand if weight}
