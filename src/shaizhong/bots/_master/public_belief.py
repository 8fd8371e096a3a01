"""What anybody can infer from the calls of a round, without seeing any dice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.precomputed import BARRED, Precomputed, floors_of, tail_chance
from shaizhong.games import Calling

#: The kinds of player. Two follow the baselines' rules, and the others have a learned model.
KINDS: Final = ("odds", "reader", "master", "plain", "tricky")

# Straights are usually shaken again where that is allowed.
_STRAIGHTS_KEPT: Final = 0.1
_ALL_SUITS: Final = np.arange(SUITS)[:, None]


@dataclass(frozen=True)
class SeatRange:
    """One seat's range: the distribution over its hands, given its calls."""

    #: [kind, hand]: each hand's chance, if the seat is of that kind.
    hands: Array
    #: [kind, suit, count]: the same, by what the hands give.
    counts: Array
    #: [kind]: how likely each kind was to make these calls, up to a common factor.
    evidence: Array
    #: [hand], [suit, count] and its spectrum, as ``reader`` believes them.
    reader_hands: Array
    reader_counts: Array
    reader_spectrum: Array

    @classmethod
    def normalised(
        cls, precomputed: Precomputed, hands: Array, evidence: Array, reader_hands: Array
    ) -> "SeatRange":
        """A range from weights that need not add up to 1."""
        totals = hands.sum(axis=2)
        hands, evidence = hands / totals[:, :, None], evidence * totals
        evidence = np.maximum(evidence / evidence.max(axis=1, keepdims=True), 1e-9)
        counts = hands.reshape(-1, hands.shape[2]) @ precomputed.hands.gives
        reader_hands = reader_hands / reader_hands.sum(axis=1, keepdims=True)
        reader_counts = (reader_hands @ precomputed.hands.gives).reshape(len(hands), SUITS, -1)
        counts = counts.reshape(*totals.shape, SUITS, -1)
        return cls(
            hands,
            counts,
            evidence,
            reader_hands,
            reader_counts,
            precomputed.spectrum(reader_counts),
        )

    def of_rounds(self, rounds: Array) -> "SeatRange":
        return SeatRange(*(array[rounds] for array in vars(self).values()))


@dataclass(frozen=True)
class BaselineChances:
    """The chances that one of the baselines would see from the seat on turn."""

    #: [suit, own count]: that the lowest raise is true.
    raises: Array
    #: [own count]: that the last call is true.
    last: Array


