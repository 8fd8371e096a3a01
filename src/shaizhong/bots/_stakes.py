"""What each ending of a round is worth to one seat.

Losing 1 is worth −1, and another seat's losing 1 is worth +1 on average. Where the loser takes a
penalty, the scale is linear in one's own penalty against the mean of the others'. So at a large
table, raising one rival's penalty gains less than risking one's own costs. Where the loser gives up
dice, the scale is linear in the chance of winning the match.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import factorial
from statistics import fmean
from typing import Final

import numpy as np

from shaizhong.games import DaHuaView

_TIMES, _WEIGHTS = np.polynomial.laguerre.laggauss(48)
#: [n, time]: the chance of exactly n losses by then, at one loss for each unit of time.
_POISSON: Final = np.array([_TIMES**n / factorial(n) for n in range(6)]) * np.exp(-_TIMES)
#: [dice − 1, time]: the chance that a cup of so many is empty by then.
_EMPTY: Final = 1 - _POISSON.cumsum(axis=0)


@lru_cache(maxsize=8192)
def match_chance(own: int, others: tuple[int, ...]) -> float:
    """The chance of holding the last dice, if everybody still in is as likely to lose each round.

    That is as if each lost dice at random times, at the same rate, and independently.
    """
    if own <= 0:
        return 0.0
    outlasts = _EMPTY[[held - 1 for held in others if held > 0]].prod(axis=0)
    return float(_WEIGHTS @ (_TIMES ** (own - 1) / factorial(own - 1) * outlasts))


class Stakes:
    def __init__(self, view: DaHuaView) -> None:
        assert view.seat is not None
        self._seat, self._players = view.seat, view.players
        self._others = [seat for seat in range(view.players) if seat != view.seat]
        self._dice: Sequence[int] | None = None
        if view.rules.lose == "die":
            self._dice = view.rules.dice_per_seat(view.players)
        self._losing = self._standing({self._seat: 1})
        self._winning = fmean(self._standing({seat: 1}) for seat in self._others)

    def worth(self, losses: Mapping[int, int]) -> float:
        """``losses`` are by seat. A die that is taken back is a loss of −1."""
        return 2 * (self._standing(losses) - self._losing) / (self._winning - self._losing) - 1

    def of_duel(self, losing: float, rival: int, stake: int) -> float:
        return losing * self.worth({self._seat: stake}) + (1 - losing) * self.worth({rival: stake})

    def of_playing_on(self, losing: float, stake: int) -> float:
        """If this seat does not lose the round, any other is as likely to."""
        if stake == 1:
            return 1 - 2 * losing
        return fmean(self.of_duel(losing, rival, stake) for rival in self._others)

    def _standing(self, losses: Mapping[int, int]) -> float:
        own = losses.get(self._seat, 0)
        if self._dice is None:
            return sum(losses.values()) - self._players * own
        others = sorted(self._dice[seat] - losses.get(seat, 0) for seat in self._others)
        return match_chance(self._dice[self._seat] - own, tuple(others))
