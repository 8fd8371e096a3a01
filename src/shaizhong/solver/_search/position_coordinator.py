"""The searches for the rest of a round."""

from collections.abc import Sequence
from statistics import fmean
from typing import Final

from shaizhong.solver._position import SOLVE_TARGET, Position
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.search import BriefSchedule
from shaizhong.solver._search.tables import tabulate
from shaizhong.solver._strategy import Array, Strategy

#: The reach that one level of a rounded probability stands for. Rare hands need advice too.
_QUANTUM: Final = 1e-7
#: What an iteration costs besides its tree, in sequences.
_OVERHEAD: Final = 3000
#: A brief solve loosens its target as it goes on, so an easy position is solved quickly and well.
#: After this much work the target is ``SOLVE_TARGET``.
_CONTENT_WORK: Final = 32e6


class PositionCoordinator(Coordinator):
    """Solves from a position, given each player's range. It makes no book.

    Its seat 0 is the player on turn, and its strategies start at the position.
    """

    _SCHEDULE = BriefSchedule
    #: Earlier, the cost of pruned calls is a poor estimate, by which they would all be given back.
    _SETTLING = 80

    def __init__(self, position: Position, ranges: Sequence[Array], *, threads: int) -> None:
        super().__init__(position.rules, threads=threads)
        self._priors = list(ranges)
        self._tables = tabulate(self.rules, (position.seat, 1 - position.seat))
        after = self._tables.after
        for move in position.moves:
            self._state = after.item(self._state, move.id)
        # [move]: whether it is legal here, or after the next move.
        ahead = after[[self._state, *filter(None, after[self._state])]].max(axis=0) > 0
        self._is_small = not self._low_calls
        self._low_calls = [call for call in self._low_calls if ahead[call.id]]

    def solve_briefly(self, most_work: float) -> tuple[Strategy, Strategy]:
        """Work is in sequences times iterations, which follows time but is the same everywhere."""
        self.begin()
        work = 0.0
        while work < most_work:
            if self.bracket.exploitability <= SOLVE_TARGET * min(work / _CONTENT_WORK, 1) ** 1.5:
                break
            before = self.iterations
            self.advance(SOLVE_TARGET)
            sequences = fmean(search.tree.size.sequences for search in self.searches)
            work += (self.iterations - before) * (sequences + _OVERHEAD)
        return self.best_so_far()

    def best_so_far(self) -> tuple[Strategy, Strategy]:
        """Of the player on turn, and of the other."""
        self.keep_best()
        return self.best[0].strategy, self.best[1].strategy

    def _owner(self, seat: int, pruned: int) -> int | None:
        """Only an owner grows cautiously and pauses, which pays even with no call pruned."""
        return None if self._is_small else seat

    def _quantum(self, exploitability: float) -> float:
        return _QUANTUM

    def _concedes(self, seat: int, values: Array) -> float:
        others = self._priors[1 - seat]
        return float(values[: len(others)] @ others)
