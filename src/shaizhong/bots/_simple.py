"""The bots that follow a rule of thumb: ``random``, ``odds``, ``novice`` and ``bluffer``."""

from collections.abc import Callable
from random import Random

from shaizhong.bots._base import BaseBot, lowest_raises, may_open
from shaizhong.bots._games import good_move, is_awaited, odds_for
from shaizhong.games import Action, Call, DaHuaView, Move, View


class RandomBot:
    """On its turn, makes any legal move with equal chance."""

    def choose(self, view: View, rng: Random) -> Move | None:
        return rng.choice(view.legal_moves) if is_awaited(view) else None


class OddsBot:
    """Makes the raise that its own dice make likeliest, unless opening is likelier to win."""

    def choose(self, view: View, rng: Random) -> Move | None:
        return good_move(view)


class NoviceBot(BaseBot):
    """Calls what it holds, a step at a time, on a rough guess at the other cups.

    It often forgets that their 1s are wild too, seldom thinks of zhai, hates to open, and is
    scared by a pi.
    """

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        spare = self._guess(view, rng)
        last, raises = view.calling.last, lowest_raises(view)
        if last is None or rng.random() < 0.85:
            in_zhai = last is not None and last.zhai
            raises = [call for call in raises if call.zhai == in_zhai] or raises
        if not raises:
            return Action.OPEN
        best = max(raises, key=lambda call: spare(call) + rng.gauss(0, 0.4))
        if last is not None and spare(last) < -0.7 and spare(best) < 0:
            return Action.OPEN
        one_more = last and Call(last.quantity + 1, last.face, last.zhai)
        return one_more if one_more and one_more in raises and rng.random() < 0.2 else best

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        spare = self._guess(view, rng)(last)
        confident = spare > 0 if view.seat == view.calling.caller else spare < -1.5
        return Action.OPEN if confident else Action.GIVE_UP

    @staticmethod
    def _guess(view: DaHuaView, rng: Random) -> Callable[[Call], float]:
        """How many more dice than a call needs it supposes the table to hold."""
        rules, hand = view.rules, view.dice or ()
        unseen = sum(rules.dice_per_seat(view.players)) - len(hand)
        per_face = unseen / rules.sides
        wilds_remembered = 0.5 if rng.random() < 0.25 else 1.0
        mood = rng.gauss(0, 0.15 * unseen**0.5)

        def spare(call: Call) -> float:
            wilds = wilds_remembered * (rules.is_wild(call) and call.face != 1)
            return rules.count(hand, call) + per_face * (1 + wilds) + mood - call.quantity

        return spare


class BlufferBot(BaseBot):
    """Starts on a face that it lacks, jumps the quantity, opens out of turn and loves a pi."""

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        chance = _chances(view)
        last, raises = view.calling.last, lowest_raises(view)
        if not raises:
            return self._challenge(view, rng)
        call = max(raises, key=chance)
        if last is not None and 1 - chance(last) > chance(call) + 0.1:
            return self._challenge(view, rng)
        has_called = any(seat == view.seat for seat, _ in view.history)
        believable = [bluff for bluff in raises if chance(bluff) > 0.3]
        if believable and rng.random() < (0.25 if has_called else 0.7):
            hand = view.dice or ()
            call = min(believable, key=lambda c: view.rules.count(hand, c) + c.zhai + rng.random())
        while rng.random() < 0.6:
            higher = Call(call.quantity + 1, call.face, call.zhai)
            if chance(higher) < 0.45:
                break
            call = higher
        return call

    def _out_of_turn(self, view: DaHuaView, last: Call, rng: Random) -> Move | None:
        if not may_open(view) or _chances(view)(last) > 0.12 or rng.random() < 0.5:
            return None
        return self._challenge(view, rng)

    def _answer_pi(self, view: DaHuaView, last: Call, rng: Random) -> Move:
        true = _chances(view)(last)
        winning = true if view.seat == view.calling.caller else 1 - true
        if Action.PI in view.legal_moves and (winning > 0.7 or rng.random() < 0.25):
            return Action.PI
        return Action.OPEN if winning > 0.05 else Action.GIVE_UP

    @staticmethod
    def _challenge(view: DaHuaView, rng: Random) -> Move:
        keen = Action.OPEN not in view.legal_moves or rng.random() < 0.6
        return Action.PI if keen and Action.PI in view.legal_moves else Action.OPEN


def _chances(view: DaHuaView) -> Callable[[Call], float]:
    call_odds = odds_for(view)
    return lambda call: call_odds.ways(call) / call_odds.shakes
