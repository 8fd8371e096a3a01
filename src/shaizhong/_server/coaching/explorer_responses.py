"""The JSON of an explored position. Importing it does not import the coach."""

from typing import Literal

from msgspec import Struct


class ShareView(Struct, frozen=True):
    """A move, a sort of move or a hand, and how much of the whole it is."""

    of: str
    share: float


class HandView(Struct, frozen=True):
    dice: str
    reach: float
    moves: list[ShareView]
    #: In thousandths, for each of the position's ``legal`` moves. Values come only with pi.
    win: list[int]
    value: list[int]


class KindView(Struct, frozen=True):
    #: The keys of the messages that describe it.
    traits: list[str]
    reach: float
    sorts: list[ShareView]
    moves: list[ShareView]
    #: The likeliest few, and which dice of the first count toward the last call.
    hands: list[str]
    lit: list[bool] | None


class CallersView(Struct, frozen=True):
    """The hands behind a move."""

    move: str
    share: float
    #: At index n, the chance of holding n toward the call that is made, or else the last.
    holdings: list[float]
    #: Holding fewer than this, the call is a bluff.
    honest_from: int
    #: The likeliest few.
    hands: list[ShareView]


class ExplorationView(Struct, frozen=True):
    rules: str
    presets: list[str]
    sides: int
    calls: list[str]
    source: Literal["book", "solve"]
    rough: bool
    #: Too rough for its chances of winning to be shown.
    unsettled: bool
    exploitability: float
    legal: list[str]
    #: The sorts of move, over all hands.
    sorts: list[ShareView]
    kinds: list[KindView]
    #: The commonest first.
    moves: list[CallersView]
    #: The hands behind the last move.
    other_cup: CallersView | None
    hands: list[HandView]
