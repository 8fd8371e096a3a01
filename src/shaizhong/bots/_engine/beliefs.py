"""What one seat believes of the others, and what they will do about a call at once.

Bayes' rule over each other seat's kind and hand, with the players' models as the likelihood. The
cups stay independent, so the beliefs are exact.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np

from shaizhong.bots._engine.observations import level_of
from shaizhong.bots._engine.policy import EveryKind, PlayerModel
from shaizhong.bots._engine.positions import Positions, at_least, ruleset_for, total_of, within_one
from shaizhong.bots._hands import SUITS, Array, suit_of
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHuaView

#: Any player may make any call, so no hand is ever ruled out.
_LEAST_LIKELIHOOD: Final = 2e-4
#: What a pi, or a call with no known history, multiplies a hand's odds by for each die, as a log.
_PI_EVIDENCE: Final = 1.2
_SPOKEN_EVIDENCE: Final = 0.6


class Beliefs:
    """Of one seat in one position. In arrays by seat, its own row means nothing."""

    def __init__(self, view: DaHuaView, models: Sequence[PlayerModel]) -> None:
        assert view.seat is not None
        self._view, self._seat, self._models = view, view.seat, models
        self._ruleset = ruleset = ruleset_for(view.rules, view.players)
        self._others = [seat for seat in range(view.players) if seat != view.seat]
        self._kinds = EveryKind(models, ruleset)
        calls = [(seat, move) for seat, move in view.history if isinstance(move, Call)]
        along = Positions.along(ruleset, calls)
        self._at = along.take(along.rows[-1:])
        #: [suit]: the lowest legal quantity.
        self.floors: Array = self._at.floors[0]
        beliefs = self._given_calls(along, [seat for seat, _ in calls])
        #: [seat, kind]: the chance of each, given the calls so far.
        self.shares: Array = beliefs.sum(axis=2)
        self._beliefs_by_kind, self._hands = beliefs, beliefs.sum(axis=1)
        self._by_kind = ruleset.counts_of(beliefs).swapaxes(0, 1)
        #: [seat, suit, count]
        self.counts: Array = self._by_kind.sum(axis=0)
        self._tails = at_least(total_of(self.counts[self._others]), ruleset.barred + 1)
        self._tails[:, 0] = 1
        self.hold(view.dice or ())

    def hold(self, hand: Dice) -> None:
        """Gives the seat these dice. What it believes of the other cups does not depend on them."""
        ruleset = self._ruleset
        #: [suit]: what the seat's own hand gives.
        self._own: Array = ruleset.hands.counts[:, ruleset.hands.index(hand)]
        needed = np.arange(ruleset.barred + 1) - self._own[:, None]
        #: [suit, quantity]: the chance that the call is true.
        self.chances: Array = self._tails[np.arange(SUITS)[:, None], np.maximum(needed, 0)]

    def _given_calls(self, along: Positions, callers: list[int]) -> Array:
        """[seat, kind, hand]"""
        view, ruleset, counts = self._view, self._ruleset, self._ruleset.hands.counts
        beliefs: Array = self._kinds.shares[..., None] * ruleset.priors[:, None]
        rows = [row for row, seat in enumerate(callers) if seat != self._seat]
        evidence: list[tuple[int, Array]] = []
        if view.calling.spoken:
            suits = along.suit[1:]
            evidence += [(callers[r], np.exp(_SPOKEN_EVIDENCE * counts[suits[r]])) for r in rows]
        elif rows:
            seats = [callers[row] for row in rows]
            evidence += zip(seats, self._likelihoods(along, rows, seats), strict=True)
        for seat, move in view.history:
            if move is Action.PI:
                sign = 1 if seat == view.calling.caller else -1
                evidence.append((seat, np.exp(sign * _PI_EVIDENCE * counts[along.suit[-1]])))
        for seat, likelihood in evidence:
            beliefs[seat] *= likelihood
            beliefs[seat] /= beliefs[seat].sum()
        return beliefs

    def _likelihoods(self, along: Positions, calls: list[int], callers: list[int]) -> Array:
        """[call, kind, hand]: the chance that each of these calls was made."""
        ruleset, kinds, rows, seats = self._ruleset, self._kinds, *np.array([calls, callers])
        at, suits = along.take(rows), along.suit[rows + 1]
        weights = kinds.suits(at, seats)
        jumps = kinds.jumps(along, seats, rows, suits)[:, at.rows, level_of(along, rows)]
        made = ruleset.for_hands(weights[:, at.rows, suits] * jumps, suits)
        made *= kinds.stays(at, seats)
        made /= ruleset.summed_for_hands(weights)
        # A call beyond the furthest jump is like none that the model knows, so it tells less.
        beyond = along.quantity[rows + 1] - ruleset.quantities[suits, at.floors[at.rows, suits], -1]
        if beyond.max() > 0:
            made **= 2 / (2 + np.maximum(beyond, 0)[:, None])
        made += _LEAST_LIKELIHOOD
        return made.swapaxes(0, 1)

    def chance(self, call: Call) -> float:
        return float(self.chances[suit_of(call), call.quantity])

    def _opened(self, at: Positions, caller: int, direction: int) -> tuple[Array, Array]:
        """In each position, the chance that the last call is opened, and opened and false."""
        ruleset, answerer = self._ruleset, (caller + direction) % self._ruleset.players
        passes = self._by_kind.take(at.suit, axis=2)
        bystanders = [seat for seat in self._others if seat not in (caller, answerer)]
        if bystanders and ruleset.rules.open == "anyone":
            passes[:, bystanders] *= 1 - self._kinds.cuts_in(at, np.array(bystanders)[:, None])
        passes = passes.sum(axis=0)
        staying = np.einsum(
            "kch,kh->ch", self._kinds.stays(at, answerer), self._beliefs_by_kind[answerer]
        )
        passes[answerer] = ruleset.counts_of(staying)[at.rows, at.suit]
        return self._opened_and_caught(at, passes)

    def _opened_and_caught(self, at: Positions, passes: Array) -> tuple[Array, Array]:
        """From [seat, call, count]: the chance that it holds so many, and does not open."""
        unopened = total_of(passes[self._others])
        is_false = np.arange(unopened.shape[1]) < (at.quantity - self._own[at.suit])[:, None]
        caught = 1 - self.chances[at.suit, at.quantity] - (unopened * is_false).sum(axis=1)
        return within_one(1 - unopened.sum(axis=1)), within_one(caught)
