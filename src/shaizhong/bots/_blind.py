"""A move that tells nothing of the seat's dice."""

from shaizhong.bots._turn import is_awaited
from shaizhong.games import Action, DaHuaView, Move, View
from shaizhong.odds._internal import unseen_chance


def blind_move(view: View) -> Move | None:
    """What the ``odds`` bot would do if it had not looked under its cup."""
    if not is_awaited(view):
        return None
    if not isinstance(view, DaHuaView):
        return Action.ROLL
    if view.shaking:
        return Action.KEEP
    raises, last = view.calling.legal_calls, view.calling.last
    if not raises:
        return Action.OPEN
    chance = {call: unseen_chance(call, view.players, view.rules) for call in raises}
    best = max(raises, key=chance.__getitem__)
    if last is not None and 1 - unseen_chance(last, view.players, view.rules) > chance[best]:
        return Action.OPEN
    return best
