"""How a round came out, as people write it: ``count 6``, ``共6个``, ``Ming loses``, ``阿明喝``."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Final

from msgspec.structs import replace

from shaizhong.errors import IllegalMove
from shaizhong.games import DaHua
from shaizhong.games._internal import Report, lifts_cups, reported
from shaizhong.notation._lexicon import Role, plain, words_of
from shaizhong.notation._moves import number_in, quantity_and_face
from shaizhong.notation._record import Entry

#: The words that a count begins with.
COUNT_WORDS: Final = (
    r"(?:(?:the\s+)?(?:count(?:ed)?|total|result)|actual(?:ly)?|(?:there|it)\s+(?:were|was)"
    r"|turned\s+out)(?![a-z])"
    r"|[一总總合]?共|[总總合][数數计計]|[实實][际際]|[结結]果|[开開]出|[场場]上|才(?=\d)"
)
_COUNT: Final = re.compile(
    rf"(?:(?:{COUNT_WORDS})[\s:=]*)+(?:is|was|of|[只才有是为计来了]*)\s*(?:only|just)?(.+?)"
    r"\s*(?:[个粒颗只]|dice|die|of\s+them|in\s+(?:all|total))?"
    r"|有?(.+?)\s*(?:in\s+all|(?:in\s+)?total)|[只才]?有(.+?)[个粒颗]|(?:only|there\s+are)(.+)"
)
_THAT_ROUND: Final = "(?: (?:it|again|that one|th(?:e|at|is) round))?"
_LOSES: Final = re.compile(
    rf"(?:los(?:es|e|t){_THAT_ROUND}|(?:had to )?drinks?|drank|was wrong"
    r"|[喝饮输负败]酒?|被?罚[酒喝]?|输掉|[减少丢扣]掉?(?=.*[颗粒]))[了咗啦]?"
    r"(?:[\s,]*(?:and\s+drinks|[喝罚]酒?了?))?\s*(.*?)\s*(?:杯酒?|口|cups?|[颗粒个](?:骰子?)?|dice|die)?"
)
_WINS: Final = re.compile(
    rf"(?:(?:wins?|won){_THAT_ROUND}|was right|赢|获?胜)[了咗啦]?\s*(.*?)\s*(?:杯|cups?)?"
)
_OF_A_BARE_COUNT: Final = (Role.DIGITS, Role.NUMERAL, Role.MEASURE, Role.FACE, Role.PLURAL)
#: Punctuation and emoji around an outcome. A question mark would change its sense.
_DECORATION: Final = re.compile(r"^[^\w?]+|[^\w?]+$")
#: No outcome takes more characters.
_LONGEST: Final = 60


@lru_cache(maxsize=4096)
def read_count(text: str) -> Report | None:
    """The outcome of a line such as ``count 6`` or ``there were six 3s``."""
    if (match := _COUNT.fullmatch(_tidied(text))) is None:
        return None
    said = match[match.lastindex or 0]
    if (total := read_number(said)) is not None:
        return Report(count=total)
    counted = quantity_and_face(said)
    return Report(count=counted[0], face=counted[1]) if counted else None


def read_bare_count(text: str) -> Report | None:
    """The outcome of ``5 threes`` or ``5个``. A number alone is none, since it may be a round's."""
    words = words_of(said := _tidied(text)) or []
    is_bare = len(words) > 1 and all(word.role in _OF_A_BARE_COUNT for word in words)
    return read_count(f"count {said}") if is_bare else None


@lru_cache(maxsize=4096)
def read_verdict(text: str) -> Report | None:
    """What follows a player's name, if it says that they lost or won. It has no seat yet."""
    text = _tidied(text)
    lost = _LOSES.fullmatch(text)
    if (match := lost or _WINS.fullmatch(text)) is None:
        return None
    stake = 1 if match[1] == "a" else read_number(match[1])
    if match[1] and stake is None:
        return None
    return Report(won=not lost, stake=stake)


def _tidied(text: str) -> str:
    return _DECORATION.sub("", plain(text)) if len(text) <= _LONGEST else ""


def read_number(text: str) -> int | None:
    words = words_of(text)
    return number_in(words) if words else None


def settled(game: DaHua, lines: Sequence[Report], players: Sequence[str]) -> DaHua:
    """The round after all its outcome lines so far. It has no result until they are enough."""
    refusals = []
    for reports in _by_duel(game.calling.callers, lines):
        try:
            return reported(game, reports, players)
        except IllegalMove as refusal:
            refusals.append(refusal)
    if not refusals:
        raise IllegalMove("too_many_outcomes", duels=len(game.calling.standing))
    raise refusals[0]


def _by_duel(callers: Sequence[int], lines: Sequence[Report]) -> Iterator[Sequence[Report]]:
    """The ways to give each outcome line its duel.

    Either each duel has one line, or each has both a count and a line that says who lost.
    """
    if len(callers) < 2:
        yield lines
        return
    named = [callers.index(each.seat) if each.seat in callers else None for each in lines]
    for counts_apart in (False, True):
        free = (duel for duel in count() if duel not in named)
        for_counts = count() if counts_apart else free
        duels = [
            next(free if each.count is None else for_counts) if duel is None else duel
            for duel, each in zip(named, lines, strict=True)
        ]
        if max(duels) < len(callers):
            yield [replace(each, duel=duel) for duel, each in zip(duels, lines, strict=True)]


def with_outcome(last: Entry, game: DaHua) -> Entry:
    """A round's last entry, with as much of the result as its dice do not give."""
    is_told = lifts_cups(game.calling.ending) and not all(game.cups)
    duels = game.result.duels if game.result and is_told else ()
    told = [(duel.count, duel.loser if duel.count is None else None) for duel in duels]
    (total, loser), *earlier = told or [(None, None)]
    return replace(last, count=total, loser=loser, earlier=tuple(earlier))


def reports_in(entry: Entry) -> list[Report]:
    """What an entry says of its round's outcome."""
    told = enumerate([(entry.count, entry.loser), *entry.earlier])
    return [Report(*each, duel=duel) for duel, each in told if each != (None, None)]
