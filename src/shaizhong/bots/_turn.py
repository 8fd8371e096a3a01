"""Whether a seat must move."""

from shaizhong.games import DaHuaView, View


def is_awaited(view: View) -> bool:
    """Whether play is waiting for this seat, which in Da Hua is more than being free to open."""
    if not view.legal_moves:
        return False
    if isinstance(view, DaHuaView) and not view.shaking:
        return view.seat == view.calling.turn
    return True
