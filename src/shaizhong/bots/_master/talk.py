"""What the calls of a round have told everybody."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._master.table import BARRED, Table, floors_of, reaching
from shaizhong.games import Calling

#: The kinds of player. Two follow the yardsticks' rules, and the others have learned habits.
KINDS: Final = ("odds", "reader", "master", "plain", "tricky")

# Straights are usually shaken again where that is allowed.
_STRAIGHTS_KEPT: Final = 0.1
_ALL_SUITS: Final = np.arange(SUITS)[:, None]


@dataclass(frozen=True)
class Cup:
    """One seat's cup, as its calls show it."""

    #: [kind, hand]: each hand's chance, if the seat is of that kind.
    hands: Array
    #: [kind, suit, count]: the same, by what the hands give.
    counts: Array
    #: [kind]: how likely each kind was to make these calls, up to a common factor.
    evidence: Array
    #: [hand], [suit, count] and its spectrum, as ``reader`` believes them.
    read_hands: Array
    read_counts: Array
    read_spectrum: Array

    @classmethod
    def weighed(cls, table: Table, hands: Array, evidence: Array, read_hands: Array) -> "Cup":
        """A cup from weights that need not add up to 1."""
        totals = hands.sum(axis=2)
        hands, evidence = hands / totals[:, :, None], evidence * totals
        evidence = np.maximum(evidence / evidence.max(axis=1, keepdims=True), 1e-9)
        counts = hands.reshape(-1, hands.shape[2]) @ table.hands.gives
        read_hands = read_hands / read_hands.sum(axis=1, keepdims=True)
        read_counts = (read_hands @ table.hands.gives).reshape(len(hands), SUITS, -1)
        counts = counts.reshape(*totals.shape, SUITS, -1)
        return cls(hands, counts, evidence, read_hands, read_counts, table.spectrum(read_counts))

    def of_rounds(self, rounds: Array) -> "Cup":
        return Cup(*(array[rounds] for array in vars(self).values()))


@dataclass(frozen=True)
class Prospects:
    """The chances that one of the yardsticks would see from the seat on turn."""

    #: [suit, own count]: that the lowest raise is true.
    raises: Array
    #: [own count]: that the last call is true.
    last: Array


@dataclass(frozen=True)
class Talk:
    """A batch of rounds at one table, each with as many calls made and the same seat on turn."""

    table: Table
    turn: int
    calls: int
    cups: tuple[Cup, ...]
    #: [suit]: the lowest quantity that may be called.
    floors: Array
    #: [seat, face]: how often the seat has called the face.
    said: Array
    #: The last call, and how far above its floor it was. Before any call all are 0.
    suit: Array
    quantity: Array
    jump: Array

    @classmethod
    def start(cls, table: Table, calling: Calling, rounds: int = 1) -> "Talk":
        kept = np.ones(len(table.hands.all))
        if table.rules.straight == "reshake":
            kept[[table.rules.is_straight(hand) for hand in table.hands.all]] = _STRAIGHTS_KEPT
        each = np.zeros(rounds, int)
        cups = []
        for shaken in table.shaken:
            hands = np.tile((shaken * kept).astype(np.float32), (1, len(KINDS), 1))
            cup = Cup.weighed(table, hands, np.ones((1, len(KINDS))), shaken[None])
            cups.append(cup.of_rounds(each))
        floors = np.array([floors_of(calling)])[each]
        said = np.zeros((rounds, table.players, 7), np.float32)
        return cls(table, calling.turn, 0, tuple(cups), floors, said, each, each, each)

    def after(
        self, callings: Sequence[Calling], suits: Array, quantities: Array, by: Array
    ) -> "Talk":
        """After a call in each round, where ``by`` is its likelihood by [kind, hand]."""
        table, seat, cup = self.table, self.turn, self.cups[self.turn]
        read_hands = cup.read_hands * np.exp(table.amounts)[table.hands.counts][suits]
        cup = Cup.weighed(table, cup.hands * by, cup.evidence, read_hands)
        said = self.said.copy()
        said[self.rounds, seat, table.faces[suits]] += 1
        return Talk(
            table,
            (seat + 1) % table.players,
            self.calls + 1,
            (*self.cups[:seat], cup, *self.cups[seat + 1 :]),
            np.array([floors_of(calling) for calling in callings]),
            said,
            suits,
            quantities,
            np.maximum(quantities - self.floors[self.rounds, suits], 0),
        )

    def knowing(self, seat: int, likelihood: Array) -> "Talk":
        """After some other sign from a seat, with its likelihood by [hand]."""
        old = self.cups[seat]
        cup = Cup.weighed(self.table, old.hands * likelihood, old.evidence, old.read_hands)
        return replace(self, cups=(*self.cups[:seat], cup, *self.cups[seat + 1 :]))

    def of_rounds(self, rounds: Array) -> "Talk":
        """Only these rounds, which are in rising order."""
        if len(rounds) == len(self.floors):
            return self
        arrays = (self.floors, self.said, self.suit, self.quantity, self.jump)
        cups = tuple(cup.of_rounds(rounds) for cup in self.cups)
        return Talk(self.table, self.turn, self.calls, cups, *(array[rounds] for array in arrays))

    @cached_property
    def rounds(self) -> Array:
        return np.arange(len(self.floors))

    @cached_property
    def legal(self) -> Array:
        """[suit]: whether it may be called."""
        return self.floors < BARRED

    def read_without(self, seat: int) -> Array:
        """[suit, n]: the chance, to a ``reader`` in a seat, that the others give n or more."""
        others = (cup.read_spectrum for other, cup in enumerate(self.cups) if other != seat)
        return self.table.at_least(others)

    @cached_property
    def read_tails(self) -> Array:
        return self.read_without(self.turn)

    @cached_property
    def read_means(self) -> Array:
        """[suit]: the table's total, as a ``reader`` with no dice expects it."""
        means: Array = np.add.reduce([cup.read_counts for cup in self.cups]) @ self.table.amounts
        return means

    @cached_property
    def by_odds(self) -> Prospects:
        return self._prospects(self.table.odds[self.turn], np.zeros_like(self.suit))

    @cached_property
    def by_reader(self) -> Prospects:
        return self._prospects(self.read_tails, self.rounds)

    def _prospects(self, tails: Array, rounds: Array) -> Prospects:
        own = self.table.amounts
        return Prospects(
            reaching(tails, rounds[:, None, None], _ALL_SUITS, self.floors[:, :, None] - own),
            reaching(tails, rounds[:, None], self.suit[:, None], self.quantity[:, None] - own),
        )
