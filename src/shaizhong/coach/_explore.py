"""A two-player position from above: what the player on turn does with every hand."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from msgspec import structs

from shaizhong.coach._figures import (
    UNSETTLED,
    is_solvable,
    looked_up,
    roughness,
    solved,
    suits_solver,
    win_as_shown,
)
from shaizhong.coach._position import read_calls, read_position
from shaizhong.coach._reasons import CannotCoach
from shaizhong.dice import Dice, all_hands
from shaizhong.games import Calling, DaHuaRules, DaHuaView, Move
from shaizhong.solver import Book
from shaizhong.solver._internal import Analysis, numba_is_installed, require_numba

_K = TypeVar("_K")


@dataclass(frozen=True)
class ExploredHand:
    """One hand that the player on turn might hold."""

    dice: Dice
    #: The chance that they hold it, given their calls so far.
    reach: float
    #: How often it makes each move, the commonest first. With no ``reach``, its best move.
    moves: Mapping[Move, float]
    #: For every legal move, the chance of winning and the value, with perfect play afterwards.
    win: Mapping[Move, float] = field(repr=False)
    value: Mapping[Move, float] = field(repr=False)


@dataclass(frozen=True)
class Exploration:
    """What the player on turn does with each hand, after some calls between two players."""

    rules: DaHuaRules
    calls: tuple[Move, ...]
    source: Literal["book", "solve"]
    #: Of the book over whole rounds, or of the fresh solve from this position.
    exploitability: float
    #: Whether that is too high for the mixes to be taken as more than a sketch.
    rough: bool
    hands: tuple[ExploredHand, ...] = field(repr=False)
    #: The chance of each hand in the other player's cup.
    other_cup: Mapping[Dice, float] = field(repr=False)

    @property
    def moves(self) -> dict[Move, float]:
        """How often each move is made, over all the hands, the commonest first."""
        return mix_of(self.hands)

    def hand(self, dice: str | Iterable[int]) -> ExploredHand:
        """The one of ``hands`` that has these dice, in any order."""
        seen = read_position(dice, self.calls, rules=self.rules).dice or ()
        return next(hand for hand in self.hands if hand.dice == tuple(sorted(seen)))

    def callers(self, move: Move) -> dict[Dice, float]:
        """The hands that make a move, each with its share of the times, the commonest first."""
        return _shares({hand.dice: hand.reach * hand.moves.get(move, 0) for hand in self.hands})


def explore(
    calls: str | Iterable[str | Move] = "",
    *,
    rules: DaHuaRules | str = "",
    book: Book | None = None,
) -> Exploration:
    """What the next to speak after ``calls`` does with each hand, in a game of two players.

    The answer is the book's where the book gets here, and otherwise a solve's.
    """
    view = read_line(calls, rules or (book.rules if book else ""))
    return explored_by_book(view, book) or explored_afresh(view)


def read_line(calls: str | Iterable[str | Move], rules: DaHuaRules | str) -> DaHuaView:
    """The view of the next to speak. Its dice only stand in for those of every hand."""
    rules = DaHuaRules.parse(rules)
    if (players := rules.fixed_players or 2) != 2:
        raise CannotCoach("explorer_is_for_two", players=players)
    calling, moves, speakers = read_calls(calls, Calling.start(2, rules))
    if len(names := {name.casefold() for name in speakers if name}) > 2:
        raise CannotCoach("explorer_is_for_two", players=len(names))
    # A fresh solve gives extra weight to the view's hand if it is rare, so take a common one.
    throws = all_hands(rules.dice_per_seat(2)[calling.turn], rules.sides)
    common = max(throws, key=lambda hand: (not rules.is_straight(hand), throws[hand]))
    view = read_position(common, moves, rules=rules)
    if not suits_solver(view):
        raise CannotCoach("explorer_needs_one_stake")
    if not numba_is_installed():
        raise CannotCoach("needs_numba")
    return view


def is_unsettled(position: Exploration) -> bool:
    """Whether it is so rough that its chances of winning would mislead."""
    return position.exploitability > UNSETTLED


def rules_to_explore(view: DaHuaView) -> DaHuaRules | None:
    """The rules under which the view's calls lead to its position, if it can be explored.

    In the explorer seat 0 calls first, so the cups may have to change places.
    """
    if not is_solvable(view):
        return None
    rules, starter = view.rules, view.first_caller
    if starter == 0:
        return rules
    dice = rules.dice[::-1] if isinstance(rules.dice, tuple) else rules.dice
    return replace(rules, dice=dice, dice_left=rules.dice_left[::-1])


def explored_by_book(view: DaHuaView, book: Book | None = None) -> Exploration | None:
    """None if there is no book, or the position is off it."""
    if analysis := looked_up(view, book):
        return _explored(view, analysis)
    require_numba()  # a solve is all that is left
    return None


def explored_afresh(view: DaHuaView) -> Exploration:
    return _explored(view, solved(view))


def mix_of(hands: Iterable[ExploredHand]) -> dict[Move, float]:
    """How often some hands make each move between them, the commonest first."""
    weights: defaultdict[Move, float] = defaultdict(float)
    for hand in hands:
        for move, probability in hand.moves.items():
            weights[move] += hand.reach * probability
    return _shares(weights)


def _explored(view: DaHuaView, analysis: Analysis) -> Exploration:
    every, hands = analysis.every_hand, []
    total = float(every.reach.sum())
    for number, (dice, reach) in enumerate(zip(every.hands, every.reach.tolist(), strict=True)):
        figures = {move: every.values[move][:, number].tolist() for move in view.legal_moves}
        value = {move: round(worth, 12) for move, (worth, _) in figures.items()}
        holding = structs.replace(view, dice=dice)
        win = {move: win_as_shown(holding, move, won) for move, (_, won) in figures.items()}
        moves = _shares(every.policy(number))
        hands.append(ExploredHand(dice, reach / total, moves, win, value))
    return Exploration(
        rules=view.rules,
        calls=tuple(move for _, move in view.history),
        source=analysis.source,
        exploitability=analysis.exploitability,
        rough=roughness(analysis) > 0,
        hands=tuple(hands),
        other_cup=_shares(analysis.belief),
    )


def _shares(weights: Mapping[_K, float]) -> dict[_K, float]:
    total = sum(weights.values())
    largest_first = sorted(weights.items(), key=lambda item: -item[1])
    return {key: weight / total for key, weight in largest_first if weight}
