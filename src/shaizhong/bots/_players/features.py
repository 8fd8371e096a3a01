"""What a player is taken to weigh in choosing a move.

A move's logit is a weighted sum of features, and depends on a hand only through the count that it
gives toward the move's suit. Each group of features is therefore a table [..., count, feature] with
an index for each move. Learning reads one count's features; looking ahead sums the tables first.
"""

from collections.abc import Mapping
from copy import copy
from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import SUITS, Array, call_of
from shaizhong.bots._players.positions import FACE_OF, IS_ZHAI, LEVELS, Positions, Ruleset

#: Believed chances are tabulated in thirds of a die.
_THIRDS: Final = 3
#: The thirds that a believer adds to a face, for a seat that has called it 0, 1, 2 or more times.
_BELIEF_IN_CALLS: Final = np.array([0, 3, 6, 8])
#: Out of turn, nobody is taken to open a call whose chance by their own dice is above this.
OUT_OF_TURN_BELOW: Final = 0.5


class Group(NamedTuple):
    names: tuple[str, ...]
    #: [index, count, feature]
    table: Array


def _group(shape: tuple[int, ...], features: Mapping[str, Array | float]) -> Group:
    columns = [np.broadcast_to(column, shape) for column in features.values()]
    table = np.stack(columns, axis=-1).astype(np.float32)
    return Group(tuple(features), table.reshape(-1, shape[-1], len(columns)))


