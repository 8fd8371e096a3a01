"""Public positions of one round as arrays, so that hundreds can be looked at together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from shaizhong.bots._hands import SUITS, Array, hands_for, suit_of
from shaizhong.games import Call, Calling, DaHuaRules
from shaizhong.games._internal import lowest_after

#: The quantities at which a suit may be called: its lowest, and three sizes of jump.
LEVELS: Final = 4
#: The least quantity of each jump, in standard deviations from the table's expected total.
_JUMP_ANCHORS: Final = np.array([-99, -1.0, 0.0, 1.0])
#: Under re-shakes, about this share of straights are kept.
_STRAIGHTS_KEPT: Final = 0.15
#: The thirds of a die that a believer adds to a face, for a seat that has named it 0 to 3 times.
CREDIT: Final = np.array([0, 3, 5, 7])
_MOST_SAID: Final = len(CREDIT) - 1
FACE_OF: Final = np.arange(SUITS) // 2
IS_ZHAI: Final = np.arange(SUITS) % 2 == 1
_BLAS: Final = ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The engine's matrices are small. Threads gain nothing on them, and on a busy machine they
    spend ten times the work in waiting for one another.
    """
    with _BLAS.limit(limits=1):
        yield


class Ruleset:
    """What follows from the rules and the number of seats alone. Never changed."""

    def __init__(self, rules: DaHuaRules, players: int) -> None:
        self.rules, self.players, self.hands = rules, players, hands_for(rules)
        self.sizes = rules.dice_per_seat(players)
        #: [suit]: what one more of the suit is worth beside one more of another.
        self.steps_per_die = np.where(FACE_OF == 0, 1 + rules.ones_worth_double, 1)
        self.most = rules.most_quantity(players)
        #: Stands for the lowest quantity of a suit that cannot be called.
        self.barred = self.most + 1
        first = Calling.start(players, rules)
        self.first_floors = np.full(SUITS, self.barred)
        for call in reversed(first.legal_calls):
            self.first_floors[suit_of(call)] = call.quantity
        freedoms = (False, True) if rules.palifico == "free" else (False,)
        #: [may change the face, suit, quantity, suit]: each suit's lowest quantity after that call
        #: alone.
        self.floors_after = np.full((len(freedoms), SUITS, self.barred + 1, SUITS), self.barred)
        #: [suit, quantity, suit]: what a call demands of all later ones of its kind, wild or zhai.
        self.binds = np.zeros_like(self.floors_after[0])
        for floors, may_change_face in zip(self.floors_after, freedoms, strict=True):
            for last, lowest in lowest_after(first, may_change_face).items():
                place, same_kind = (suit_of(last), last.quantity), last.zhai == IS_ZHAI
                for call in lowest:
                    floors[place][suit_of(call)] = call.quantity
                self.binds[place] = floors[place] * same_kind

        kept = np.stack([self.hands.shaken[size] for size in self.sizes])
        kept[:, self.hands.may_reshake] *= _STRAIGHTS_KEPT
        #: [seat, hand]: its chance before anybody speaks.
        self.priors: Array = (kept / kept.sum(axis=1, keepdims=True)).astype(np.float32)
        totals = total_of(self.counts_of(self.priors))
        #: [suit, quantity]: a call's chance to somebody who sees no dice.
        self.chances = at_least(totals, self.barred + 1)
        mean, spread = mean_and_spread(totals)
        anchors = np.rint(mean[:, None] + spread[:, None] * _JUMP_ANCHORS).astype(int)
        raised = np.arange(self.barred + 1)[:, None] + np.arange(LEVELS)
        #: [suit, lowest quantity, level]. Those that cannot be called are ``barred``.
        self.quantities = np.maximum(raised, anchors[:, None]).clip(0, self.barred)

    def counts_of(self, beliefs: Array) -> Array:
        """[..., suit, count] from [..., hand]."""
        counts: Array = beliefs.reshape(-1, beliefs.shape[-1]) @ self.hands.gives
        return counts.reshape(*beliefs.shape[:-1], SUITS, -1)

    def summed_for_hands(self, by_count: Array) -> Array:
        """[..., hand] from [..., suit, count]: the sum over the suits, at the hand's own counts."""
        sums: Array = by_count.reshape(-1, SUITS * self.hands.depth) @ self.hands.gives.T
        return sums.reshape(*by_count.shape[:-2], -1)

    def for_hands(self, by_count: Array, suits: Array) -> Array:
        """[..., row, hand] from [..., row, count], where each row counts toward its own suit."""
        # A product of matrices is several times as quick as indexing.
        spread = np.zeros((*by_count.shape[:-1], SUITS, self.hands.depth), np.float32)
        spread[..., np.arange(len(suits)), suits, :] = by_count
        return self.summed_for_hands(spread)


ruleset_for: Final = lru_cache(maxsize=64)(Ruleset)


def total_of(cups: Array) -> Array:
    """[..., total] from [cup, ..., count]: the chances of each total of independent cups."""
    forward, back = _fourier(len(cups), cups.shape[-1])
    spectra = (cups.reshape(-1, cups.shape[-1]) @ forward).view(complex)
    totals: Array = spectra.reshape(*cups.shape[:-1], -1).prod(axis=0).view(float) @ back
    return totals


