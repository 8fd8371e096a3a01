"""The searches for one game's two seats, or for a match's rounds, and their best strategies."""

import math
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Final, Self

from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._games import hands_of, rounds_of
from shaizhong.solver._proof.certificate import guarantee_of
from shaizhong.solver._proof.totals import before_the_shake, kept_hands, match_guarantee
from shaizhong.solver._search.pruning import (
    fewer_pruned,
    low_calls,
    passes,
    with_pass,
    without_pass,
)
from shaizhong.solver._search.quantize import always_calling
from shaizhong.solver._search.search import Schedule, Search
from shaizhong.solver._search.tables import Tables, tabulate
from shaizhong.solver._search.threads import ThreadPool
from shaizhong.solver._search.tree import Tree
from shaizhong.solver._strategy import Array, Strategy

# The reach that one level of a stored probability stands for, as a fraction of the exploitability.
# Larger makes smaller books, which lose more to rounding.
_QUANTUM = 1.5e-4
# The same once the sparsity penalty keeps the book small.
_SPARSE_QUANTUM = 0.75e-4
# The fraction of the target that pruned calls may cost before some are given back.
_PRUNING_BUDGET = 0.85
# How many times a search advances before it is first measured. These only find the first calls.
_FIRST_ADVANCES = 3
# A search waits while another gains this many times as much for its work. Near the best division
# of the work little is lost, and searches that run side by side make the best use of threads.
_SLACK = 2.5
# While the largest search advances once, a smaller one advances again and again, until it has
# traversed this many times the largest one's nodes.
_OVERRUN = 1.15
# Within this factor of the target, more CFR on the same tree may be enough, and costs far less than
# another cycle of growth. So a pause goes on for as long as every few advances gain this fraction
# of the target.
_NEARLY, _PATIENT_ADVANCES, _LEAST_PROGRESS = 1.25, 6, 0.01
# With more nodes than this the searches take turns, so that only one needs a spare tree at a time.
_MANY_NODES = 4_000_000


@dataclass
class SeatSearch:
    """The search for one seat's strategy, in a game where that seat lacks the first ``pruned`` low
    calls and the other may do anything. A search with no owner serves both seats.
    """

    search: Search
    seat: int
    pruned: int
    #: [seat]: the most that a perfect opponent wins from the search's average strategy.
    concedes: dict[int, float] = field(default_factory=dict)
    #: What its own seat conceded after its latest real progress, and the advances since then.
    mark: float = math.inf
    stalled: int = 0

    @property
    def seats(self) -> tuple[int, ...]:
        return (0, 1) if self.search.owner is None else (self.seat,)

    @property
    def nodes(self) -> int:
        return self.search.tree.size.nodes

    @property
    def gain_for_work(self) -> float:
        """How fast its error falls, taking the error to be inversely proportional to the work."""
        return max(self.search.error, 0) / self.search.schedule.work

    @property
    def is_stepwise(self) -> bool:
        return self.search.schedule.is_stepwise

    def plan_pause(self, target: float, exploitability: float) -> None:
        """Before an advance, decide whether a pause in growth is worth prolonging."""
        self.stalled += 1
        if self.concedes[self.seat] < self.mark - _LEAST_PROGRESS * target:
            self.mark, self.stalled = self.concedes[self.seat], 0
        is_gaining = self.stalled < _PATIENT_ADVANCES
        self.search.prolongs_pause = (
            self.search.is_paused and is_gaining and exploitability < _NEARLY * target
        )


@dataclass
class BestStrategy:
    """The least exploitable strategy that a seat has had so far."""

    #: The most that a perfect opponent wins from the strategy.
    concedes: float
    strategy: Strategy


