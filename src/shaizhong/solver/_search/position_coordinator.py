"""The searches for the rest of a round."""

from collections.abc import Sequence
from statistics import fmean
from typing import Final

from shaizhong.solver._position import SOLVE_TARGET, Position
from shaizhong.solver._search.coordinator import Coordinator, SeatSearch
from shaizhong.solver._search.search import BriefSchedule, Schedule
from shaizhong.solver._search.tables import Tables, state_of, tabulate
from shaizhong.solver._strategy import Array, Strategy

#: The reach that one level of a rounded probability stands for. Rare hands need advice too.
_QUANTUM: Final = 1e-7
#: What an iteration costs besides its tree, in sequences.
_OVERHEAD: Final = 3000
#: A brief solve loosens its target as it goes on, so an easy position is solved quickly and well.
#: After this much work the target is ``SOLVE_TARGET``.
_CONTENT_WORK: Final = 32e6
#: The iterations before pruned calls are given back, and again after that. Earlier, their cost is
#: a poor estimate, by which they would all be given back.
_SETTLING: Final = 80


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
        self._is_small = not self._low_calls
        self._low_calls = [call for call in self._low_calls if ahead[call.id]]
        self._restored_at = 0

    def solve_briefly(self, most_work: float) -> tuple[Strategy, Strategy]:
        """Work is in sequences times iterations, which follows time but is the same everywhere."""
        self.begin()
        work = 0.0
        while work < most_work:
            if self.bracket.exploitability <= SOLVE_TARGET * min(work / _CONTENT_WORK, 1) ** 1.5:
                break
            before = self.iterations
            self.advance(SOLVE_TARGET)
            sequences = fmean(each.search.tree.size.sequences for each in self.seat_searches)
            work += (self.iterations - before) * (sequences + _OVERHEAD)
        return self.best_so_far()

    def best_so_far(self) -> tuple[Strategy, Strategy]:
        """Of the player on turn, and of the other."""
        self.keep_best()
        return self.best[0].strategy, self.best[1].strategy

    def _owner(self, seat: int, pruned: int) -> int | None:
        """Only an owner grows cautiously and pauses, which pays even with no call pruned."""
        return None if self._is_small else seat

    def _schedule(self) -> Schedule:
        return BriefSchedule()

    def _restore_calls(self, target: float) -> None:
        if self.iterations >= self._restored_at + _SETTLING:
            super()._restore_calls(target)

    def _change_pruning(self, seat_search: SeatSearch, pruned: int) -> None:
        super()._change_pruning(seat_search, pruned)
        self._restored_at = self.iterations

    def _quantum(self, exploitability: float) -> float:
        return _QUANTUM

    def _concedes(self, seat: int, values: Array) -> float:
        others = self._priors[1 - seat]
        return float(values[: len(others)] @ others)


def _moves_ahead(tables: Tables, state: int) -> Array:
    """[move]: whether it is legal in a state, or in the next."""
    following = tables.after[state]
    ahead: Array = tables.after[[state, *following[following > 0]]].max(axis=0) > 0
    return ahead
