"""The searches for the rest of a round."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from shaizhong.solver._position import Position
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.search import Search
from shaizhong.solver._search.tables import Tables, state_of, tabulate
from shaizhong.solver._strategy import Array, Strategy

#: The reach that one level of a rounded probability stands for. Rare hands need advice too.
_QUANTUM: Final = 1e-7
#: A brief solve stops once its exploitability is this low.
_ENOUGH: Final = 2e-5
#: The nodes that an iteration costs however small its tree.
_OVERHEAD: Final = 150
#: A brief solve first gives this part of its work to the whole game. If the error is then still
#: above this, the tree is too large for it, and it does better with the low calls pruned.
_TRIAL, _PROMISING = 0.25, 0.2


class Solved(NamedTuple):
    """Strategies for the rest of a round: of the player on turn, and of the other."""

    own: Strategy
    reply: Strategy
    exploitability: float


class PositionCoordinator(Coordinator):
    """Solves from a position, given each player's range. It makes no book.

    Its seat 0 is the player on turn, and its strategies start at the position.
    """

    def __init__(self, position: Position, ranges: Sequence[Array], *, threads: int) -> None:
        super().__init__(position.rules, threads=threads)
        self._priors = list(ranges)
        self._tables = tabulate(self.rules, (position.seat, 1 - position.seat))
        self._state = state_of(position.calling, self.rules)
        ahead = _moves_ahead(self._tables, self._state)
        self._low_calls = [call for call in self._low_calls if ahead[call.id]]

    def solve_briefly(self, work: float) -> Solved:
        """With about this much work, in nodes times iterations."""
        whole = self._new_search(0, pruned=0)
        _advance_for(whole, _TRIAL * work)
        if whole.error <= _PROMISING or not self._low_calls:
            _advance_for(whole, work)
            own, reply = (whole.strategy(player, _QUANTUM) for player in (0, 1))
            return Solved(own, reply, max(whole.error, 0))
        self.begin()
        while work > 0:
            before = self.iterations
            self.advance(_ENOUGH)
            work -= (self.iterations - before) * (self.nodes / len(self.seat_searches) + _OVERHEAD)
        return self.best_so_far()

    def best_so_far(self) -> Solved:
        self.keep_best()
        own, reply = (self.best[player].strategy for player in (0, 1))
        return Solved(own, reply, max(self.bracket.exploitability, 0))

    def _quantum(self, exploitability: float) -> float:
        return _QUANTUM

    def _concedes(self, seat: int, values: Array) -> float:
        others = self._priors[1 - seat]
        return float(values[: len(others)] @ others)


def _advance_for(search: Search, work: float) -> None:
    """Until it has done this much in all."""
    schedule = search.schedule
    while search.error > _ENOUGH and schedule.work + _OVERHEAD * schedule.iterations < work:
        search.advance()


def _moves_ahead(tables: Tables, state: int) -> Array:
    """[move]: whether it is legal in a state, or in the next."""
    following = tables.after[state]
    ahead: Array = tables.after[[state, *following[following > 0]]].max(axis=0) > 0
    return ahead