class Coordinator:
    """Solves one game: shares the work between the seats' searches, gives pruned calls back when
    the target needs them, and keeps each seat's best strategy for the book.

    A seat's guarantee depends on its own strategy alone, so the two may come from different
    searches and different moments.
    """

    def __init__(self, rules: DaHuaRules, *, threads: int) -> None:
        self.rules, self.seat_searches = rules, list[SeatSearch]()
        self.best: dict[int, BestStrategy] = {}
        self.iterations = 0
        self._low_calls, self._tables = low_calls(rules), tabulate(rules, (0, 1))
        #: Where play starts, and [seat][hand]: its chance there.
        self._state, self._priors = 0, [kept_hands(rules, seat) for seat in (0, 1)]
        self._pool = ThreadPool(threads, self._tables.counts.shape[2])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def begin(self) -> None:
        """Start from nothing: a search for each seat, or one for both if no call is pruned."""
        pruned = len(self._low_calls)
        for seat in (0,) if self._owner(0, pruned) is None else (0, 1):
            search = self._new_search(seat, pruned)
            self.seat_searches.append(self._measured(SeatSearch(search, seat, pruned)))

    def resume(self, seat: int, pruned: int, tree: Tree, schedule: Schedule) -> None:
        """Add a search from a checkpoint."""
        tables, owner = self._pruned_tables(seat, pruned), self._owner(seat, pruned)
        search = Search(tables, tree, self._pool, owner, schedule)
        self.seat_searches.append(self._measured(SeatSearch(search, seat, pruned)))

    @property
    def bracket(self) -> Guarantee:
        """The bounds on the game's value by the search's own arithmetic, before rounding."""
        concedes = [self._concedes_now(seat) for seat in (0, 1)]
        for seat, best in self.best.items():
            concedes[seat] = min(concedes[seat], best.concedes)
        return Guarantee((-concedes[0], concedes[1]))

    @property
    def nodes(self) -> int:
        return sum(seat_search.nodes for seat_search in self.seat_searches)

    @property
    def bytes(self) -> int:
        """About the most memory that the next advance can need."""
        searches = [seat_search.search for seat_search in self.seat_searches]
        spares = [search.spare_bytes for search in searches]
        spare = max(spares) if self.nodes > _MANY_NODES else sum(spares)
        return spare + sum(search.bytes for search in searches)

    def advance(self, target: float) -> None:
        """Advance the searches that are due."""
        self._restore_calls(target)
        due = self._due()
        # The largest stays on this thread, and the others' threads then come to help it.
        due.sort(key=lambda each: each.nodes, reverse=True)
        budget, exploitability = _OVERRUN * due[0].nodes, self.bracket.exploitability
        advance = partial(self._advance, budget, target, exploitability)
        if self.nodes <= _MANY_NODES:
            self.iterations += sum(self._pool.map(advance, due))
            return
        for seat_search in due:
            for other in self.seat_searches:
                if other is not seat_search:
                    other.search.free_spare()
            self.iterations += advance(seat_search)

    def book(self) -> Book:
        """The best strategies so far, with their certificate."""
        self.keep_best()
        strategies = [self.best[seat].strategy for seat in (0, 1)]
        low, high = guarantee_of(self.rules, strategies, str(self.rules)).value
        self.best[0].concedes, self.best[1].concedes = -low, high
        return Book(_format.encode(self.rules, strategies, (low, high)))

    def keep_best(self) -> None:
        """Keep each seat's average strategy, if it is that seat's best so far."""
        quantum = self._quantum(self.bracket.exploitability)
        self._pool.map(
            lambda seat: self._keep_if_best(seat, self._concedes_now(seat), quantum), (0, 1)
        )

    def _due(self) -> list[SeatSearch]:
        """The searches to advance now: both, unless one's error is far cheaper to cut. A search
        that grows stepwise runs alone to the end of its cycle, so it waits with its smallest tree.
        """
        searches = self.seat_searches
        first = max(
            searches,
            key=lambda each: (each.is_stepwise and each.search.is_paused, each.gain_for_work),
        )
        if first.is_stepwise:
            return [first]
        least = first.gain_for_work / _SLACK
        return [each for each in searches if each.gain_for_work >= least and not each.is_stepwise]

    def _advance(
        self, budget: float, target: float, exploitability: float, seat_search: SeatSearch
    ) -> int:
        """Advance for as long as a budget of nodes lasts, and return the iterations.

        It changes nothing of another search's seats, since that one may be running too.
        """
        iterations, quantum = 0, self._quantum(exploitability)
        while (budget := budget - seat_search.nodes) >= 0:
            seat_search.plan_pause(target, exploitability)
            before = dict(seat_search.concedes)
            iterations += seat_search.search.advance()
            for seat, concedes in self._measured(seat_search).concedes.items():
                # Rounding a strategy is slow, so one is kept only when the next turns out worse.
                if concedes > before[seat]:
                    self._keep_if_best(seat, before[seat], quantum, previous=True)
        return iterations

    def _keep_if_best(
        self, seat: int, concedes: float, quantum: float, *, previous: bool = False
    ) -> None:
        if seat in self.best and self.best[seat].concedes <= concedes:
            return
        seat_search = self._search_for(seat)
        strategy = seat_search.search.strategy(seat, quantum, previous=previous)
        if seat == 0 and self._state == 0:
            strategy = always_calling(strategy, len(self._priors[0]))
        strategy = without_pass(strategy, self._passes(seat, seat_search.pruned))
        self.best[seat] = BestStrategy(concedes, strategy)

    def _quantum(self, exploitability: float) -> float:
        is_sparse = any(each.search.schedule.is_sparse for each in self.seat_searches)
        return (_SPARSE_QUANTUM if is_sparse else _QUANTUM) * exploitability

    def _concedes(self, seat: int, values: Array) -> float:
        """From the best response's value for each hand to a whole round's, with its re-shakes."""
        return before_the_shake(self.rules, seat, values[: len(hands_of(self.rules, 1 - seat))])

    def _owner(self, seat: int, pruned: int) -> int | None:
        """With no call pruned, one search serves both seats."""
        return seat if pruned else None

    def _schedule(self) -> Schedule:
        return Schedule()

    def _new_search(self, seat: int, pruned: int) -> Search:
        tables, owner = self._pruned_tables(seat, pruned), self._owner(seat, pruned)
        tree = Tree.dealt(self._state, self._priors, tables.counts.shape[2])
        search = Search(tables, tree, self._pool, owner, self._schedule())
        for _ in range(_FIRST_ADVANCES):
            self.iterations += search.advance()
        return search

    def _search_for(self, seat: int) -> SeatSearch:
        return next(seat_search for seat_search in self.seat_searches if seat in seat_search.seats)

    def _concedes_now(self, seat: int) -> float:
        return self._search_for(seat).concedes[seat]

    def _measured(self, seat_search: SeatSearch) -> SeatSearch:
        """Update what its strategies concede, and its best estimate of the value."""
        search = seat_search.search
        for seat in seat_search.seats:
            seat_search.concedes[seat] = self._concedes(seat, search.values[1 - seat])
        search.schedule.estimate = min(search.schedule.estimate, (search.error, search.value))
        return seat_search

    def _restore_calls(self, target: float) -> None:
        """Once the pruned calls cost half as much as the searches' errors, and too much to reach
        the target, give some back.
        """
        if not any(each.pruned for each in self.seat_searches):
            return
        errors, values = zip(
            *(each.search.schedule.estimate for each in self.seat_searches), strict=True
        )
        # Each seat's pruning moves the value of its own game against it.
        error, cost = sum(errors) / 2, (values[1] - values[0]) / 2
        # Just after a call is given back this estimate is unreliable, but the bracket bounds it.
        cost, budget = min(cost, self.bracket.exploitability), _PRUNING_BUDGET * target
        if cost < max(error / 2, budget):
            return
        self.keep_best()
        both = self.seat_searches
        before, nodes = [each.pruned for each in both], [each.nodes for each in both]
        for seat_search, pruned in zip(
            both, fewer_pruned(before, nodes, cost, budget), strict=True
        ):
            if pruned < seat_search.pruned:
                self._change_pruning(seat_search, pruned)
            if seat_search.search.owner is None:
                self.seat_searches = [seat_search]

    def _change_pruning(self, seat_search: SeatSearch, pruned: int) -> None:
        seat = seat_search.seat
        if self._passes(seat, seat_search.pruned) and not self._passes(seat, pruned):
            seat_search.search = self._new_search(seat, pruned)  # the old tree has PASS in it
        else:
            tables = self._pruned_tables(seat, pruned)
            seat_search.search.change_game(tables, self._owner(seat, pruned))
        seat_search.pruned = pruned
        self._measured(seat_search)

    def _pruned_tables(self, seat: int, pruned: int) -> Tables:
        tables, calls = self._without_calls(seat, pruned), self._passes(seat, pruned)
        return with_pass(tables, self._state, calls) if calls else tables

    def _passes(self, seat: int, pruned: int) -> list[int]:
        if seat == 0 or not pruned:
            return []
        return passes(self._without_calls(seat, pruned), self._state, self._priors[0])

    def _without_calls(self, seat: int, pruned: int) -> Tables:
        allowed = self._tables.allowed.copy()
        allowed[seat, [call.id for call in self._low_calls[:pruned]]] = False
        return self._tables._replace(allowed=allowed)


