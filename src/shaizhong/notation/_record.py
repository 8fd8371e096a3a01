"""What a record holds."""

from msgspec import Struct

from shaizhong.dice import Dice
from shaizhong.games._internal import AnyRules, Step


class Entry(Step, frozen=True):
    """A ``seat``, its ``move`` and any ``dice`` that it rolled, with what a record adds."""

    #: The table made the move for the player.
    auto: bool = False
    #: A call that was made aloud: the round's last, or one of the last few that were opened.
    spoken: bool = False
    #: A throw for order.
    for_order: bool = False
    #: The dice that are known of a roll that is ``UNSEEN``.
    known: Dice = ()
    #: How an open of unseen cups came out: the count, or failing that the seat that lost.
    count: int | None = None
    loser: int | None = None
    #: The reversals that were made aloud before a spoken call, and have no entries.
    reversals: int = 0
    #: ``count`` and ``loser`` for each of the other calls that were opened, the latest first.
    earlier: tuple[tuple[int | None, int | None], ...] = ()


class Round(Struct, frozen=True):
    """One round, or one whole game of Zui Lü or Chu Hong. It may be unfinished."""

    rules: AnyRules
    #: The names, in seat order. In a match, those who are still in.
    players: tuple[str, ...]
    entries: tuple[Entry, ...]
    #: The seat that makes a round's first move.
    starter: int = 0
    #: The round counts for nothing.
    void: bool = False


class Record(Struct, frozen=True):
    """What was played at one table, in order."""

    rounds: tuple[Round, ...]
