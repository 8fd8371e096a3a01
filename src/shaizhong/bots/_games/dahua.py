"""Da Hua by the odds. Other bots are measured against this play, so it must never change."""

from collections.abc import Callable
from typing import Final

from shaizhong.bots._games import BotPart
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.odds._internal import Outlook, unseen_ways


class _DaHuaBots(BotPart[DaHuaView]):
    def is_awaited(self, view: DaHuaView) -> bool:
        """A seat may be free to open out of turn."""
        return bool(view.shaking) or view.seat == view.calling.turn

    def default_move(self, view: DaHuaView) -> Move:
        if view.shaking:
            return Action.ROLL if view.dice is None else Action.KEEP
        rules, players = view.rules, view.players
        shakes = rules.sides ** sum(rules.dice_per_seat(players))
        return _likeliest(view, lambda call: unseen_ways(call, players, rules), shakes)

    def good_move(self, view: DaHuaView) -> Move:
        if view.shaking:
            return Action.ROLL if Action.ROLL in view.legal_moves else Action.KEEP
        if not view.calling.legal_calls:
            return Action.OPEN
        outlook = Outlook(view.dice or (), view.players, view.rules)
        return _likeliest(view, outlook.ways, outlook.shakes)


def _likeliest(view: DaHuaView, ways: Callable[[Call], int], shakes: int) -> Move:
    """The raise that is true in the most of the ``shakes``, unless opening wins in more."""
    raises, last = view.calling.legal_calls, view.calling.last
    best = max(raises, key=ways, default=None)  # the first of equals, which is the lowest
    if best is None or (last is not None and shakes - ways(last) > ways(best)):
        return Action.OPEN
    return best


PART: Final = _DaHuaBots()
