"""Questions that players ask, answered by exact sums over a book's play against itself."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from shaizhong.games import Call, DaHuaRules, Move, move_from_id
from shaizhong.solver import Book, find_book
from shaizhong.solver._analysis import book_figures
from shaizhong.solver._games import hands_of
from shaizhong.solver._position import Position
from shaizhong.solver._proof.totals import kept_hands
from shaizhong.solver._strategy import Array

#: Lines that come less often than this are left out.
_RAREST_LINE = 1e-7
#: A case that comes less often than this in a round says little of the book.
_RAREST = 0.001
#: Pricing a call takes a best response, so only positions this common are priced.
_PRICED = 0.004

#: For each hand: its group, its weight and its figure.
Sample: TypeAlias = tuple[Iterable[Hashable], Array, Array]


class Decision(NamedTuple):
    """Each array runs over the hands."""

    calls: tuple[Call, ...]
    #: The chance that the seat on turn has this hand and is here.
    here: Array
    #: The chance of each hand in the other cup, now that play is here.
    other: Array
    #: How often each hand makes each call. Otherwise it opens.
    policy: dict[Call, Array]

    @property
    def opens(self) -> Array:
        return 1 - sum(self.policy.values(), np.zeros_like(self.here))

    def is_false(self, rules: DaHuaRules) -> Array:
        """The chance that the last call is false."""
        counts = held(rules, self.calls[-1])
        return (counts[:, None] + counts < self.calls[-1].quantity) @ self.other


@cache
def held(rules: DaHuaRules, call: Call) -> Array:
    """The dice that each hand gives toward a call."""
    return np.array([rules.count(hand, call) for hand in hands_of(rules, 0)])


def decisions(book: Book) -> Iterator[Decision]:
    """For a book without pi."""
    strategies = [book._strategy(seat) for seat in (0, 1)]
    prior = kept_hands(book.rules, 0)

    def walk(
        calls: tuple[Call, ...],
        node: int | None,
        their_node: int | None,
        mine: Array,
        theirs: Array,
    ) -> Iterator[Decision]:
        own, other = strategies[len(calls) % 2], strategies[1 - len(calls) % 2]
        children = {} if node is None else own.children(node)
        policy = {move_from_id(move): own.chances(n, len(prior)) for move, n in children.items()}
        yield Decision(calls, mine * theirs.sum(), theirs / theirs.sum(), policy)
        answers = {} if their_node is None or not children else other.children(their_node)
        for call, chances in policy.items():
            if (mine * chances).sum() * theirs.sum() >= _RAREST_LINE:
                after = (answers.get(call.id), children[call.id], theirs, mine * chances)
                yield from walk((*calls, call), *after)

    return walk((), 0, 0, prior, prior)


def averages(samples: Iterable[Sample]) -> dict[Hashable, float]:
    """The weighted mean figure of each group that is not rare."""
    weights, totals = Counter(), Counter()
    for groups, weight, figure in samples:
        for group, w, f in zip(groups, weight.tolist(), figure.tolist(), strict=True):
            weights[group] += w
            totals[group] += w * f
    return {group: totals[group] / w for group, w in weights.items() if w >= _RAREST}


class Study:
    def __init__(self, preset: str) -> None:
        self.book = find_book(preset)
        self.rules = self.book.rules
        self.hands = list(hands_of(self.rules, 0))
        self.first, *self.later = self.decisions = list(decisions(self.book))
        self.ones = [hand.count(1) for hand in self.hands]
        self.longest = [max(map(hand.count, range(2, 7))) for hand in self.hands]

    def calls(self) -> Iterator[tuple[Decision, Call, Array]]:
        """Each call that is made, with the chance of its being made here with each hand."""
        for decision in self.decisions:
            for call, chances in decision.policy.items():
                yield decision, call, decision.here * chances

    def share(
        self,
        of: Callable[[Call, Array], Array | bool],
        among: Callable[[Decision, Call], bool] = lambda decision, call: True,
    ) -> float:
        """The share of some calls that meet a test on the call and the dice held toward it."""
        made = [(call, weight) for at, call, weight in self.calls() if among(at, call)]
        passing = sum((weight * of(call, held(self.rules, call))).sum() for call, weight in made)
        return passing / sum(weight.sum() for _, weight in made)

    def first_calls(self, kind_of: Callable[[Call], Hashable]) -> dict[Hashable, float]:
        """How often each kind of first call is made, by the most dice held toward a wild call."""
        best = np.add(self.ones, self.longest).tolist()
        kinds = {kind_of(call) for call in self.first.policy}
        return averages(
            (
                [(most, kind) for most in best],
                self.first.here,
                sum(p for call, p in self.first.policy.items() if kind_of(call) == kind),
            )
            for kind in kinds
        )

    def holdings(self) -> dict[Hashable, float]:
        """For each quantity and kind of call: how often the caller holds each number toward it."""
        weights = {}
        for _, call, weight in self.calls():
            by_count = np.bincount(held(self.rules, call), weight, 6)
            weights[call.quantity, call.zhai] = (
                weights.get((call.quantity, call.zhai), 0) + by_count
            )
        return {
            (*kind, count): weight / by_count.sum()
            for kind, by_count in weights.items()
            for count, weight in enumerate(by_count)
            if by_count.sum() >= 10 * _RAREST
        }

    def zhai_first(self) -> dict[Hashable, float]:
        """How often the first call is zhai, by the 1s held and the most of any other face."""
        zhai = sum(chances for call, chances in self.first.policy.items() if call.zhai)
        return averages([(zip(self.ones, self.longest, strict=True), self.first.here, zhai)])

    def opens(self) -> dict[Hashable, float]:
        """How often a call is opened, by its quantity and kind and the dice held toward it."""
        return averages(
            (
                [(at.calls[-1].quantity, at.calls[-1].zhai, count) for count in counts],
                at.here,
                at.opens,
            )
            for at in self.later
            for counts in [held(self.rules, at.calls[-1]).tolist()]
        )

    def good_opens(self) -> float:
        """The share of opens that win."""
        won = sum((at.here * at.opens) @ at.is_false(self.rules) for at in self.later)
        return won / sum(at.here @ at.opens for at in self.later)

    def _values(self, calls: tuple[Call, ...]) -> dict[Move, Array]:
        return book_figures(self.book, Position(self.book.rules, calls)).values

    def first_call_wins(self) -> dict[Call, Array]:
        """For each first call, each hand's chance of winning with perfect play after it."""
        return {call: wins for call, (_, wins) in self._values(()).items()}

    def calling_ones(self) -> tuple[dict[Hashable, float], dict[Hashable, float]]:
        """The chance of winning after a call of 1s, and how far the best move's is above it.

        Each is by its quantity and the 1s held, wherever it could be a round's first call of 1s.
        """
        wins, costs = [], []
        for at in self.decisions:
            if at.here.sum() >= _PRICED and all(call.face != 1 for call in at.calls):
                values = {move: v for move, (v, _) in self._values(at.calls).items()}
                best = np.max(list(values.values()), axis=0)
                for move, value in values.items():
                    if isinstance(move, Call) and move.face == 1:
                        groups = [(move.quantity, ones) for ones in self.ones]
                        wins.append((groups, at.here, (1 + value) / 2))
                        costs.append((groups, at.here, (best - value) / 2))
        return averages(wins), averages(costs)
