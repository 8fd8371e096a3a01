"""What a player is taken to weigh in choosing a move.

A turn is three choices: whether to open, which suit to raise, and how far to jump. Out of turn
there is a fourth, whether to cut in. An option's logit is a weighted sum of features, and depends
on a hand only through the count that it gives toward the option's suit. So the features are tables
[index, count, feature], and a position gives each option an index into each table.

One feature depends on the whole hand: people are slower to open when they have a good raise. The
tables hold its average for each count, and ``best_raises`` has it for each hand.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final, NamedTuple, TypeAlias

import numpy as np

from shaizhong.bots._engine.positions import (
    CREDIT,
    FACE_OF,
    IS_ZHAI,
    LEVELS,
    Positions,
    Ruleset,
    at_least,
    least,
    mean_and_spread,
    total_of,
)
from shaizhong.bots._hands import SUITS, Array, call_of

#: One seat, or an array of them that broadcasts against the positions.
Seats: TypeAlias = int | Array
Indexes: TypeAlias = tuple[Array, ...]

#: The column of the feature that depends on the whole hand.
BEST_RAISE: Final = 0
#: Believed chances are tabulated in thirds of a die.
_THIRDS: Final = 3
#: Out of turn, nobody is taken to open a call whose chance by their own dice is above this.
CUTS_IN_BELOW: Final = 0.4
#: By the credit for the others' calls: whether they named the face once, twice or more often.
_NAMED: Final = np.array([0, 0, 0, 0, 1, 1, 1, 2])
#: How sharply the best raise is picked from the others.
_PICKINESS: Final = 2.5
_SUITS: Final = np.arange(SUITS)
_LEVELS: Final = np.arange(LEVELS)


class Tables(NamedTuple):
    """The features of one of the four choices."""

    tables: tuple[Array, ...]
    #: Where its weights are among all of a player's.
    columns: slice

    def read(self, indexes: Indexes, counts: Array | None = None) -> Array:
        """[..., count, feature], or [..., feature] at the given counts."""
        pairs = zip(self.tables, indexes, strict=False)
        parts = [t.take(at, axis=0) if counts is None else t[at, counts] for t, at in pairs]
        return np.concatenate(parts, axis=-1)

    def weighted(self, weights: Array) -> list[Array]:
        """Each table as [index, count], summed with one player's weights."""
        start, sums = self.columns.start, []
        for table in self.tables:
            own, start = weights[start : start + table.shape[-1]], start + table.shape[-1]
            sums.append((table.reshape(-1, len(own)) @ own).reshape(table.shape[:2]))
        return sums


def _table(features: Mapping[str, Array | float]) -> Array:
    """[index, count, feature]. The features' names are only for the reader."""
    table: Array = np.stack(np.broadcast_arrays(*features.values()), dtype=np.float32, axis=-1)
    return table.reshape(-1, *table.shape[-2:])


def _tables(before: Tables | None, *tables: Array) -> Tables:
    start = before.columns.stop if before else 0
    return Tables(tables, slice(start, start + sum(table.shape[-1] for table in tables)))


@lru_cache(maxsize=8)
def _patterns(depth: int) -> tuple[Array, Array, Array]:
    """The features of opening, of a suit and of a jump that need no chances."""
    first_call, named, jumped, mine, held = np.indices((2, 3, 2, 2, depth), sparse=True)
    opening = {
        "open first call": first_call + 0 * held,
        "open named again": named >= 1,
        "open named often": named >= 2,
        "open a jump": jumped,
        "open own face": mine,
    }
    above, named, same, own, last_zhai, zhai, held = np.indices((4, *[2] * 5, depth), sparse=True)
    strength = np.minimum(held, 3) - 1.5
    suit = {
        "above lowest": above,
        "lowest quantity": above == 0,
        "named": named,
        "follow": same,
        "follow in kind": same & (last_zhai == zhai),
        "follow held": same * strength,
        "own face": own,
        "own face held": own * strength,
        "stay zhai": last_zhai & zhai,
    }
    starts, first, same, level, held = np.indices((2, 2, 2, LEVELS, depth), sparse=True)
    jump = {
        "jump": (level >= 1) + 0 * held,
        "jump far": level >= 2,
        "jump furthest": level >= 3,
        "jump first": (level >= 1) * first,
        "jump at the start": (level >= 1) * starts,
        "jump following": (level >= 1) * same,
    }
    return _table(opening), _table(suit), _table(jump)


