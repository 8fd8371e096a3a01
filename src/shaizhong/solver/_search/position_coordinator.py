"""The searches for the rest of a round."""

from collections.abc import Sequence
from typing import Final

from shaizhong.solver._position import Position
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.tables import Tables, state_of, tabulate
from shaizhong.solver._strategy import Array

#: The reach that one level of a rounded probability stands for. Rare hands need advice too.
QUANTUM: Final = 1e-7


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

    def _quantum(self) -> float:
        return QUANTUM

    def _concedes(self, seat: int, values: Array) -> float:
        others = self._priors[1 - seat]
        return float(values[: len(others)] @ others)


def _moves_ahead(tables: Tables, state: int) -> Array:
    """[move]: whether it is legal in a state, or in the next."""
    following = tables.after[state]
    ahead: Array = tables.after[[state, *following[following > 0]]].max(axis=0) > 0
    return ahead
