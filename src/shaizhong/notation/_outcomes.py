"""How a round came out, as people write it: ``count 6``, ``共6个``, ``Ming loses``, ``阿明喝``."""

import re
from collections.abc import Callable
from typing import Final

from msgspec import Struct

from shaizhong.notation._lexicon import plain, words_of
from shaizhong.notation._move_parser import number_in

_SIMPLIFY: Final = str.maketrans("總計實際結贏勝罰飲負敗減丟", "总计实际结赢胜罚饮负败减丢")
#: The words that a count begins with.
COUNT_WORDS: Final = (
    r"(?:the\s+)?(?:count(?:ed)?|total)(?![a-z])|there\s+(?:were|was)(?![a-z])"
    r"|[一总總合]?共|[总總合][数數计計]|[实實][际際]|[结結]果|[开開]出"
)
_COUNT: Final = re.compile(
    rf"(?:(?:{COUNT_WORDS})[\s:=]*)+(?:is|was|of|[有是为计来了]*)\s*(.+?)\s*(?:[个粒颗只]|dice|die)?"
    r"|有?(.+?)\s*(?:in\s+(?:all|total))|只?有(.+?)[个粒颗]"
)
_LOSES: Final = re.compile(
    r"(?:los(?:es|e|t)|drinks?|drank|[喝饮输负败]酒?|被?罚[酒喝]?|输掉|[减少丢扣]掉?(?=.*[颗粒]))[了咗啦]?"
    r"(?:[\s,]*(?:and\s+drinks|[喝罚]酒?了?))?\s*(.*?)\s*(?:杯酒?|口|cups?|[颗粒个](?:骰子?)?|dice|die)?"
)
_WINS: Final = re.compile(r"(?:wins?|won|赢|获?胜)[了咗啦]?\s*(.*?)\s*(?:杯|cups?)?")
_LONGEST: Final = 60


class Outcome(Struct, frozen=True):
    """What one line says of a round's end. ``loser`` and ``winner`` are seats."""

    count: int | None = None
    loser: int | None = None
    winner: int | None = None
    stake: int | None = None

    def reseated(self, seat_for: Callable[[int], int]) -> "Outcome":
        loser, winner = (None if at is None else seat_for(at) for at in (self.loser, self.winner))
        return Outcome(self.count, loser, winner, self.stake)


def read_count(text: str) -> Outcome | None:
    match = _COUNT.fullmatch(_tidied(text))
    count = _number(match[match.lastindex or 0]) if match else None
    return None if count is None else Outcome(count=count)


def read_verdict(text: str, seat: int) -> Outcome | None:
    """What follows a player's name, if it says that they lost or won."""
    text = _tidied(text)
    lost = _LOSES.fullmatch(text)
    if (match := lost or _WINS.fullmatch(text)) is None:
        return None
    stake = 1 if match[1] == "a" else _number(match[1])
    if match[1] and stake is None:
        return None
    return Outcome(loser=seat, stake=stake) if lost else Outcome(winner=seat, stake=stake)


def _tidied(text: str) -> str:
    return plain(text).translate(_SIMPLIFY).strip(" \t.。!,;()") if len(text) <= _LONGEST else ""


def _number(text: str) -> int | None:
    words = words_of(text)
    return number_in(words) if words else None
