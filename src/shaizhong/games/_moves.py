"""Moves. A move's ``str()`` is its written form, and its ``id`` is stored in books for ever."""

import re
from enum import Enum
from functools import lru_cache
from typing import Final, Self, TypeAlias

from msgspec import Struct

from shaizhong.errors import Unreadable

#: Ids 0 to 4 are the first five actions. Calls follow: six faces of two kinds for each quantity.
_FIRST_CALL_ID: Final = 5
_IDS_PER_QUANTITY: Final = 12
#: Every other move has an id from here up, far above that of any call.
_FIRST_OTHER_ID: Final = 1_000_000
#: Opening k calls is this plus k, and a reversal is this plus its call's id.
_OPEN_MANY_IDS: Final = 1_900_000
_REVERSAL_IDS: Final = 2_000_000

_WRITTEN_CALL: Final = re.compile("([1-9][0-9]{0,3})x([1-6])( zhai)?( reverse)?")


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
        within = 2 * (self.face - 1) + self.zhai
        return _FIRST_CALL_ID + _IDS_PER_QUANTITY * (self.quantity - 1) + within


class Reversal(Call, frozen=True):
    """A call that is declared a reverse (反弹), and turns play round."""

    def __repr__(self) -> str:
        return f"{self.call} reverse"

    @property
    def call(self) -> Call:
        """The same claim without the declaration."""
        return Call(self.quantity, self.face, self.zhai)

    @property
    def id(self) -> int:
        return _REVERSAL_IDS + self.call.id


class OpenMany(Struct, frozen=True):
    """Opening the last ``calls`` calls at once (连开), which must be two or more."""

    calls: int

    def __repr__(self) -> str:
        return f"open {self.calls}"

    @property
    def id(self) -> int:
        """A number for this move, the same under all rules."""
        return _OPEN_MANY_IDS + self.calls


#: Every move that is not a call. No table has room to open more than 11, and each ``NamedMove``
#: adds itself.
_BY_ID: Final[dict[int, "Move"]] = {move.id: move for move in map(OpenMany, range(2, 12))}
_BY_TEXT: Final = {str(move): move for move in _BY_ID.values()}


class NamedMove(Enum):
    """A move that is one word. Each is defined by its written form, its id and its pinyin."""

    _value_: str
    #: A number for this move, the same under all rules.
    id: int
    pinyin: str

    def __new__(cls, text: str, move_id: int, pinyin: str, *_: object) -> Self:
        is_free = move_id < _FIRST_CALL_ID or _FIRST_OTHER_ID <= move_id < _OPEN_MANY_IDS
        if move_id in _BY_ID or text in _BY_TEXT or not is_free:
            raise ValueError(f"the move {text!r} or its id {move_id} is taken")
        move = _BY_ID[move_id] = _BY_TEXT[text] = object.__new__(cls)
        move._value_, move.id, move.pinyin = text, move_id, pinyin
        return move

    def __repr__(self) -> str:
        return self._value_

    __str__ = __repr__


class Action(NamedMove):
    """A move of Da Hua that is not a call. ``ROLL`` is also any game's shake or throw."""

    OPEN = "open", 0, "kāi"
    PI = "pi", 1, "pī"
    GIVE_UP = "give up", 2, "tóu xiáng"
    ROLL = "roll", 3, "yáo tóu"
    KEEP = "keep", 4, "bù yáo le"
    #: Saying that the last call is exactly right (calza).
    EXACT = "exact", 1_000_006, "gāng hǎo"


EXACT: Final = Action.EXACT

Move: TypeAlias = Call | NamedMove | OpenMany

#: The moves that come before the first call.
SHAKES: Final = (Action.ROLL, Action.KEEP)


def reversal_of(call: Call) -> Reversal:
    return Reversal(call.quantity, call.face, call.zhai)


def as_call(call: Call) -> Call:
    """A call's claim, whether or not it was declared a reverse."""
    return call.call if isinstance(call, Reversal) else call


def lifts_cups(move: Move | None) -> bool:
    return move is Action.OPEN or move is EXACT or isinstance(move, OpenMany)


def move_from_id(move_id: int) -> Move:
    """The move whose ``id`` this is."""
    if move_id in _BY_ID:
        return _BY_ID[move_id]
    kind, call_id = (
        (Call, move_id) if move_id < _REVERSAL_IDS else (Reversal, move_id - _REVERSAL_IDS)
    )
    if not _FIRST_CALL_ID <= call_id < _FIRST_OTHER_ID:
        raise ValueError(f"no move has the id {move_id}")
    quantity, rest = divmod(call_id - _FIRST_CALL_ID, _IDS_PER_QUANTITY)
    return kind(quantity + 1, rest // 2 + 1, bool(rest % 2))


@lru_cache(maxsize=2048)
def written_move(text: str) -> Move:
    """The move with exactly this written form."""
    if text in _BY_TEXT:
        return _BY_TEXT[text]
    if call := _WRITTEN_CALL.fullmatch(text):
        kind = Reversal if call[4] else Call
        return kind(int(call[1]), int(call[2]), bool(call[3]))
    raise Unreadable("unreadable_move", text=text)