class Features:
    """The tables for one seat. ``raises``, ``opens`` and ``cuts_in`` each have a few groups."""

    def __init__(self, ruleset: Ruleset, seat: int) -> None:
        self.ruleset, self.seat = ruleset, seat
        rules, depth = ruleset.rules, ruleset.hands.depth
        cups = [ruleset.counts_of(prior) for prior in ruleset.priors]
        others = ruleset.total_of(cups[:seat] + cups[seat + 1 :]).astype(float)
        amounts, count = np.arange(others.shape[1]), np.arange(depth)
        mean = others @ amounts
        spread = np.sqrt(np.maximum(others @ amounts**2 - mean**2, 0.25))
        tails = others[:, ::-1].cumsum(axis=1)[:, ::-1]

        def chance(needed: Array) -> Array:
            return np.stack([np.interp(needed, amounts + 0.0, t, right=0) for t in tails])

        self._width = width = ruleset.barred + 1
        needed = np.arange(width)[:, None] - count
        #: [suit, quantity, count]: a call's chance by the seat's own dice alone.
        self.alone = alone = chance(needed)
        believed = chance(np.arange(_THIRDS * width)[:, None] / _THIRDS - count)
        spare = np.clip((mean[:, None, None] - needed) / spread[:, None, None], -3, 3)
        fair = (cups[seat] @ count)[:, None, None]
        held, few, none = np.minimum(count - fair, 2.5), count < fair - 0.5, count == 0
        rank = np.where(FACE_OF == 0, 6 * (rules.ones != "low"), FACE_OF)[:, None, None] / 5
        is_wild = np.array([rules.is_wild(call_of(1, suit)) for suit in range(SUITS)])
        is_ones = (FACE_OF == 0)[:, None, None]

        first, jump = (axis.astype(bool) for axis in np.ix_(*[range(2)] * 2))
        first, jump = first[..., None, None, None], jump[..., None, None, None]
        by_dice = {
            "chance": 3 * alone,
            "spare": spare,
            "short": np.minimum(spare, 0),
            "impossible": alone == 0,
            "certain": needed <= 0,
            "held": held,
            "few": few,
            "none": none,
            "first held": first * held,
            "first few": first * few,
            "rank": rank,
            "ones": is_ones,
            "no wilds": ~is_wild[:, None, None] & (rules.wild == "until-zhai"),
            "jump": jump,
            "jump first": jump & first,
            "jump chance": 3 * jump * (alone - 0.5),
            "jump safe": jump * np.maximum(spare - 0.5, 0),
            "jump held": jump * held,
        }
        level, above, same, own, last_zhai, zhai, n = np.indices(
            (LEVELS, 4, 2, 2, 2, 2, depth), sparse=True
        )
        by_pattern = {
            "jump far": level >= 2,
            "jump furthest": level >= 3,
            "above lowest": above,
            "lowest quantity": above == 0,
            "follow": same,
            "follow by one": same & (level == 0) & (last_zhai == zhai),
            "follow held": same * (np.minimum(n, 3) - 1.5),
            "own face": own,
            "own face held": own * (np.minimum(n, 3) - 1.5),
            "stay zhai": last_zhai & zhai,
        }
        self.raises = (
            _group((2, 2, *alone.shape), by_dice),
            _group(believed.shape, {"believed": 3 * believed}),
            _group((LEVELS, 4, 2, 2, 2, 2, depth), by_pattern),
        )
        against = {
            "open": 1.0,
            "open doubt": 3 * (1 - alone),
            "open spare": spare,
            "open short": np.minimum(spare, 0),
            "open impossible": alone == 0,
            "open certain": needed <= 0,
            "open held": held,
            "open no wilds": by_dice["no wilds"],
        }
        jumped, mine, early, _ = np.indices((2, 2, 2, depth), sparse=True)
        by_history = {"open jumps": jumped, "open own face": mine, "open first call": early}
        self.opens = (
            _group(alone.shape, against),
            _group(believed.shape, {"open believed doubt": 3 * (1 - believed)}),
            _group((2, 2, 2, depth), by_history),
        )
        cutting_in = {"cut in": 1.0, "cut in doubt": 6 * (0.2 - alone), "cut in short": -spare - 1}
        self.cuts_in = (
            _group(alone.shape, cutting_in),
            _group(believed.shape, {"cut in believed doubt": 6 * (0.2 - believed)}),
        )

    def raise_indexes(self, at: Positions, quantities: Array) -> tuple[Array, ...]:
        """[position, suit, level] into each of ``raises``."""
        suits, levels = np.arange(SUITS)[:, None], np.arange(LEVELS)
        first = at.calls < self.ruleset.players
        by_dice = ((2 * first + (levels > 0)) * SUITS + suits) * self._width + quantities
        believed = self._believed_index(suits, quantities, self._belief(at)[:, FACE_OF, None])
        same = (FACE_OF[at.suit, None] == FACE_OF) & (at.calls > 0)
        own = at.said[:, self.seat, FACE_OF] > 0
        last_zhai = IS_ZHAI[at.suit, None] & (at.calls > 0)
        pattern = 8 * same + 4 * own + 2 * last_zhai + IS_ZHAI
        # Each kind of call has a ladder of its own.
        heights = at.floors * self.ruleset.steps_per_die
        above = np.minimum(heights - np.tile(heights.reshape(-1, 6, 2).min(axis=1), 6), 3)
        return by_dice, believed, 64 * levels + (16 * above + pattern)[:, :, None]

    def open_indexes(self, at: Positions) -> tuple[Array, ...]:
        """[position] into each of ``opens``. The first two also serve ``cuts_in``."""
        rows, face = at.rows, FACE_OF[at.suit]
        believed = self._believed_index(at.suit, at.quantity, self._belief(at)[rows, face])
        history = 4 * at.jumped + 2 * (at.said[rows, self.seat, face] > 0) + (at.calls == 1)
        return at.suit * self._width + at.quantity, believed, history

    def _belief(self, at: Positions) -> Array:
        """[position, face]: the thirds of a die that the others' calls add."""
        each = _BELIEF_IN_CALLS.take(at.said.swapaxes(0, 1), mode="clip")
        added: Array = each.sum(axis=0) - each[self.seat]
        return added

    def _believed_index(self, suits: Array, quantities: Array, belief: Array) -> Array:
        index: Array = suits * _THIRDS * self._width + np.maximum(_THIRDS * quantities - belief, 0)
        return index


@lru_cache(maxsize=64)
def _features_for_size(ruleset: Ruleset, seat: int) -> Features:
    return Features(ruleset, seat)


def features_for(ruleset: Ruleset, seat: int) -> Features:
    """Seats with as many dice share their tables."""
    shared = _features_for_size(ruleset, ruleset.sizes.index(ruleset.sizes[seat]))
    if shared.seat == seat:
        return shared
    own = copy(shared)
    own.seat = seat
    return own


def names_in(groups: tuple[Group, ...]) -> tuple[str, ...]:
    return tuple(name for group in groups for name in group.names)
