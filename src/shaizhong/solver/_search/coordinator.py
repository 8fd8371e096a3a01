"""The searches for one game's two seats, or for a match's rounds, and their best strategies."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Final

from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._games import hands_of, rounds_of
from shaizhong.solver._proof.certificate import guarantee_of
from shaizhong.solver._proof.totals import before_the_shake, kept_hands, match_guarantee
from shaizhong.solver._search.pruning import (
    Game,
    fewer_pruned,
    low_calls,
    passes,
    with_pass,
    without_pass,
)
from shaizhong.solver._search.quantize import always_calling, quantize
from shaizhong.solver._search.search import Schedule, Search
from shaizhong.solver._search.tables import tabulate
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
# With more nodes than this the searches take turns, so that only one needs a spare tree at a time.
_MANY_NODES = 4_000_000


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

    _SCHEDULE = Schedule
    #: The least iterations before pruned calls are given back, and again after that.
    _SETTLING = 0

    def __init__(self, rules: DaHuaRules, *, threads: int) -> None:
        self.rules, self.searches, self.iterations = rules, list[Search](), 0
        self.best: dict[int, BestStrategy] = {}
        #: [seat]: the most that a perfect opponent wins from its average strategy now.
        self._conceded = [0.0, 0.0]
        self._restored_at = 0
        self._low_calls, self._tables = low_calls(rules), tabulate(rules, (0, 1))
        #: Where play starts, and [seat][hand]: its chance there.
        self._state, self._priors = 0, [kept_hands(rules, seat) for seat in (0, 1)]
        self._pool = ThreadPool(threads, self._tables.counts.shape[2])

    def begin(self) -> None:
        """Start from nothing: a search for each seat, or one for both if no call is pruned."""
        pruned = len(self._low_calls)
        for seat in (0,) if self._owner(0, pruned) is None else (0, 1):
            self.searches.append(self._measured(self._new_search(self._game(seat, pruned))))

    def resume(self, seat: int, pruned: int, tree: Tree, schedule: Schedule) -> None:
        """Add a search from a checkpoint."""
        search = Search(self._game(seat, pruned), tree, self._pool, schedule)
        self.searches.append(self._measured(search))

    @property
    def bracket(self) -> Guarantee:
        """The bounds on the game's value by the search's own arithmetic, before rounding."""
        concedes = list(self._conceded)
        for seat, best in self.best.items():
            concedes[seat] = min(concedes[seat], best.concedes)
        return Guarantee((-concedes[0], concedes[1]))

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in self.searches)

    @property
    def bytes(self) -> int:
        """About the most memory that the next advance can need."""
        spares = [search.spare_bytes for search in self.searches]
        spare = max(spares) if self.nodes > _MANY_NODES else sum(spares)
        return spare + sum(search.bytes for search in self.searches)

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
        for search in due:
            for other in self.searches:
                if other is not search:
                    other.rebuilder.release()
            self.iterations += advance(search)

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
        self._pool.map(lambda seat: self._keep_if_best(seat, self._conceded[seat], quantum), (0, 1))

    def _due(self) -> list[Search]:
        """The searches to advance now: both, unless one's error is far cheaper to cut. A search
        that grows stepwise runs alone to the end of its cycle, so it waits with its smallest tree.
        """
        stepwise = [search for search in self.searches if search.schedule.is_stepwise]
        in_a_cycle = [search for search in stepwise if search.is_paused]
        first = max(in_a_cycle or self.searches, key=lambda search: search.gain_for_work)
        if first in stepwise:
            return [first]
        least = first.gain_for_work / _SLACK
        return [
            each for each in self.searches if each.gain_for_work >= least and each not in stepwise
        ]

    def _advance(self, budget: float, target: float, exploitability: float, search: Search) -> int:
        """Advance for as long as a budget of nodes lasts, and return the iterations.

        It changes nothing of another search's seats, since that one may be running too.
        """
        iterations, quantum = 0, self._quantum(exploitability)
        while (budget := budget - search.nodes) >= 0:
            before = list(self._conceded)
            search.plan_pause(before[search.game.seat], target, exploitability)
            iterations += search.advance()
            for seat in self._measured(search).game.seats:
                # Rounding a strategy is slow, so one is kept only when the next turns out worse.
                if self._conceded[seat] > before[seat]:
                    self._keep_if_best(seat, before[seat], quantum, previous=True)
        return iterations

    def _keep_if_best(
        self, seat: int, concedes: float, quantum: float, *, previous: bool = False
    ) -> None:
        if seat in self.best and self.best[seat].concedes <= concedes:
            return
        search = next(search for search in self.searches if seat in search.game.seats)
        tree = search.rebuilder.previous if previous else search.tree
        strategy = quantize(search.game.tables, tree, seat, quantum)
        if seat == 0 and self._state == 0:
            strategy = always_calling(strategy, len(self._priors[0]))
        self.best[seat] = BestStrategy(concedes, without_pass(strategy, search.game.passes))

    def _quantum(self, exploitability: float) -> float:
        is_sparse = any(search.schedule.is_sparse for search in self.searches)
        return (_SPARSE_QUANTUM if is_sparse else _QUANTUM) * exploitability

    def _concedes(self, seat: int, values: Array) -> float:
        """From the best response's value for each hand to a whole round's, with its re-shakes."""
        return before_the_shake(self.rules, seat, values[: len(hands_of(self.rules, 1 - seat))])

    def _owner(self, seat: int, pruned: int) -> int | None:
        """With no call pruned, one search serves both seats."""
        return seat if pruned else None

    def _game(self, seat: int, pruned: int) -> Game:
        allowed = self._tables.allowed.copy()
        allowed[seat, [call.id for call in self._low_calls[:pruned]]] = False
        tables = self._tables._replace(allowed=allowed)
        calls = passes(tables, self._state, self._priors[0]) if seat == 1 and pruned else []
        if calls:
            tables = with_pass(tables, self._state, calls)
        return Game(seat, pruned, self._owner(seat, pruned), tables, calls)

    def _new_search(self, game: Game) -> Search:
        tree = Tree.dealt(self._state, self._priors, game.tables.counts.shape[2])
        search = Search(game, tree, self._pool, self._SCHEDULE())
        for _ in range(_FIRST_ADVANCES):
            self.iterations += search.advance()
        return search

    def _measured(self, search: Search) -> Search:
        """Update what its strategies concede, and its best estimate of the value."""
        for seat in search.game.seats:
            self._conceded[seat] = self._concedes(seat, search.values[1 - seat])
        search.schedule.estimate = min(search.schedule.estimate, (search.error, search.value))
        return search

    def _restore_calls(self, target: float) -> None:
        """Once the pruned calls cost half as much as the searches' errors, and too much to reach
        the target, give some back.
        """
        before = [search.game.pruned for search in self.searches]
        if not any(before) or self.iterations < self._restored_at + self._SETTLING:
            return
        errors, values = zip(*(search.schedule.estimate for search in self.searches), strict=True)
        # Each seat's pruning moves the value of its own game against it.
        error, cost = sum(errors) / 2, (values[1] - values[0]) / 2
        # Just after a call is given back this estimate is unreliable, but the bracket bounds it.
        cost, budget = min(cost, self.bracket.exploitability), _PRUNING_BUDGET * target
        if cost < max(error / 2, budget):
            return
        self.keep_best()
        after = fewer_pruned(before, [search.nodes for search in self.searches], cost, budget)
        for seat, search in enumerate(self.searches):
            if after[seat] < before[seat]:
                game = self._game(seat, after[seat])
                if search.game.passes and not game.passes:  # the old tree has PASS in it
                    self.searches[seat] = self._new_search(game)
                else:
                    search.change_game(game)
        for_both = [search for search in self.searches if search.game.owner is None]
        self.searches = list(map(self._measured, for_both or self.searches))
        self._restored_at = self.iterations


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
        self.rules = rules
        self.rounds = {game: Coordinator(game, threads=threads) for game in rounds_of(rules)}
        self._weights: dict[DaHuaRules, float] = {}
        self._advances = 0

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
    coordinator = Coordinator(DaHuaRules.parse("joker dice=1 sides=2"), threads=1)
    coordinator.begin()
    coordinator.book()
