"""Fixed styles of play, for ``benchmarks/bots.py``.

Each plugs into the arena: ``shaizhong arena master benchmarks/bots_styles.py:Parrot odds``.
"""

from functools import reduce
from random import Random

import numpy as np

from shaizhong import Action, Call
from shaizhong.bots._base import BaseBot, calls_made, lowest_raises
from shaizhong.bots._hands import SUITS, hands_for, suit_of
from shaizhong.games import DaHuaView, Move


class Chances:
    """Each call's chance, when every call by another seat weighs its hands by e^(trust × dice)."""

    def __init__(self, view: DaHuaView, trust: float, *, first_calls_only: bool = False) -> None:
        self._view, hands, self._cups = view, hands_for(view.rules), []
        for seat, size in enumerate(view.rules.dice_per_seat(view.players)):
            if seat != view.seat:
                suits = [suit_of(call) for by, call in calls_made(view) if by == seat]
                given = hands.counts[suits[:1] if first_calls_only else suits].sum(axis=0)
                weights = hands.shaken[size] * np.exp(trust * (given - given.max()))
                self._cups.append((weights / weights.sum() @ hands.gives).reshape(SUITS, -1))
        self._totals: dict[int, list[float]] = {}

    def __call__(self, call: Call) -> float:
        if (suit := suit_of(call)) not in self._totals:
            self._totals[suit] = reduce(np.convolve, [cup[suit] for cup in self._cups]).tolist()
        return sum(self._totals[suit][max(call.quantity - held(self._view, call), 0) :])


def held(view: DaHuaView, call: Call) -> int:
    return view.rules.count(view.dice or (), call)


class Style(BaseBot):
    """Makes the call that ``pick`` chooses, unless opening is likelier to win than any raise."""

    trust = 0.0
    first_calls_only = False

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        last, raises = view.calling.last, lowest_raises(view)
        chance = Chances(view, self.trust, first_calls_only=self.first_calls_only)
        if not raises or (last and 1 - chance(last) > max(map(chance, raises))):
            return Action.OPEN
        return self.pick(view, raises, chance, rng)

    def pick(self, view: DaHuaView, raises: list[Call], chance: Chances, rng: Random) -> Call:
        return max(raises, key=chance)


class Parrot(Style):
    """Says "one more" whenever that is not plainly false."""

    def pick(self, view: DaHuaView, raises: list[Call], chance: Chances, rng: Random) -> Call:
        last = view.calling.last
        one_more = last and Call(last.quantity + 1, last.face, last.zhai)
        return (
            one_more if one_more in raises and chance(one_more) > 0.25 else max(raises, key=chance)
        )


class Liar(Style):
    """Calls the face that it holds least of, while that call is likelier true than not."""

    trust = 0.5

    def pick(self, view: DaHuaView, raises: list[Call], chance: Chances, rng: Random) -> Call:
        safe = [call for call in raises if chance(call) > 0.5]
        if not safe:
            return max(raises, key=chance)
        return min(safe, key=lambda call: held(view, call) + call.zhai + rng.random())


class Squeezer(Style):
    """Makes the highest call of any face that is safe enough, to leave the next seat no room."""

    trust = 0.7

    def pick(self, view: DaHuaView, raises: list[Call], chance: Chances, rng: Random) -> Call:
        safe = [call for call in view.calling.legal_calls if chance(call) > 0.65]
        return safe[-1] if safe else max(raises, key=chance)


class Zealot(Style):
    """Believes each seat's first call twice as much as ``reader`` does, and ignores the rest."""

    trust = 2.0
    first_calls_only = True


class Cynic(Style):
    """Takes every call as a sign that its caller lacks the face."""

    trust = -0.3


class Sniper(Style):
    """Half believes the calls, picks any of its good raises, and opens out of turn."""

    trust = 0.5

    def pick(self, view: DaHuaView, raises: list[Call], chance: Chances, rng: Random) -> Call:
        best = max(map(chance, raises))
        return rng.choice([call for call in raises if chance(call) >= best - 0.15])

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        doubted = Chances(view, self.trust)(last) < 0.15
        return Action.OPEN if doubted and Action.OPEN in view.legal_moves else None
