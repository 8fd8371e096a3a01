"""What each ending of a round is worth to one seat, and so each move, given its chances.

Losing 1 is worth −1, and another seat's losing 1 is worth +1 on average. Where the loser takes a
penalty, the scale is linear in one's own penalty against the mean of the others'. So at a large
table, raising one rival's penalty gains less than risking one's own costs. Where the loser gives up
dice, the scale is linear in the chance of winning the match.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from heapq import nlargest
from math import factorial
from operator import attrgetter
from statistics import fmean
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from shaizhong.bots._hands import suit_of
from shaizhong.games import EXACT, Action, Call, DaHuaView, Move, OpenMany, Reversal
from shaizhong.solver._internal import MoveFigures

#: Gives the chance that a call is true.
Chance: TypeAlias = Callable[[Call], float]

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


class Stakes:
    """``dice`` are those that each seat holds, if the loser gives one up, and otherwise None."""

    def __init__(self, seat: int, players: int, dice: tuple[int, ...] | None) -> None:
        self._seat, self._players, self._dice = seat, players, dice
        self._others = [other for other in range(players) if other != seat]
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


def stakes_for(view: DaHuaView) -> Stakes:
    assert view.seat is not None
    dice = view.rules.dice_per_seat(view.players) if view.rules.lose == "die" else None
    return _stakes(view.seat, view.players, dice)


_stakes: Final = lru_cache(maxsize=1024)(Stakes)


def answers_to_pi(view: DaHuaView, true: float) -> list[MoveFigures]:
    calling = view.calling
    losing = 1 - true if view.seat == calling.caller else true
    given_up = stakes_for(view).of_duel(1, _rival(view), calling.stake // 2 + calling.reversals)
    return [*_duels(view, losing, true), unmixed(Action.GIVE_UP, 0, given_up, true)]


def challenges(view: DaHuaView, true: float, chance: Chance) -> list[MoveFigures]:
    """Each legal move that challenges the last call, whose chance is ``true``."""
    figures = _duels(view, true, true)
    if EXACT in view.legal_moves:
        figures.append(_exact(view, true, chance))
    if view.rules.open_many:
        figures += _opening_several(view, true, chance)
    return figures


def playing_on(
    view: DaHuaView, risks: Iterable[tuple[Call | None, float, float]]
) -> list[MoveFigures]:
    """For each call, or None to let the last one stand, with its risk and its chance of truth."""
    stakes, stake = stakes_for(view), 1 + view.calling.reversals
    return [
        unmixed(
            call, 1 - risk, stakes.of_playing_on(risk, stake + isinstance(call, Reversal)), true
        )
        for call, risk, true in risks
    ]


def is_exact_tempting(view: DaHuaView, chance: Chance) -> bool:
    """Out of turn: whether an exact call beats waiting, even if waiting were unusually risky."""
    if EXACT not in view.legal_moves:
        return False
    [waiting] = playing_on(view, [(None, _HIGH_RISK_OF_WAITING / view.players, 0)])
    return _exact(view, 0, chance).value > waiting.value


def _rival(view: DaHuaView) -> int:
    calling = view.calling
    rival = calling.challenger if view.seat == calling.caller else calling.caller
    assert rival is not None
    return rival


def _duels(view: DaHuaView, losing: float, true: float) -> list[MoveFigures]:
    """Opening and pi, where they are legal, for a seat with this chance of losing the count."""
    calling, stakes = view.calling, stakes_for(view)
    # A call that must be true is opened only for want of anything else.
    playable = losing < 1 or not calling.legal_calls
    return [
        unmixed(move, 1 - losing, value, true, playable=playable)
        for move, risk, stake in (
            (Action.OPEN, losing, calling.stake),
            (Action.PI, min(_PI_RISK_FACTOR * losing, 1), 2 * calling.stake),
        )
        if move in view.legal_moves
        for value in [stakes.of_duel(risk, _rival(view), stake + calling.reversals)]
    ]


def _exact(view: DaHuaView, true: float, chance: Chance) -> MoveFigures:
    seat, last, stakes = view.seat, view.calling.last, stakes_for(view)
    assert seat is not None
    assert last is not None
    right = max(chance(last) - chance(Call(last.quantity + 1, last.face, last.zhai)), 0)
    is_short = len(view.dice or ()) < view.rules.full_cups(view.players)[seat]
    value = right * stakes.worth({seat: -is_short}) - (1 - right)
    return unmixed(EXACT, right, value, true, playable=right > 0)


class _Outcome(NamedTuple):
    """One way for the calls opened so far to have come out."""

    chance: float
    losses: dict[int, int]
    #: By suit: the chances of its likeliest call that was false, and its unlikeliest that was true.
    between: dict[int, tuple[float, float]]


def _opening_several(view: DaHuaView, true: float, chance: Chance) -> Iterator[MoveFigures]:
    """To win is to lose no duel. Suits are taken as independent, but if 6x3 is false so is 7x3."""
    seat, stakes, stake = view.seat, stakes_for(view), 1 + view.calling.reversals
    assert seat is not None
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

    for opened, (caller, call) in enumerate(view.calling.standing, 1):
        if opened > 1 and OpenMany(opened) not in view.legal_moves:
            return
        branches = settled(caller, suit_of(call), true if opened == 1 else chance(call))
        outcomes = nlargest(_MOST_OUTCOMES, branches, key=attrgetter("chance"))
        if opened > 1:
            total = sum(each.chance for each in outcomes)
            win = sum(each.chance for each in outcomes if seat not in each.losses) / total
            value = sum(each.chance * stakes.worth(each.losses) for each in outcomes) / total
            yield unmixed(OpenMany(opened), win, value, true, playable=win > 0)


def unmixed(
    move: Move | None, win: float, value: float, true: float, *, playable: bool = True
) -> MoveFigures:
    """Until the moves are mixed, a probability of 1 or 0 says only whether it may be made."""
    return MoveFigures(move, float(playable), win, value, true)
