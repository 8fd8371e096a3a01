"""The moves of all three games. A move's ``str()`` is its written form."""

from enum import Enum
from typing import TypeAlias

from msgspec import Struct


class Call(Struct, frozen=True, cache_hash=True):
    """A claim that the table holds at least ``quantity`` dice of ``face``.

    Under ``wild=always`` and ``wild=never`` there is one kind of call, and ``zhai`` is false.
    """

    quantity: int
    face: int
    zhai: bool = False

    def __repr__(self) -> str:
        return f"{self.quantity}x{self.face}{' zhai' if self.zhai else ''}"

    @property
    def id(self) -> int:
        """A small number for this move, the same under all rules."""
        return len(_ACTIONS) + 12 * (self.quantity - 1) + 2 * (self.face - 1) + self.zhai


class Action(Enum):
    """A move that is not a call. ``ROLL`` is a shake, a re-shake or a throw."""

    OPEN = "open"
    PI = "pi"
    GIVE_UP = "give up"
    ROLL = "roll"
    KEEP = "keep"

    def __repr__(self) -> str:
        return self.value

    __str__ = __repr__

    @property
    def id(self) -> int:
        """A small number for this move, the same under all rules."""
        return _ACTIONS.index(self)


Move: TypeAlias = Call | Action

_ACTIONS = tuple(Action)


def move_from_id(move_id: int) -> Move:
    """The move whose ``id`` this is."""
    if move_id < 0:
        raise ValueError(f"no move has the id {move_id}")
    if move_id < len(_ACTIONS):
        return _ACTIONS[move_id]
    quantity, rest = divmod(move_id - len(_ACTIONS), 12)
    return Call(quantity + 1, rest // 2 + 1, bool(rest % 2))
