"""One player's model, and the chance that it gives each move with each hand."""

from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import SUITS, Array
from shaizhong.bots._players.features import OUT_OF_TURN_BELOW, Group, features_for
from shaizhong.bots._players.positions import LEVELS, Positions, Ruleset

#: Keeps every weight well inside what a float32 can hold and divide by.
_LOWEST_LOGIT: Final = -40.0
#: The logit of a move that cannot be made.
_ILLEGAL: Final = -1e4


class PlayerModel(NamedTuple):
    """How one player is expected to call and open, under any rules and at any table."""

    #: For the features of raises, then of opening on turn.
    weights: tuple[float, ...]
    #: For the features of opening out of turn.
    cut_in_weights: tuple[float, ...]
    #: The moves of theirs, made with dice that were shown, that it was learned from.
    moves_seen: int = 0


class Replies(NamedTuple):
    """A softmax over moves for each hand: a move's chance is its weight over the hand's total."""

    #: [position, suit, level]
    quantities: Array
    #: [position, suit, level, count]
    raises: Array
    #: [position, count toward the last call]
    opens: Array
    #: [position, hand]
    totals: Array


class Policy:
    """A model in one seat, with its weights folded into the features' tables."""

    def __init__(self, model: PlayerModel, ruleset: Ruleset, seat: int) -> None:
        self._features = features = features_for(ruleset, seat)
        self._ruleset = ruleset
        #: [level and count, count]: sums over levels, far quicker than ``sum`` along a short axis.
        self._over_levels = np.tile(np.eye(ruleset.hands.depth, dtype=np.float32), (LEVELS, 1))
        tables = _weighted(features.raises + features.opens, model.weights)
        self._raises, self._opens = tables[: len(features.raises)], tables[len(features.raises) :]
        by_quantity = self._raises[0].reshape(-1, ruleset.barred + 1, ruleset.hands.depth)
        by_quantity[:, ruleset.barred] = _ILLEGAL
        self._cuts_in = _weighted(features.cuts_in, model.cut_in_weights)

    def replies(self, at: Positions) -> Replies:
        ruleset, rows = self._ruleset, at.rows
        quantities = ruleset.quantities(at.floors)
        raises = _summed(self._raises, self._features.raise_indexes(at, quantities))
        is_legal = raises > _ILLEGAL / 2
        opens = _summed(self._opens, self._features.open_indexes(at))
        if not at.calls:
            opens[:] = _ILLEGAL
        highest = np.maximum(raises.reshape(len(rows), -1).max(axis=1), opens.max(axis=1))
        raises -= highest[:, None, None, None]
        raises = np.exp(np.maximum(raises, _LOWEST_LOGIT, out=raises), out=raises)
        raises *= is_legal
        opens = np.exp(np.maximum(opens - highest[:, None], _LOWEST_LOGIT)) * bool(at.calls)
        by_suit = (raises.reshape(-1, len(self._over_levels)) @ self._over_levels).reshape(
            len(rows), SUITS, -1
        )
        by_suit[rows, at.suit] += opens
        totals = by_suit.reshape(len(rows), -1) @ ruleset.hands.gives.T
        return Replies(quantities, raises, opens, totals)

    def cuts_in(self, at: Positions) -> Array:
        """[position, count]: the chance that it opens the last call out of turn."""
        logits = _summed(self._cuts_in, self._features.open_indexes(at)[:2])
        is_doubtful = self._features.alone[at.suit, at.quantity] < OUT_OF_TURN_BELOW
        chances: Array = is_doubtful / (1 + np.exp(np.minimum(-logits, -_LOWEST_LOGIT)))
        return chances.astype(np.float32)


@lru_cache(maxsize=64)
def policy_for(model: PlayerModel, ruleset: Ruleset, seat: int) -> Policy:
    return Policy(model, ruleset, seat)


def _weighted(groups: tuple[Group, ...], weights: tuple[float, ...]) -> list[Array]:
    ends = np.cumsum([len(group.names) for group in groups])
    parts = np.split(np.array(weights, np.float32), ends[:-1])
    return [
        (group.table.reshape(-1, len(part)) @ part).reshape(group.table.shape[:2])
        for group, part in zip(groups, parts, strict=True)
    ]


def _summed(tables: list[Array], indexes: tuple[Array, ...]) -> Array:
    total, *rest = (table.take(at, axis=0) for table, at in zip(tables, indexes, strict=True))
    for part in rest:
        total += part
    return total
