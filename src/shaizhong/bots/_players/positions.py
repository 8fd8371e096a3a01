"""Public positions of one round as arrays, so that hundreds can be looked at together."""

from functools import lru_cache, reduce
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import SUITS, Array, hands_for, steps_per_die, suit_of
from shaizhong.games import Calling, DaHuaRules
from shaizhong.games._internal import lowest_after

#: The quantities at which a suit may be called: its lowest, and three sizes of jump.
LEVELS: Final = 4
#: The least quantity of each jump, in standard deviations from the table's expected total.
_JUMP_ANCHORS: Final = np.array([-99, -1.0, 0.0, 1.0])
#: Under re-shakes, about this share of straights are kept.
_STRAIGHTS_KEPT: Final = 0.15
FACE_OF: Final = np.arange(SUITS) // 2
IS_ZHAI: Final = np.arange(SUITS) % 2 == 1


class Ruleset:
    """What follows from the rules and the number of seats alone. Never changed."""

    def __init__(self, rules: DaHuaRules, players: int) -> None:
        self.rules, self.players, self.hands = rules, players, hands_for(rules)
        self.sizes = rules.dice_per_seat(players)
        self.steps_per_die = steps_per_die(rules)
        self.most = rules._most_quantity(players)
        #: Stands for the lowest quantity of a suit that cannot be called.
        self.barred = self.most + 1
        #: [suit, quantity, suit]: each suit's lowest quantity after that call alone.
        self.floors_after = np.full((SUITS, self.barred + 1, SUITS), self.barred)
        #: The same, but only as far as the call binds later ones of its own kind.
        self.binds = np.zeros_like(self.floors_after)
        first = Calling.start(players, rules)
        self.first_floors = np.full(SUITS, self.barred)
        for call in reversed(first.legal_calls):
            self.first_floors[suit_of(call)] = call.quantity
        for last, lowest in lowest_after(first).items():
            place, same_kind = (suit_of(last), last.quantity), last.zhai == IS_ZHAI
            for call in lowest:
                self.floors_after[place][suit_of(call)] = call.quantity
            self.binds[place] = self.floors_after[place] * same_kind

        shaken = {size: self._as_kept(chances) for size, chances in self.hands.shaken.items()}
        #: For each seat, [hand]: its chance before anybody speaks.
        self.priors = [shaken[size] for size in self.sizes]
        totals = self.total_of([self.counts_of(prior) for prior in self.priors])
        amounts = np.arange(totals.shape[-1])
        mean = totals @ amounts
        spread = np.sqrt(np.maximum(totals @ amounts**2 - mean**2, 0.25))
        anchors = np.rint(mean[:, None] + spread[:, None] * _JUMP_ANCHORS).astype(int)
        raised = np.arange(self.barred + 1)[:, None] + np.arange(LEVELS)
        #: [suit and floor, level]
        self._quantities = np.maximum(raised, anchors[:, None]).clip(0, self.barred)
        self._quantities = self._quantities.reshape(-1, LEVELS)

    def _as_kept(self, shaken: Array) -> Array:
        if self.rules.straight == "reshake":
            straights = np.array([self.rules.is_straight(hand) for hand in self.hands.all])
            shaken = shaken * np.where(straights, _STRAIGHTS_KEPT, 1)
        kept: Array = (shaken / shaken.sum()).astype(np.float32)
        return kept

    def counts_of(self, beliefs: Array) -> Array:
        """[..., suit, count] from [..., hand]."""
        counts: Array = (beliefs @ self.hands.gives).reshape(*beliefs.shape[:-1], SUITS, -1)
        return counts

    @staticmethod
    def total_of(cups: list[Array]) -> Array:
        """[..., total] from each cup's [..., count]."""
        return reduce(_convolved, cups)

    def quantities(self, floors: Array) -> Array:
        """[position, suit, level]. Those that cannot be called are ``barred``."""
        rows = floors + np.arange(SUITS) * (self.barred + 1)
        quantities: Array = self._quantities.take(rows, axis=0)
        return quantities


def _convolved(total: Array, cup: Array) -> Array:
    # NumPy is slow along a short last axis, so the counts go first.
    total, cup = total.T.copy(), cup.T.copy()
    wider = np.zeros((len(total) + len(cup) - 1, *total.shape[1:]), np.float32)
    for count, chance in enumerate(cup):
        wider[count : count + len(total)] += total * chance
    return wider.T


@lru_cache(maxsize=64)
def ruleset_for(rules: DaHuaRules, players: int) -> Ruleset:
    return Ruleset(rules, players)


class Positions(NamedTuple):
    """Positions that are the same number of calls into a round. Arrays have a row for each."""

    ruleset: Ruleset
    turn: int
    calls: int
    #: [suit]: the lowest legal quantity, and what earlier calls of the suit's own kind demand.
    floors: Array
    bound: Array
    #: The call to beat, and whether it was a jump. Before the first call they mean nothing.
    suit: Array
    quantity: Array
    jumped: Array
    #: [seat, face]: how often it has been called.
    said: Array
    #: 1 in seat order, and −1 while play is reversed.
    direction: int = 1

    @classmethod
    def start(cls, ruleset: Ruleset, starter: int) -> "Positions":
        floors, zero = ruleset.first_floors[None], np.zeros(1, int)
        said = np.zeros((1, ruleset.players, 6), np.int8)
        return cls(ruleset, starter, 0, floors, 0 * floors, zero, zero, zero > 0, said)

    @property
    def rows(self) -> Array:
        return np.arange(len(self.floors))

    @property
    def caller(self) -> int:
        return (self.turn - self.direction) % self.ruleset.players

    def turned(self) -> "Positions":
        """For a call that is declared a reverse."""
        return self._replace(direction=-self.direction)

    def after(self, rows: Array, suits: Array, quantities: Array) -> "Positions":
        """A position for each of these calls by the seat on turn, made in that row."""
        ruleset = self.ruleset
        bound = np.maximum(self.bound.take(rows, axis=0), ruleset.binds[suits, quantities])
        floors = np.maximum(bound, ruleset.floors_after[suits, quantities])
        said = self.said.take(rows, axis=0)
        said[np.arange(len(rows)), self.turn, FACE_OF[suits]] += said.max(initial=0) < 100
        jumped = quantities > self.floors[rows, suits]
        turn = (self.turn + self.direction) % ruleset.players
        return Positions(
            ruleset,
            turn,
            self.calls + 1,
            floors,
            bound,
            suits,
            quantities,
            jumped,
            said,
            self.direction,
        )
