"""Rule-of-thumb players drawn at random, to whom the population of strangers is fitted."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from benchmarks.bots_styles import Chances, held
from shaizhong import Action, Call
from shaizhong.bots._base import BaseBot, calls_made, lowest_raises
from shaizhong.games import DaHuaView, Move


def one_more(call: Call) -> Call:
    return Call(call.quantity + 1, call.face, call.zhai)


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
    #: Whatever the rules allow, it makes no call that is surer than this.
    surest: float = 1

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
            surest=1 - trait(0.6, 0.01, 0.1),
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
        while chance(higher := one_more(call)) > self.surest and higher in view.legal_moves:
            call = higher
        if rng.random() < self.jumps:
            while (higher := one_more(call)) in view.legal_moves:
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
        unseen = sum(view.rules.dice_per_seat(view.players)) - len(view.dice)
        named = {(seat, call.face) for seat, call in calls_made(view) if seat != view.seat}

        def chance(call: Call) -> float:
            share = (1 + (view.rules.is_wild(call) and call.face != 1)) / 6
            told = self.trust * sum(face == call.face for _, face in named)
            spare = held(view, call) + unseen * share + told - call.quantity
            return min(max(0.62 + 0.7 * spare / unseen**0.5, 0), 1)

        return chance


@dataclass(frozen=True)
class Reckoner(BaseBot):
    """Guesses each face's count in dice, and goes by a call's room: its guess less the quantity."""

    #: The dice that it adds for each player who has named a face, and for naming it again.
    credit: float
    credit_again: float
    #: It rounds its guesses to whole dice.
    rounds: bool
    noise: float
    #: It opens if the call's room, plus this part of its best raise's, is below this.
    heeds_raise: float
    opens_below: float
    follows: float
    #: How much more its own dice count in picking a face.
    likes_own: float
    zhai: float
    #: How often it lies with its first call and with later ones, and the least room for a lie.
    first_lies: float
    lies: float
    dares: float
    lies_with_weakest: bool
    #: How often it jumps, and the room that it then leaves. If None, it jumps by one.
    jumps: float
    leaves: float | None
    cuts_in_below: float

    @classmethod
    def drawn(cls, rng: Random) -> "Reckoner":
        def trait(often: float, low: float, high: float) -> float:
            return rng.uniform(low, high) * (rng.random() < often)

        lies, heeds_raise = trait(0.9, 0.15, 0.8) ** 2, trait(0.6, 0.2, 1)
        return cls(
            credit=trait(0.9, 0.1, 1.2),
            credit_again=trait(0.4, 0.2, 1),
            rounds=rng.random() < 0.4,
            noise=rng.uniform(0.1, 0.7),
            heeds_raise=heeds_raise,
            opens_below=rng.gauss(-0.55, 0.45) - 0.5 * heeds_raise,
            follows=trait(0.6, 0, 1),
            likes_own=trait(0.3, 0, 1),
            zhai=trait(0.7, 0.1, 0.8) ** 2,
            first_lies=max(lies, trait(0.3, 0.1, 0.6)),
            lies=lies,
            dares=rng.uniform(-1.2, 0.2),
            lies_with_weakest=rng.random() < 0.4,
            jumps=trait(0.8, 0.15, 0.75) ** 2,
            leaves=rng.uniform(-0.3, 1.2) if rng.random() < 0.6 else None,
            cuts_in_below=-rng.uniform(1.8, 3.5) if rng.random() < 0.5 else -99,
        )

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        last, raises, room = view.calling.last, lowest_raises(view), self._rooms(view)
        if not raises:
            return Action.OPEN
        if not (last and last.zhai) and rng.random() >= self.zhai:
            raises = [call for call in raises if not call.zhai] or raises

        def liking(call: Call) -> float:
            leaning = self.follows * (last is not None and call.face == last.face)
            own = self.likes_own * held(view, call)
            return room(call) + leaning + own + rng.gauss(0, self.noise)

        call = max(raises, key=liking)
        if last and held(view, last) < last.quantity:
            margin = room(last) + self.heeds_raise * room(call) + rng.gauss(0, self.noise)
            if margin < self.opens_below:
                return Action.OPEN
        has_called = any(seat == view.seat for seat, _ in view.history)
        lies = [each for each in raises if room(each) >= self.dares]
        if lies and rng.random() < (self.lies if has_called else self.first_lies):
            weak = self.lies_with_weakest
            call = min(lies, key=lambda lie: weak * held(view, lie) + 1.5 * rng.random())
        # Where the rules let the calls start very low, it still starts near its guess.
        more = int(room(call) - 1 - view.players / 2) * (view.rules.opening == "any")
        if rng.random() < self.jumps:
            more = max(more, 1 if self.leaves is None else int(room(call) - self.leaves))
        higher = Call(call.quantity + max(more, 0), call.face, call.zhai)
        return higher if higher in view.legal_moves else call

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        is_absurd = self._rooms(view)(last) + rng.gauss(0, self.noise) < self.cuts_in_below
        return Action.OPEN if is_absurd and Action.OPEN in view.legal_moves else None

    def _rooms(self, view: DaHuaView):
        unseen, told = sum(view.rules.dice_per_seat(view.players)) - len(view.dice), [0.0] * 7
        named = Counter((seat, call.face) for seat, call in calls_made(view) if seat != view.seat)
        for (_, face), times in named.items():
            told[face] += self.credit * (1 + self.credit_again * min(times - 1, 2))

        def room(call: Call) -> float:
            share = (1 + (view.rules.is_wild(call) and call.face != 1)) / view.rules.sides
            guess = held(view, call) + unseen * share + told[call.face]
            return (round(guess) if self.rounds else guess) - call.quantity

        return room
