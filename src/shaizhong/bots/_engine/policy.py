"""The model of a player, and the chance that it gives each move with each hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Final

import numpy as np

from shaizhong.bots._engine.features import (
    BEST_RAISE,
    CUTS_IN_BELOW,
    Indexes,
    Seats,
    Tables,
    features_for,
)
from shaizhong.bots._engine.positions import Positions, Ruleset, least
from shaizhong.bots._hands import Array

#: Keeps every weight well inside what a float32 can hold and divide by.
_LOWEST_LOGIT: Final = -30.0
#: Whatever somebody has been seen to let pass, they mostly open a call that is this unlikely.
_HOPELESS: Final = 0.01
_LOGIT_IF_HOPELESS: Final = 2.5


@dataclass(frozen=True, eq=False)
class PlayerModel:
    """The kinds of player that somebody may be, under any rules and at any table.

    A stranger may be any of a population. The kinds draw together as their moves are seen.
    """

    #: [kind, feature], and [kind]: the chance of each.
    weights: Array
    shares: Array
    #: [feature]: the one kind that stands for them all, for moves that are further off.
    usual: Array
    #: The moves of theirs, made with dice that were shown, that it was learned from.
    moves_seen: int = 0

    @classmethod
    def of_one_kind(cls, weights: Array) -> "PlayerModel":
        return cls(weights[None], np.ones(1, np.float32), weights)

    @cached_property
    def kinds(self) -> list["PlayerModel"]:
        return [self.of_one_kind(weights) for weights in self.weights]


class Policy:
    """The chances of the four choices. A subclass sums the features in its own way, and may put an
    axis of kinds first.
    """

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, self._features = ruleset, features_for(ruleset)

    def _logits(self, choice: Tables, indexes: Indexes, seats: Seats) -> Array:
        raise NotImplementedError

    def _best_raise_weight(self, seats: Seats) -> Array:
        raise NotImplementedError

    def opens(self, at: Positions, seats: Seats) -> Array:
        """[position, count toward the last call], for a hand that is otherwise typical."""
        return sigmoid(self._opening(at, seats, self._features.open_indexes(at, seats)))

    def stays(self, at: Positions, seats: Seats) -> Array:
        """[position, hand]: the chance that it does not open."""
        features, weight = self._features, self._best_raise_weight(seats)
        indexes = features.open_indexes(at, seats)
        typical = features.opens.tables[0][indexes[0], :, BEST_RAISE]
        odds = self._ruleset.for_hands(
            self._opening(at, seats, indexes) - weight * typical, at.suit
        )
        odds += weight * features.best_raises(at, seats)
        np.exp(np.minimum(odds, -_LOWEST_LOGIT, out=odds), out=odds)
        odds += 1
        return np.asarray(np.reciprocal(odds, out=odds))

    def _opening(self, at: Positions, seats: Seats, indexes: Indexes) -> Array:
        logits = self._logits(self._features.opens, indexes, seats)
        is_hopeless = self._features.believed.take(indexes[1], axis=0) < _HOPELESS
        np.maximum(logits, _LOGIT_IF_HOPELESS, out=logits, where=is_hopeless)
        logits[..., at.calls == 0, :] = 2 * _LOWEST_LOGIT
        logits[..., least(at.floors) > self._ruleset.most, :] = -2 * _LOWEST_LOGIT
        return logits

    def cuts_in(self, at: Positions, seats: Seats) -> Array:
        """[position, count toward the last call]"""
        indexes = self._features.open_indexes(at, seats)
        is_doubtful = self._features.alone[indexes[0]] < CUTS_IN_BELOW
        chances: Array = is_doubtful * sigmoid(self._logits(self._features.cuts_in, indexes, seats))
        return chances

    def suits(self, at: Positions, seats: Seats) -> Array:
        """[position, suit, count]. A suit's chance is its weight over the hand's total."""
        logits = self._logits(self._features.suits, self._features.suit_indexes(at, seats), seats)
        return _weights(logits, at.may_raise)

    def jumps(self, at: Positions, seats: Seats, rows: Array, suits: Array) -> Array:
        """[row, level, count], once a suit has been chosen in each of these rows."""
        indexes = self._features.jump_indexes(at, seats, rows, suits)
        is_legal = at.by_level(rows, suits) <= self._ruleset.most
        weights = _weights(self._logits(self._features.jumps, indexes, seats), is_legal)
        chances: Array = weights / np.einsum("...lc->...c", weights)[..., None, :]
        return chances


class EveryKind(Policy):
    """Of all the seats at once. Each result has a first axis of kinds."""

    def __init__(self, models: Sequence[PlayerModel], ruleset: Ruleset) -> None:
        super().__init__(ruleset)
        kinds = max(len(model.shares) for model in models)
        #: [seat, kind, feature] and [seat, kind]. A model with fewer kinds gives the rest no share.
        self._weights = np.zeros((len(models), kinds, len(models[0].usual)), np.float32)
        self.shares = np.zeros((len(models), kinds), np.float32)
        for seat, model in enumerate(models):
            self._weights[seat, : len(model.shares)] = model.weights
            self.shares[seat, : len(model.shares)] = model.shares

    def _logits(self, choice: Tables, indexes: Indexes, seats: Seats) -> Array:
        features, seats = choice.read(indexes), np.ravel(seats)
        by_seat = features.reshape(len(seats), -1, features.shape[-1]).swapaxes(1, 2)
        logits: Array = self._weights[seats, :, choice.columns] @ by_seat
        return logits.swapaxes(0, 1).reshape(-1, *features.shape[:-1])

    def _best_raise_weight(self, seats: Seats) -> Array:
        return np.asarray(self._weights[np.ravel(seats), :, BEST_RAISE].T[..., None])


class UsualKind(Policy):
    """Of one player's usual kind, with the weights folded into the tables. It is far quicker."""

    def __init__(self, model: PlayerModel, ruleset: Ruleset) -> None:
        super().__init__(ruleset)
        choices, self._weights = self._features.choices, model.usual
        self._tables = {each.columns.start: each.weighted(model.usual) for each in choices}

    def _logits(self, choice: Tables, indexes: Indexes, seats: Seats) -> Array:
        pairs = zip(self._tables[choice.columns.start], indexes, strict=False)
        total, *rest = (table.take(at, axis=0) for table, at in pairs)
        for part in rest:
            total += part
        return total

    def _best_raise_weight(self, seats: Seats) -> Array:
        return self._weights[BEST_RAISE, None]


usual_kind: Final = lru_cache(maxsize=128)(UsualKind)


def sigmoid(logits: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def _weights(logits: Array, is_legal: Array) -> Array:
    """From [..., option, count]. A choice with no legal option gets some weight, to divide by."""
    logits -= logits.reshape(*logits.shape[:-2], -1).max(axis=-1)[..., None, None]
    weights = np.exp(np.maximum(logits, _LOWEST_LOGIT, out=logits), out=logits)
    weights *= np.where(is_legal, np.float32(1), np.float32(1e-20))[..., None]
    return weights
