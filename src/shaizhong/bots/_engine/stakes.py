"""What each ending of a round is worth to one seat, and so each move, given its chances.

Losing 1 is worth −1, and another seat's losing 1 is worth +1 on average. Where the loser takes a
penalty, the scale is linear in one's own penalty against the mean of the others'. So at a large
table, raising one rival's penalty gains less than risking one's own costs. Where the loser gives up
dice, the scale is linear in the chance of winning the match.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from heapq import nlargest
from math import factorial
from operator import attrgetter
from statistics import fmean
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import Array, suit_of
from shaizhong.games import EXACT, Action, Call, DaHuaView, Move, OpenMany, Reversal
from shaizhong.solver._internal import MoveFigures

# The answer to a pi is chosen with the dice in sight, so the stake grows most when the pi is
# wrong. Its chance of losing is taken to be this many times as great.
_PI_RISK_FACTOR: Final = 1.3
# In fair shares of the losses.
_HIGH_RISK_OF_WAITING: Final = 1.2
# Of the ways that opening several calls can come out, only the likeliest are weighed.
_MOST_OUTCOMES: Final = 128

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


class _Outcome(NamedTuple):
    """One way for the calls opened so far to have come out."""

    chance: float
    losses: dict[int, int]
    #: By suit: the chances of its likeliest call that was false, and its unlikeliest that was true.
    between: dict[int, tuple[float, float]]


class SeatStakes:
    """Of the view's seat, given each call's chance of being true, as [suit, quantity].

    Until the moves are mixed, a probability of 1 or 0 says only whether one may be made.
    """

    def __init__(self, view: DaHuaView, chances: Array) -> None:
        assert view.seat is not None
        self._view, self._seat, self._chances = view, view.seat, chances
        self._calling = view.calling
        self._others = [seat for seat in range(view.players) if seat != view.seat]
        self._losing = self._standing({self._seat: 1})
        self._winning = fmean(self._standing({seat: 1}) for seat in self._others)

    def chance(self, call: Call) -> float:
        return float(self._chances[suit_of(call), call.quantity])

    def worth(self, losses: Mapping[int, int]) -> float:
        """``losses`` are by seat. A die that is taken back is a loss of −1."""
        return 2 * (self._standing(losses) - self._losing) / (self._winning - self._losing) - 1

    def playing_on(self, call: Call | None, risk: float) -> MoveFigures:
        """For a call, or None to let the last one stand, with its chance of losing the round.

        If this seat does not lose the round, any other is as likely to.
        """
        stake = 1 + self._calling.reversals + isinstance(call, Reversal)
        if stake == 1:
            return self._option(call, 1 - risk, 1 - 2 * risk)
        value = fmean(self._of_duel(risk, rival, stake) for rival in self._others)
        return self._option(call, 1 - risk, value)

    def challenges(self) -> Iterator[MoveFigures]:
        """Each legal move that is no call."""
        moves = [move for move in self._view.legal_moves if not isinstance(move, Call)]
        for move in moves:
            if move is EXACT:
                yield self._exact()
            elif not isinstance(move, OpenMany):
                yield self._duel(move)
        if several := [move.calls for move in moves if isinstance(move, OpenMany)]:
            yield from self._opening_several(max(several))

    def is_exact_tempting(self) -> bool:
        """Out of turn: whether an exact call beats waiting, even if that were unusually risky."""
        waiting = self.playing_on(None, _HIGH_RISK_OF_WAITING / self._view.players)
        return EXACT in self._view.legal_moves and self._exact().value > waiting.value

    def _standing(self, losses: Mapping[int, int]) -> float:
        own, ladder = losses.get(self._seat, 0), self._calling.ladder
        if ladder.rules.lose != "die":
            return sum(losses.values()) - ladder.players * own
        others = sorted(ladder.dice[seat] - losses.get(seat, 0) for seat in self._others)
        return match_chance(ladder.dice[self._seat] - own, tuple(others))

    def _of_duel(self, losing: float, rival: int, stake: int) -> float:
        return losing * self.worth({self._seat: stake}) + (1 - losing) * self.worth({rival: stake})

    def _duel(self, move: Move) -> MoveFigures:
        """An open, a pi, or giving up."""
        calling = self._calling
        caller, last = calling.standing[0]
        rival, losing = caller, self.chance(last)
        if self._seat == caller and calling.challenger is not None:
            rival, losing = calling.challenger, 1 - losing
        if move is Action.GIVE_UP:
            given_up = self.worth({self._seat: calling.stake // 2 + calling.reversals})
            return self._option(move, 0, given_up)
        risk, stake = losing, calling.stake
        if move is Action.PI:
            risk, stake = min(_PI_RISK_FACTOR * losing, 1), 2 * stake
        value = self._of_duel(risk, rival, stake + calling.reversals)
        # A call that must be true is opened only for want of anything else.
        return self._option(move, 1 - losing, value, playable=losing < 1 or not calling.legal_calls)

    def _exact(self) -> MoveFigures:
        view = self._view
        _, last = view.calling.standing[0]
        one_more = Call(last.quantity + 1, last.face, last.zhai)
        right = max(self.chance(last) - self.chance(one_more), 0)
        is_short = len(view.dice or ()) < view.rules.full_cups(view.players)[self._seat]
        value = right * self.worth({self._seat: -is_short}) - (1 - right)
        return self._option(EXACT, right, value, playable=right > 0)

    def _opening_several(self, most: int) -> Iterator[MoveFigures]:
        """To win is to lose no duel. Suits are taken as independent, but 7x3 is false if 6x3 is."""
        seat, stake = self._seat, 1 + self._calling.reversals
        outcomes = [_Outcome(1, {}, {})]

        def settled(caller: int, suit: int, holds: float) -> Iterator[_Outcome]:
            for so_far, losses, between in outcomes:
                low, high = between.get(suit, (0, 1))
                cut = min(max(holds, low), high)
                for loser, (start, end) in ((seat, (low, cut)), (caller, (cut, high))):
                    if end > start:
                        lost = losses | {loser: losses.get(loser, 0) + stake}
                        share = (end - start) / (high - low)
                        yield _Outcome(so_far * share, lost, between | {suit: (start, end)})

        for opened, (caller, call) in enumerate(self._calling.standing[:most], 1):
            branches = settled(caller, suit_of(call), self.chance(call))
            outcomes = nlargest(_MOST_OUTCOMES, branches, key=attrgetter("chance"))
            if opened > 1:
                total = sum(each.chance for each in outcomes)
                win = sum(each.chance for each in outcomes if seat not in each.losses) / total
                value = sum(each.chance * self.worth(each.losses) for each in outcomes) / total
                yield self._option(OpenMany(opened), win, value, playable=win > 0)

    def _option(
        self, move: Move | None, win: float, value: float, *, playable: bool = True
    ) -> MoveFigures:
        call = move if isinstance(move, Call) else self._calling.standing[0][1]
        return MoveFigures(move, float(playable), win, value, self.chance(call))
