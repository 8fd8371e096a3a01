"""The arrays that depend only on the rules and the number of seats, and sums of cups."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Final

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._hands import SUITS, Array, call_of, hands_for, steps_per_die, suit_of
from shaizhong.games import Calling, DaHuaRules

#: The lowest quantity of a suit that cannot be called.
BARRED: Final = 1000


class Precomputed:
    """Look-up arrays of hands, odds and legal raises, for one set of rules and number of seats.

    Cups are added by multiplying their spectra (the Fourier transforms of their counts'
    distributions), which makes it cheap to leave any cup out.
    """

    def __init__(self, rules: DaHuaRules, players: int) -> None:
        self.rules, self.players, self.hands = rules, players, hands_for(rules)
        sizes, depth = rules.dice_per_seat(players), self.hands.depth
        #: Each count that one cup can give.
        self.amounts = np.arange(depth)
        #: About how far the table's total of a suit strays from its mean.
        self.spread = float(np.sqrt(sum(sizes) * 2 / 9))

        totals = players * (depth - 1) + 1
        self._forward = np.fft.rfft(np.eye(depth), totals).view(float)
        exactly = np.fft.irfft(np.eye(self._forward.shape[1]).view(complex), totals)
        self._back = exactly @ np.tri(totals, totals + 1)

        #: For each seat, [hand] and [suit, count] after one fair shake.
        self.shaken = [self.hands.shaken[size] for size in sizes]
        self.fair = [(chances @ self.hands.gives).reshape(SUITS, depth) for chances in self.shaken]
        #: For each seat, [suit, n]: the chance that the other cups, shaken fairly, give n or more.
        self.odds = [
            self.at_least(self.spectrum(cup) for by, cup in enumerate(self.fair) if by != seat)
            for seat in range(players)
        ]
        self._lay_out_calls()

    def _lay_out_calls(self) -> None:
        ladder = Calling.start(self.players, self.rules)._ladder
        self.most = max(call.quantity for call in ladder.heights)
        calls = [call_of(1, suit) for suit in range(SUITS)]
        self.faces = np.array([call.face for call in calls])
        self.zhai = np.array([call.zhai for call in calls])
        self.wild = np.array([self.rules.is_wild(call) and call.face != 1 for call in calls])
        self.ranks = np.argsort(np.argsort([ladder._height(call) for call in calls])) // 2
        exists = np.isin(np.arange(SUITS), [suit_of(call) for call in ladder.heights])
        self.steps_per_die = steps_per_die(self.rules)
        #: The second kind of call: zhai, or 1s where they are worth double.
        self.apart = self.zhai | (self.steps_per_die > 1)
        alike = self.apart[:, None] == self.apart
        if self.rules.palifico_round:
            exists = exists & np.eye(SUITS, dtype=bool)
        #: [suit, next suit]: what the quantity must rise by, within one kind of call.
        self.steps = np.where(alike & exists, self.ranks <= self.ranks[:, None], BARRED)
        #: [suit, next suit]: whether that is a change of kind that the rules allow.
        self.switches = ~alike & exists & [not c.zhai or ladder.may_start_zhai(c) for c in calls]
        #: [suit, quantity]: the least quantity of a call of the other kind.
        self.switch_floors = np.full((SUITS, self.most + 1), BARRED)
        per_quantity = ladder._height(call_of(2, 2)) - ladder._height(call_of(1, 2))
        for call in ladder.heights:
            least = ladder.switch_floor(call) // per_quantity
            if self.steps_per_die.max() > 1:
                least = 2 * call.quantity + 1 if call.face == 1 else (call.quantity + 1) // 2
            self.switch_floors[suit_of(call), call.quantity] = min(least, BARRED)

    def spectrum(self, cup: Array) -> Array:
        """From the chance of each count, along the last axis."""
        flat = cup.reshape(-1, cup.shape[-1]) @ self._forward
        spectrum: Array = flat.view(complex).reshape(*cup.shape[:-1], -1)
        return spectrum

    def at_least(self, spectra: Iterable[Array]) -> Array:
        """Along the last axis, the chance that these cups give n or more. It ends with a 0."""
        total = reduce(np.multiply, spectra)
        flat = total.reshape(-1, total.shape[-1]).view(float) @ self._back
        tails: Array = flat.reshape(*total.shape[:-1], -1)
        return tails


def tail_chance(tails: Array, rounds: Array | int, suits: Array, needed: Array) -> Array:
    """Look up [round, suit, n] of ``Precomputed.at_least``, for any ``needed``."""
    length = tails.shape[-1]
    within = np.minimum(np.maximum(needed, 0), length - 1)
    chances: Array = tails.take((rounds * SUITS + suits) * length + within)
    return chances


@lru_cache(maxsize=64)
def precomputed_for(rules: DaHuaRules, players: int) -> Precomputed:
    return Precomputed(rules, players)


def floors_of(calling: Calling) -> tuple[int, ...]:
    """The lowest quantity of each suit that the seat on turn may call."""
    return _floors(replace(calling, turn=0, caller=None, reversals=0, _earlier=()))


@lru_cache(maxsize=16384)
def _floors(calling: Calling) -> tuple[int, ...]:
    floors = [BARRED] * SUITS
    for call in reversed(calling.legal_calls):
        floors[suit_of(call)] = call.quantity
    return tuple(floors)
