"""The searches for one game's two seats, and the best strategy that each has found."""

import math
from dataclasses import dataclass, field
from typing import Self

from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._canonical import hands_of
from shaizhong.solver._proof.certificate import before_the_shake, guarantee_of, kept_hands
from shaizhong.solver._search.pruning import low_calls
from shaizhong.solver._search.quantize import always_calling
from shaizhong.solver._search.search import Schedule, Search
from shaizhong.solver._search.tables import Tables, tabulate
from shaizhong.solver._search.thread_pool import ThreadPool
from shaizhong.solver._search.tree import Tree
from shaizhong.solver._strategy import Strategy

# The reach that one step of a stored chance stands for, as a part of the exploitability.
_GRAIN = 6e-5
# The part of the target that barred calls may cost.
_AFFORDABLE = 0.6
# The first advances only find the first calls.
_FIRST_ADVANCES = 3


@dataclass
class Front:
    """The search for one seat, which does without the first ``barred`` low calls while the other
    seat may do anything. With none barred, it serves both seats.
    """

    search: Search
    seat: int
    barred: int
    #: [seat]: the most that a perfect opponent wins from the search's average strategy.
    concedes: dict[int, float] = field(default_factory=dict)

    @property
    def seats(self) -> tuple[int, ...]:
        return (self.seat,) if self.barred else (0, 1)


@dataclass
class Best:
    #: The most that a perfect opponent wins from the strategy.
    concedes: float
    strategy: Strategy


class Coordinator:
    def __init__(self, rules: DaHuaRules, *, threads: int) -> None:
        self.rules, self.fronts = rules, list[Front]()
        self.best: dict[int, Best] = {}
        self.iterations = 0
        self._low, self._tables = low_calls(rules), tabulate(rules, (0, 1))
        self._pool = ThreadPool(threads, self._tables.gives.shape[2])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.__exit__(*error)

    def begin(self) -> None:
        priors = [kept_hands(self.rules, seat) for seat in (0, 1)]
        for seat in (0, 1) if self._low else (0,):
            tables, owner = self._barring(seat, len(self._low)), seat if self._low else None
            search = Search.start(tables, priors, self._pool, owner=owner)
            for _ in range(_FIRST_ADVANCES):
                search.advance()
            self.iterations += search.schedule.iterations
            self.fronts.append(self._measured(Front(search, seat, len(self._low))))

    def resume(self, seat: int, barred: int, tree: Tree, schedule: Schedule) -> None:
        search = Search(
            self._barring(seat, barred), tree, self._pool, seat if barred else None, schedule
        )
        self.fronts.append(self._measured(Front(search, seat, barred)))

    @property
    def bracket(self) -> Guarantee:
        """By the search's own arithmetic, before rounding."""
        first, second = (
            min(self._live(seat), self.best[seat].concedes if seat in self.best else math.inf)
            for seat in (0, 1)
        )
        return Guarantee((-first, second))

    @property
    def nodes(self) -> int:
        return sum(front.search.tree.size.nodes for front in self.fronts)

    @property
    def bytes(self) -> int:
        return sum(front.search.bytes for front in self.fronts)

    def advance(self, target: float) -> None:
        """Work on the search whose error is cheapest to cut, as error falls with one over work."""
        self._lower_a_floor(target)
        front = max(self.fronts, key=lambda front: front.search.error / front.search.schedule.work)
        before = dict(front.concedes)
        self.iterations += front.search.advance()
        for seat, concedes in self._measured(front).concedes.items():
            if concedes > before[seat]:
                self._remember(seat, before[seat], previous=True)

    def book(self) -> Book:
        """The best strategies so far, with their certificate."""
        self.remember()
        strategies = [self.best[seat].strategy for seat in (0, 1)]
        low, high = guarantee_of(self.rules, strategies, str(self.rules)).value
        self.best[0].concedes, self.best[1].concedes = -low, high
        return Book(_format.encode(self.rules, strategies, (low, high)))

    def remember(self) -> None:
        for seat in (0, 1):
            self._remember(seat, self._live(seat))

    def _remember(self, seat: int, concedes: float, *, previous: bool = False) -> None:
        if seat in self.best and self.best[seat].concedes <= concedes:
            return
        grain = _GRAIN * self.bracket.exploitability
        strategy = self._front(seat).search.strategy(seat, grain, previous=previous)
        if seat == 0:
            strategy = always_calling(strategy, len(hands_of(self.rules, 0)))
        self.best[seat] = Best(concedes, strategy)

    def _front(self, seat: int) -> Front:
        return next(front for front in self.fronts if seat in front.seats)

    def _live(self, seat: int) -> float:
        return self._front(seat).concedes[seat]

    def _measured(self, front: Front) -> Front:
        for seat in front.seats:
            values = front.search.values[1 - seat][: len(hands_of(self.rules, 1 - seat))]
            front.concedes[seat] = before_the_shake(self.rules, seat, values)
        return front

    def _lower_a_floor(self, target: float) -> None:
        """Once the barred calls cost more than the searches' errors do, and too much to reach the
        target, let the seat with the smaller tree make more of them.
        """
        if len(self.fronts) == 1:
            return
        error = sum(front.search.error for front in self.fronts) / 2
        cost = (self.fronts[1].search.value - self.fronts[0].search.value) / 2
        if cost < max(error, _AFFORDABLE * target):
            return
        self.remember()
        front = min(self.fronts, key=lambda front: front.search.tree.size.nodes)
        front.barred -= 1
        owner = front.seat if front.barred else None
        front.search.change_game(self._barring(front.seat, front.barred), owner)
        self._measured(front)
        if not front.barred:
            self.fronts = [front]

    def _barring(self, seat: int, barred: int) -> Tables:
        allowed = self._tables.allowed.copy()
        allowed[seat, [call.id for call in self._low[:barred]]] = False
        return self._tables._replace(allowed=allowed)