@lru_cache
def _fourier(cups: int, depth: int) -> tuple[Array, Array]:
    """The transform and its inverse as real matrices, which are quicker than an FFT this short."""
    size = cups * (depth - 1) + 1
    forward = np.fft.rfft(np.eye(depth), size).view(float)
    return forward, np.fft.irfft(np.eye(forward.shape[1]).view(complex), size)


def at_least(totals: Array, size: int) -> Array:
    """[..., n] for each n below ``size``, from the chances of each total."""
    tails: Array = totals @ _triangle(totals.shape[-1], size)
    return tails.clip(0, 1)  # Sums of floats stray a little below 0 and above 1.


_triangle: Final = lru_cache(np.tri)


def least(rows: Array) -> Array:
    """The least in each row. NumPy is slow along a short axis, unless that comes first."""
    return np.asarray(rows.swapaxes(0, 1).copy().min(axis=0))


def mean_and_spread(totals: Array) -> tuple[Array, Array]:
    amounts = np.arange(totals.shape[-1])
    mean = totals @ amounts
    return mean, np.sqrt(np.maximum(totals @ amounts**2 - mean**2, 0.25))


class Positions(NamedTuple):
    """What everybody knows of some positions. Each array has a row for each."""

    ruleset: Ruleset
    #: How many calls have been made.
    calls: Array
    #: [suit]: the lowest legal quantity, and what earlier calls of the suit's own kind demand.
    floors: Array
    bound: Array
    #: The call to beat, and whether it was a jump. Before the first call they mean nothing.
    suit: Array
    quantity: Array
    jumped: Array
    #: [seat, face]: how often it has been named, and [face]: the ``CREDIT`` for all of that.
    said: Array
    credit: Array

    @classmethod
    def along(cls, calls: Sequence[tuple[int, Call]], now: Calling) -> "Positions":
        """The position before each of a round's calls, and last the one after them all."""
        ruleset = ruleset_for(now.rules, now.players)
        made = [(0, 0, 0), *((seat, suit_of(call), call.quantity) for seat, call in calls)]
        seats, suits, quantities = np.array(made).T
        rows = np.arange(len(made))
        bound = np.maximum.accumulate(ruleset.binds[suits, quantities])
        may_change_face = [int(seat in now.face_changers) for seat in (*seats[1:], now.turn)]
        floors = np.maximum(bound, ruleset.floors_after[may_change_face, suits, quantities])
        floors[0] = ruleset.first_floors
        said = np.zeros((len(made), ruleset.players, 6), int)
        said[rows, seats, FACE_OF[suits]] = rows > 0
        said = np.minimum(said.cumsum(axis=0), _MOST_SAID).astype(np.int8)
        jumped, credit = quantities > floors[rows - 1, suits], CREDIT[said].sum(axis=1)
        return cls(ruleset, rows, floors, bound, suits, quantities, jumped, said, credit)

    @property
    def rows(self) -> Array:
        return np.arange(len(self.calls))

    @property
    def may_raise(self) -> Array:
        """[position, suit]"""
        return self.floors <= self.ruleset.most

    def by_level(self, rows: Array, suits: Array) -> Array:
        """[row, level]: the quantities at which a suit may be called in each of these rows."""
        quantities: Array = self.ruleset.quantities[suits, self.floors[rows, suits]]
        return quantities

    def take(self, rows: Array) -> "Positions":
        ruleset, *arrays = self
        return Positions(ruleset, *(each.take(rows, axis=0) for each in arrays))

    def level_made(self, rows: Array) -> Array:
        """Among the positions ``along`` a round: the level of the call made in each of these."""
        ruleset, suits, quantities = self.ruleset, self.suit[rows + 1], self.quantity[rows + 1]
        jumps = self.by_level(rows, suits)[:, 1:]
        gaps = np.abs(jumps - quantities[:, None]) + ruleset.barred * (jumps > ruleset.most)
        levels: Array = (gaps.argmin(axis=1) + 1) * self.jumped[rows + 1]
        return levels

    def after(
        self, rows: Array, seat: int, suits: Array, quantities: Array, may_change_face: bool
    ) -> "Positions":
        """A position for each of these calls by one seat, made in that row. ``may_change_face`` is
        about the seat that speaks next.
        """
        ruleset, new, faces = self.ruleset, np.arange(len(rows)), FACE_OF[suits]
        bound = np.maximum(self.bound.take(rows, axis=0), ruleset.binds[suits, quantities])
        floors = np.maximum(bound, ruleset.floors_after[int(may_change_face), suits, quantities])
        said, credit = self.said.take(rows, axis=0), self.credit.take(rows, axis=0)
        before = said[new, seat, faces]
        said[new, seat, faces] = now = np.minimum(before + 1, _MOST_SAID)
        credit[new, faces] += CREDIT[now] - CREDIT[before]
        jumped, calls = quantities > self.floors[rows, suits], self.calls[rows] + 1
        return Positions(ruleset, calls, floors, bound, suits, quantities, jumped, said, credit)
