"""Bar styles that are kept out of all fitting and tuning of ``shark`` and the coach.

They were written before either was tuned. Change neither these nor the bot to suit the other.
"""

from collections import Counter
from random import Random

from shaizhong import Action, Call
from shaizhong.bots._base import BaseBot, calls_made, lowest_raises
from shaizhong.games import DaHuaView, Move
from shaizhong.odds import call_chance


def holds(view: DaHuaView, call: Call) -> int:
    return view.rules.count(view.dice or (), call)


def chance(view: DaHuaView, call: Call) -> float:
    return float(call_chance(call, view.dice or (), view.players, view.rules))


def over_par(view: DaHuaView, call: Call) -> float:
    """How far a call is above its own dice plus a third of the rest, or a sixth if zhai."""
    rest = 5 * (view.players - 1)
    return call.quantity - holds(view, call) - rest / (6 if call.zhai else 3)


class BarStyle(BaseBot):
    """Keeps to the kind of call that stands, while it can."""

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        last, raises = view.calling.last, lowest_raises(view)
        if not raises or (
            last and holds(view, last) < last.quantity and self.doubts(view, last, rng)
        ):
            return Action.OPEN
        usual = [call for call in raises if call.zhai == bool(last and last.zhai)]
        call = self.pick(view, usual or raises, rng)
        return call if call in view.legal_moves else raises[0]

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        return over_par(view, last) + rng.gauss(0, 0.5) > 1

    def pick(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call:
        return min(raises, key=lambda call: over_par(view, call) + rng.random() / 2)


class Timid(BarStyle):
    """Calls only what it holds, and opens only when it has nothing left to say."""

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        best = min(over_par(view, call) for call in lowest_raises(view))
        return best > 1 and over_par(view, last) + rng.random() > 1.5


class Hothead(BarStyle):
    """Opens the more readily the longer a round goes on, and at once after a jump."""

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        calls = [call for _, call in calls_made(view)]
        jumped = len(calls) > 1 and last.quantity > calls[-2].quantity + 1
        temper = 0.9 * len(calls) / view.players + jumped
        return over_par(view, last) + temper + rng.gauss(0, 0.6) > 1.2


class OneMore(BarStyle):
    """Says "one more" four times in five, whatever it holds."""

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        return rng.random() > 1 / (1 + 2.7 ** (-14 * (chance(view, last) - 0.3)))

    def pick(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call:
        last = view.calling.last
        if last and rng.random() < 0.8:
            return Call(last.quantity + 1, last.face, last.zhai)
        return super().pick(view, raises, rng)


class Trapper(BarStyle):
    """Starts on its weakest face, then opens whoever raises that face, and calls its own."""

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        bait = next((call.face for seat, call in calls_made(view) if seat == view.seat), None)
        return over_par(view, last) + 0.8 * (last.face == bait) + rng.gauss(0, 0.4) > 1.1

    def pick(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call:
        safe = [call for call in raises if over_par(view, call) < 1.5]
        if safe and all(seat != view.seat for seat, _ in view.history) and rng.random() < 0.75:
            return min(safe, key=lambda call: holds(view, call) + rng.random())
        return super().pick(view, raises, rng)


class ShowOff(BarStyle):
    """Goes straight to what it expects the table to hold, loves sixes, and often says zhai."""

    def pick(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call:
        raises = lowest_raises(view) if rng.random() < 0.4 else raises
        call = min(raises, key=lambda c: over_par(view, c) - 0.7 * (c.face == 6) + rng.random())
        room = int(rng.random() - over_par(view, call) - 0.5)
        return Call(call.quantity + max(room, 0), call.face, call.zhai)

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        bold = over_par(view, last) > 3 and rng.random() < 0.6
        return Action.OPEN if bold and Action.OPEN in view.legal_moves else None


class Listener(BarStyle):
    """Credits each player with two dice of the face that they have named most."""

    def _over(self, view: DaHuaView, call: Call) -> float:
        told = 0.0
        for other in set(range(view.players)) - {view.seat}:
            faces = Counter(said.face for seat, said in calls_made(view) if seat == other)
            if faces:
                told += 0.9 if faces.most_common(1)[0][0] == call.face else -0.2
        return over_par(view, call) - told

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        return self._over(view, last) + rng.gauss(0, 0.4) > 0.6

    def pick(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call:
        if rng.random() < 0.15:
            return rng.choice(raises[:3])
        return min(raises, key=lambda call: self._over(view, call) + rng.random() / 2)


class Tipsy(BarStyle):
    """Misreads a die now and then, and a quarter of the time says the first thing it thinks of."""

    def doubts(self, view: DaHuaView, last: Call, rng: Random) -> bool:
        return over_par(view, last) + rng.choice((-1, 0, 0, 1)) + rng.gauss(0, 0.7) > 1

    def pick(self, view: DaHuaView, raises: list[Call], rng: Random) -> Call:
        if rng.random() < 0.25:
            return rng.choice(raises)
        return max(raises, key=lambda call: holds(view, call) + rng.gauss(0, 0.7))


UNSEEN_STYLES = (Timid, Hothead, OneMore, Trapper, ShowOff, Listener, Tipsy)