#: Each round counts as if it added at least this fraction of its exploitability to the match's.
#: Some add none, since they are played only when a larger match has come down to two.
_LEAST_WEIGHT: Final = 0.04
#: What an iteration costs besides its nodes, in nodes.
_OVERHEAD: Final = 500
#: How far a round's bracket is widened, to see how much the match's widens.
_NUDGE: Final = 1e-3


class MatchCoordinator:
    """Shares the work between a match's rounds, as a ``Coordinator`` does between two seats."""

    def __init__(self, rules: DaHuaRules, *, threads: int) -> None:
        self.rules, self._open = rules, ExitStack()
        self.rounds = {
            game: self._open.enter_context(Coordinator(game, threads=threads))
            for game in rounds_of(rules)
        }
        self._weights: dict[DaHuaRules, float] = {}
        self._advances = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def begin(self) -> None:
        for round_ in self.rounds.values():
            round_.begin()

    @property
    def bracket(self) -> Guarantee:
        return match_guarantee(self.rules, self._brackets())

    @property
    def iterations(self) -> int:
        return sum(round_.iterations for round_ in self.rounds.values())

    @property
    def nodes(self) -> int:
        return sum(round_.nodes for round_ in self.rounds.values())

    @property
    def bytes(self) -> int:
        return sum(round_.bytes for round_ in self.rounds.values())

    def advance(self, target: float) -> None:
        """Work on the round where the same work would cut the match's error the most."""
        brackets = self._brackets()
        if self._advances % len(self.rounds) == 0:
            self._weights = self._weights_at(brackets)
        self._advances += 1

        def gain_for_work(game: DaHuaRules) -> float:
            round_ = self.rounds[game]
            work = round_.iterations * (round_.nodes + _OVERHEAD)
            return self._weights[game] * brackets[game].exploitability / work

        game = max(self.rounds, key=gain_for_work)
        # Every round's error must fall in the same proportion as the match's.
        share = target / max(match_guarantee(self.rules, brackets).exploitability, target, 1e-12)
        self.rounds[game].advance(share * brackets[game].exploitability)

    def book(self) -> Book:
        books = {game: round_.book() for game, round_ in self.rounds.items()}
        whole = match_guarantee(self.rules, {game: book.guarantee for game, book in books.items()})
        return Book(_format.encode_match(self.rules, list(map(bytes, books.values())), whole.value))

    def _brackets(self) -> dict[DaHuaRules, Guarantee]:
        return {game: round_.bracket for game, round_ in self.rounds.items()}

    def _weights_at(self, brackets: dict[DaHuaRules, Guarantee]) -> dict[DaHuaRules, float]:
        """How much of each round's exploitability the match's would take on, were all solved."""
        middles = {game: sum(bracket.value) / 2 for game, bracket in brackets.items()}
        solved = {game: Guarantee((value, value)) for game, value in middles.items()}

        def weight(game: DaHuaRules) -> float:
            nudged = solved | {game: Guarantee((middles[game] - _NUDGE, middles[game] + _NUDGE))}
            return match_guarantee(self.rules, nudged).exploitability / _NUDGE

        return {game: max(weight(game), _LEAST_WEIGHT) for game in brackets}


@cache
def warm_up() -> None:
    """Load every kernel, compiling it if this is its first use on the machine."""
    with Coordinator(DaHuaRules.parse("joker dice=1 sides=2"), threads=1) as coordinator:
        coordinator.begin()
        coordinator.book()