class Features:
    """The tables for one size of table under one set of rules, and the indexes into them."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, rules, depth = ruleset, ruleset.rules, ruleset.hands.depth
        self._width = width = ruleset.barred + 1
        # Seats with as many dice share their rows.
        _, seats, self._size_of = np.unique(ruleset.sizes, return_index=True, return_inverse=True)
        cups = ruleset.counts_of(ruleset.priors)
        others = np.stack([total_of(np.delete(cups, seat, axis=0)) for seat in seats])
        mean, spread = (each[..., None, None] for each in mean_and_spread(others))
        tails, count = at_least(others, width + 1).round(12), np.arange(depth)

        # From here on, arrays are [size, suit, quantity, count]. For a believer the quantity is
        # in thirds, less the credit that it gives to the others' calls.
        needed = np.arange(width)[:, None] - count
        alone, spare = tails[..., needed.clip(0)], np.clip((mean - needed) / spread, -3, 3)
        trusting = np.arange(_THIRDS * width)[:, None] / _THIRDS - count
        whole, part = np.divmod(trusting.clip(0), 1)
        believed = (1 - part) * tails[..., whole.astype(int)] + part * tails[
            ..., 1 + whole.astype(int)
        ]
        believed_spare = np.clip((mean - trusting) / spread, -3, 3)
        short, believed_short = np.minimum(spare, 0), np.minimum(believed_spare, 0)
        fair = (cups[seats] @ count)[..., None, None]
        held, few = np.minimum(count - fair, 2.5), count < fair - 0.5
        is_wild = np.array([rules.is_wild(call_of(1, suit)) for suit in range(SUITS)])
        no_wilds = (~is_wild & (rules.wild == "until-zhai"))[:, None, None]
        rank = np.where(FACE_OF == 0, 6 * (rules.ones != "low"), FACE_OF)[:, None, None] / 5
        is_duel = float(ruleset.players == 2)
        first = jump = np.arange(2).reshape(2, 1, 1, 1, 1)

        self._appeal = np.exp(_PICKINESS * believed_spare, dtype=np.float32).reshape(-1, depth)
        typical = np.stack([self._typical_best_raises(seat) for seat in seats])

        opening = {
            "open best raise": typical,
            "open": 1.0,
            "open doubt": 3 * (0.5 - alone),
            "open spare": spare,
            "open impossible": alone == 0,
            "open certain": needed <= 0,
            "open held": held,
            "open no wilds": no_wilds,
            "open rank": rank - 0.6,
            "open duel": is_duel,
            "open duel spare": is_duel * spare,
        }
        believing = {"open believed doubt": 3 * (0.5 - believed), "open believed": believed_spare}
        suit = {
            "chance": 3 * alone,
            "spare": spare,
            "impossible": alone == 0,
            "certain": needed <= 0,
            "held": held,
            "few": few,
            "short": short,
            "few short": few * short,
            "few safe": few * np.maximum(spare, 0),
            "none": count == 0,
            "first held": first * held,
            "first few": first * few,
            "rank": rank,
            "ones": (FACE_OF == 0)[:, None, None],
            "no wilds": no_wilds,
        }
        believing_suit = {
            "believed chance": 3 * believed,
            "believed spare": believed_spare,
            "believed short": believed_short,
            "few believed short": few * believed_short,
        }
        jumping = {
            "jump chance": 3 * jump * (alone - 0.5),
            "jump too safe": jump * np.maximum(spare - 0.5, 0),
            "jump too far": jump * short,
            "jump held": jump * held,
            "jump from safety": (1 - jump) * np.maximum(spare - 0.5, 0),
            "jump from the floor": (1 - jump) * (ruleset.chances[..., None] > 0.95),
        }
        cutting_in = {"cut in": 1.0, "cut in short": -spare - 1.5}

        open_pattern, suit_pattern, jump_pattern = _patterns(depth)
        self.opens = _tables(None, _table(opening), _table(believing), open_pattern)
        self.suits = _tables(self.opens, _table(suit), _table(believing_suit), suit_pattern)
        self.jumps = _tables(self.suits, _table(jumping), jump_pattern)
        self.cuts_in = _tables(
            self.jumps, _table(cutting_in), _table({"cut in believed": -believed_spare - 1})
        )
        self.choices = (self.opens, self.suits, self.jumps, self.cuts_in)
        #: [index, count], by the first of ``open_indexes``: the call's chance by one's own dice.
        self.alone: Array = alone.reshape(-1, depth)
        #: The same by the second, for somebody who believes the calls.
        self.believed: Array = believed.reshape(-1, depth)
        self._half = len(self.alone)

    def _typical_best_raises(self, seat: int) -> Array:
        """[suit, quantity, count]: the mean of ``best_raises`` after that call alone."""
        ruleset, prior = self._ruleset, self._ruleset.priors[seat]
        suits = _SUITS.repeat(self._width)
        credit = CREDIT[1] * (FACE_OF[suits, None] == np.arange(6))
        best = self._best_raises(ruleset.floors_after[0].reshape(-1, SUITS), credit, seat)
        sums = ruleset.counts_of(best * prior)[np.arange(len(suits)), suits]
        means: Array = sums / (ruleset.counts_of(prior)[suits] + 1e-9)
        return means.reshape(SUITS, self._width, -1)

    def best_raises(self, at: Positions, seats: Seats) -> Array:
        """[position, hand]: about how many standard deviations its safest raise has to spare."""
        return self._best_raises(at.floors, at.credit - CREDIT.take(at.said[at.rows, seats]), seats)

    def _best_raises(self, floors: Array, credit: Array, seats: Seats) -> Array:
        start = (self._size_of[seats, None] * SUITS + _SUITS) * (_THIRDS * self._width)
        # Most people give the calls less credit than a believer does.
        believed = np.maximum(_THIRDS * floors - (2 * credit // 3).repeat(2, axis=1), 0)
        best: Array = self._ruleset.summed_for_hands(self._appeal.take(start + believed, axis=0))
        np.log(best, out=best)
        best /= _PICKINESS
        return best

    def open_indexes(self, at: Positions, seats: Seats) -> Indexes:
        """[position] into ``opens``. The first two also serve ``cuts_in``."""
        rows, face = at.rows, FACE_OF[at.suit]
        own = at.said[rows, seats, face]
        credit = at.credit[rows, face] - CREDIT[own]
        named = _NAMED.take(credit, mode="clip")
        pattern = 12 * (at.calls == 1) + 4 * named + 2 * at.jumped + (own > 0)
        start = (self._size_of[seats] * SUITS + at.suit) * self._width
        believed = _THIRDS * start + np.maximum(_THIRDS * at.quantity - credit, 0)
        return start + at.quantity, believed, pattern

    def suit_indexes(self, at: Positions, seats: Seats) -> Indexes:
        """[position, suit] into ``suits``, for the lowest raise of each."""
        own = at.said[at.rows, seats]
        credit = at.credit - CREDIT.take(own)
        start = (self._size_of[seats, None] * SUITS + _SUITS) * self._width
        first = self._half * (at.calls < self._ruleset.players)
        believed = np.maximum(_THIRDS * at.floors - credit.repeat(2, axis=1), 0)
        # Each kind of call has a ladder of its own.
        heights = (at.floors * self._ruleset.steps_per_die).reshape(-1, 6, 2)
        above = np.minimum(heights - least(heights)[:, None], 3)
        by_face = 16 * (credit > 0) + 4 * (own > 0)
        by_face[at.rows, FACE_OF[at.suit]] += 8 * (at.calls > 0)
        pattern = 32 * above.reshape(-1, SUITS) + by_face.repeat(2, axis=1) + IS_ZHAI
        pattern += 2 * IS_ZHAI[at.suit, None]
        return start + first[:, None] + at.floors, _THIRDS * start + believed, pattern

    def jump_indexes(self, at: Positions, seats: Seats, rows: Array, suits: Array) -> Indexes:
        """[row, level] into ``jumps``, once a suit has been chosen in each of these rows."""
        calls, start = at.calls[rows], (self._size_of[seats] * SUITS + suits) * self._width
        same = (FACE_OF[suits] == FACE_OF[at.suit[rows]]) & (calls > 0)
        pattern = 4 * (calls == 0) + 2 * (calls < self._ruleset.players) + same
        by_dice = start[:, None] + at.by_level(rows, suits) + self._half * (_LEVELS > 0)
        return by_dice, LEVELS * pattern[:, None] + _LEVELS


features_for: Final = lru_cache(maxsize=64)(Features)
