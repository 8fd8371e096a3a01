"""The ``odds`` bot. Other bots are measured against it, so its play must never change."""

from random import Random

from shaizhong.bots._turn import is_awaited
from shaizhong.games import Action, DaHuaView, Move, View
from shaizhong.odds._internal import Outlook


class OddsBot:
    """Makes the raise that its own dice make likeliest, unless opening is likelier to win."""

    def choose(self, view: View, rng: Random) -> Move | None:
        if not is_awaited(view):
            return None
        if not isinstance(view, DaHuaView) or view.shaking:
            return Action.ROLL if Action.ROLL in view.legal_moves else Action.KEEP
        raises, last = view.calling.legal_calls, view.calling.last
        if not raises:
            return Action.OPEN
        outlook = Outlook(view.dice or (), view.players, view.rules)
        best = max(raises, key=outlook.ways)  # the first of equals, which is the lowest
        if last is not None and outlook.shakes - outlook.ways(last) > outlook.ways(best):
            return Action.OPEN
        return best
