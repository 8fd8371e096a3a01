"""Rule-of-thumb players drawn at random, to whom the prior over players is fitted."""

from dataclasses import dataclass
from random import Random

from benchmarks.bots_styles import Chances, held
from shaizhong import Action, Call
from shaizhong.bots._base import BaseBot, calls_made, lowest_raises
from shaizhong.games import DaHuaView, Move


@dataclass(frozen=True)
class Person(BaseBot):
    """With every trait at its default, it plays as ``odds`` does."""

    #: How far it believes calls: 1 is as ``reader`` does.
    trust: float = 0
    #: It counts dice in its head, where others know the chances.
    counts_dice: bool = False
    noise: float = 0
    #: It opens a call whose chance is below this. If None, it compares opening with raising.
    opens_below: float | None = None
    open_bias: float = 0
    #: How often it lies with its first call and with later ones, and stays on the last face.
    first_bluffs: float = 0
    bluffs: float = 0
    follows: float = 0
    #: It follows, or bluffs, only with a call that is at least this likely.
    dares: float = 0.2
    #: It calls the face that it holds most of, whatever the quantity.
    by_own_dice: bool = False
    sticks: float = 0
    zhai_aversion: float = 0
    #: How often it jumps, and the chance down to which it does. With 0, by one whatever it holds.
    jumps: float = 0
    jumps_to: float = 0.6
    cuts_in_below: float = 0
    slips: float = 0

    @classmethod
    def drawn(cls, rng: Random) -> "Person":
        def trait(often: float, low: float, high: float) -> float:
            return rng.uniform(low, high) * (rng.random() < often)

        bluffs = trait(0.6, 0.05, 0.7) ** 1.5
        return cls(
            trust=trait(0.6, -0.1, 1.3),
            counts_dice=rng.random() < 0.35,
            noise=trait(0.8, 0.01, 0.15),
            opens_below=rng.uniform(0.1, 0.6) if rng.random() < 0.6 else None,
            open_bias=trait(0.6, -0.25, 0.25),
            first_bluffs=max(bluffs, trait(0.25, 0.2, 0.95)),
            bluffs=bluffs,
            follows=trait(0.45, 0.1, 0.95),
            dares=trait(0.7, 0.05, 0.45),
            by_own_dice=rng.random() < 0.3,
            sticks=trait(0.2, 0.2, 0.9),
            zhai_aversion=trait(0.75, 0.05, 1),
            jumps=trait(0.5, 0.05, 0.9),
            jumps_to=trait(0.7, 0.35, 0.8),
            cuts_in_below=trait(0.25, 0.03, 0.3),
            slips=trait(0.3, 0, 0.1),
        )

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        last, raises = view.calling.last, lowest_raises(view)
        if not raises:
            return Action.OPEN
        chance = self._chances(view)
        in_zhai = last is not None and last.zhai

        def liking(call: Call) -> float:
            worth = chance(call)
            if self.by_own_dice:
                worth = 0.3 * worth + 0.25 * held(view, call)
            noise = rng.gauss(0, self.noise)
            return worth + noise - self.zhai_aversion * (call.zhai and not in_zhai)

        call = max(raises, key=liking)
        if last is not None:
            bar = (
                1 - chance(call) - self.open_bias if self.opens_below is None else self.opens_below
            )
            if chance(last) + rng.gauss(0, self.noise) < bar and held(view, last) < last.quantity:
                return Action.OPEN
        if rng.random() < self.slips:
            return rng.choice(raises)
        call = self._out_of_habit(view, [c for c in raises if chance(c) >= self.dares], rng) or call
        if rng.random() < self.jumps:
            while (higher := Call(call.quantity + 1, call.face, call.zhai)) in view.legal_moves:
                if not self.jumps_to:
                    return higher
                if chance(higher) < self.jumps_to:
                    break
                call = higher
        return call

    def _out_of_habit(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call | None:
        last = view.calling.last
        raises = [call for call in raises if call.zhai == (last is not None and last.zhai)]
        own = [call.face for seat, call in calls_made(view) if seat == view.seat]
        for face, often in ((last and last.face, self.follows), (own and own[-1], self.sticks)):
            if rng.random() < often and (same := [call for call in raises if call.face == face]):
                return same[0]
        if raises and rng.random() < (self.bluffs if own else self.first_bluffs):
            return min(raises, key=lambda call: held(view, call) + 1.5 * rng.random())
        return None

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        if not self.cuts_in_below or Action.OPEN not in view.legal_moves:
            return None
        return Action.OPEN if self._chances(view)(last) < self.cuts_in_below else None

    def _chances(self, view: DaHuaView):
        if not self.counts_dice:
            return Chances(view, self.trust)
        unseen = 5 * (view.players - 1)
        named = {(seat, call.face) for seat, call in calls_made(view) if seat != view.seat}

        def chance(call: Call) -> float:
            share = (1 + (view.rules.is_wild(call) and call.face != 1)) / 6
            told = self.trust * sum(face == call.face for _, face in named)
            spare = held(view, call) + unseen * share + told - call.quantity
            return min(max(0.62 + 0.7 * spare / unseen**0.5, 0), 1)

        return chance
