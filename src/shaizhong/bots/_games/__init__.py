"""How the built-in bots play each game. A game's module here has its ``PART``."""

from typing import Any, Generic, TypeVar

from shaizhong.games import Move, View
from shaizhong.games._internal import game_type_of

_View = TypeVar("_View", bound=View)


class BotPart(Generic[_View]):
    """Both moves are asked for only when play is waiting for the seat."""

    def is_awaited(self, view: _View) -> bool:
        """Whether a seat that has legal moves must make one."""
        return True

    def default_move(self, view: _View) -> Move:
        """A move that does not depend on the seat's hidden dice, and so tells nothing of them."""
        return view.legal_moves[0]

    def good_move(self, view: _View) -> Move:
        """What ``odds`` plays, and any bot that has no style of its own for this game."""
        return self.default_move(view)


def is_awaited(view: View) -> bool:
    """Whether play is waiting for this seat, which is more than being free to move."""
    return bool(view.legal_moves) and _part_for(view).is_awaited(view)


def default_move(view: View) -> Move | None:
    return _part_for(view).default_move(view) if is_awaited(view) else None


def good_move(view: View) -> Move | None:
    return _part_for(view).good_move(view) if is_awaited(view) else None


def _part_for(view: View) -> BotPart[Any]:
    part: BotPart[Any] = game_type_of(view).part(__name__)
    return part