@dataclass(frozen=True)
class PublicBelief:
    """Every seat's range and the state of the calling, which all seats know alike.

    It holds a batch of rounds at one table, each with as many calls made and the same seat on turn.
    """

    precomputed: Precomputed
    turn: int
    calls: int
    ranges: tuple[SeatRange, ...]
    #: [suit]: the lowest quantity that may be called.
    floors: Array
    #: [seat, face]: how often the seat has called the face.
    face_calls: Array
    #: The last call, and how far above its floor it was. Before any call all are 0.
    suit: Array
    quantity: Array
    jump: Array
    #: 1 in seat order, and −1 while play is reversed.
    direction: int = 1

    @classmethod
    def start(cls, precomputed: Precomputed, calling: Calling, rounds: int = 1) -> "PublicBelief":
        kept = np.ones(len(precomputed.hands.all))
        if precomputed.rules.straight == "reshake":
            kept[[precomputed.rules.is_straight(hand) for hand in precomputed.hands.all]] = (
                _STRAIGHTS_KEPT
            )
        each = np.zeros(rounds, int)
        ranges = []
        for shaken in precomputed.shaken:
            hands = np.tile((shaken * kept).astype(np.float32), (1, len(KINDS), 1))
            range_ = SeatRange.normalised(
                precomputed, hands, np.ones((1, len(KINDS))), shaken[None]
            )
            ranges.append(range_.of_rounds(each))
        floors = np.array([floors_of(calling)])[each]
        face_calls = np.zeros((rounds, precomputed.players, 7), np.float32)
        return cls(
            precomputed, calling.turn, 0, tuple(ranges), floors, face_calls, each, each, each
        )

    def after(
        self, callings: Sequence[Calling], suits: Array, quantities: Array, likelihood: Array
    ) -> "PublicBelief":
        """After a call in each round, where ``likelihood`` is its likelihood by [kind, hand]."""
        precomputed, seat, range_ = self.precomputed, self.turn, self.ranges[self.turn]
        reader_hands = (
            range_.reader_hands * np.exp(precomputed.amounts)[precomputed.hands.counts][suits]
        )
        range_ = SeatRange.normalised(
            precomputed, range_.hands * likelihood, range_.evidence, reader_hands
        )
        face_calls = self.face_calls.copy()
        face_calls[self.rounds, seat, precomputed.faces[suits]] += 1
        return PublicBelief(
            precomputed,
            callings[0].turn,
            self.calls + 1,
            (*self.ranges[:seat], range_, *self.ranges[seat + 1 :]),
            np.array([floors_of(calling) for calling in callings]),
            face_calls,
            suits,
            quantities,
            np.maximum(quantities - self.floors[self.rounds, suits], 0),
            callings[0].direction,
        )

    def conditioned(self, seat: int, likelihood: Array) -> "PublicBelief":
        """After some other sign from a seat, with its likelihood by [hand]."""
        old = self.ranges[seat]
        range_ = SeatRange.normalised(
            self.precomputed, old.hands * likelihood, old.evidence, old.reader_hands
        )
        return replace(self, ranges=(*self.ranges[:seat], range_, *self.ranges[seat + 1 :]))

    def of_rounds(self, rounds: Array) -> "PublicBelief":
        """Only these rounds, which are in rising order."""
        if len(rounds) == len(self.floors):
            return self
        arrays = (self.floors, self.face_calls, self.suit, self.quantity, self.jump)
        ranges = tuple(range_.of_rounds(rounds) for range_ in self.ranges)
        floors, face_calls, suit, quantity, jump = (array[rounds] for array in arrays)
        return replace(
            self,
            ranges=ranges,
            floors=floors,
            face_calls=face_calls,
            suit=suit,
            quantity=quantity,
            jump=jump,
        )

    @cached_property
    def rounds(self) -> Array:
        return np.arange(len(self.floors))

    @cached_property
    def legal(self) -> Array:
        """[suit]: whether it may be called."""
        return self.floors < BARRED

    def reader_tails_without(self, seat: int) -> Array:
        """[suit, n]: the chance, to a ``reader`` in a seat, that the others give n or more."""
        others = (
            range_.reader_spectrum for other, range_ in enumerate(self.ranges) if other != seat
        )
        return self.precomputed.at_least(others)

    @cached_property
    def reader_tails(self) -> Array:
        return self.reader_tails_without(self.turn)

    @cached_property
    def reader_means(self) -> Array:
        """[suit]: the table's total, as a ``reader`` with no dice expects it."""
        means: Array = (
            np.add.reduce([range_.reader_counts for range_ in self.ranges])
            @ self.precomputed.amounts
        )
        return means

    @cached_property
    def by_odds(self) -> BaselineChances:
        return self._baseline_chances(self.precomputed.odds[self.turn], np.zeros_like(self.suit))

    @cached_property
    def by_reader(self) -> BaselineChances:
        return self._baseline_chances(self.reader_tails, self.rounds)

    def _baseline_chances(self, tails: Array, rounds: Array) -> BaselineChances:
        own = self.precomputed.amounts
        return BaselineChances(
            tail_chance(tails, rounds[:, None, None], _ALL_SUITS, self.floors[:, :, None] - own),
            tail_chance(tails, rounds[:, None], self.suit[:, None], self.quantity[:, None] - own),
        )
