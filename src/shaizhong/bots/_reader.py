"""The ``reader`` bot. Other bots are measured against it, so its play must never change."""

from functools import lru_cache, reduce
from random import Random

import numpy as np

from shaizhong.bots._base import BaseBot, calls_made, lowest_raises
from shaizhong.bots._hands import SUITS, Array, hands_for, suit_of
from shaizhong.games import Action, Call, DaHuaRules, DaHuaView, Move

# Chances this close are equal ones, summed in different orders.
_TIE = 1e-12


class ReaderBot(BaseBot):
    """Believes every call a little, then moves as ``odds`` does.

    Each call weighs its caller's possible hands by e to the power of the dice they give toward it.
    """

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        raises, last = lowest_raises(view), view.calling.last
        if not raises:
            return Action.OPEN
        rules, calls = view.rules, calls_made(view)
        cups = [
            _read_cup(rules, size, tuple(sorted(suit_of(c) for by, c in calls if by == seat)))
            for seat, size in enumerate(rules.dice_per_seat(view.players))
            if seat != view.seat
        ]

        def chance(call: Call) -> float:
            needed = call.quantity - rules.count(view.dice or (), call)
            total = reduce(np.convolve, [cup[suit_of(call)] for cup in cups])
            return float(total[needed:].sum()) if needed > 0 else 1.0

        chances = [chance(call) for call in raises]
        best = max(chances)
        if last is not None and 1 - chance(last) > best + _TIE:
            return Action.OPEN
        return next(call for call, p in zip(raises, chances, strict=True) if p >= best - _TIE)


@lru_cache(maxsize=4096)
def _read_cup(rules: DaHuaRules, size: int, suits_called: tuple[int, ...]) -> Array:
    """[suit, count]: the chance that a cup gives that count, after its owner's calls."""
    hands = hands_for(rules)
    shaken = hands.shaken[size]
    given = hands.counts[list(suits_called)].sum(axis=0) * (shaken > 0)
    weights = shaken * np.exp(given - given.max())
    cup: Array = (weights / weights.sum()) @ hands.gives
    return cup.reshape(SUITS, -1)
