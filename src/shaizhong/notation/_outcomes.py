"""How a round came out, as people write it: ``count 6``, ``共6个``, ``Ming loses``, ``阿明喝``."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.errors import IllegalMove
from shaizhong.games import EXACT, DaHua
from shaizhong.games._internal import Report, reported
from shaizhong.notation._lexicon import Role, plain, words_of
from shaizhong.notation._moves import number_in, quantity_and_face

_SIMPLIFY: Final = str.maketrans("總計實際結贏勝罰飲負敗減丟", "总计实际结赢胜罚饮负败减丢")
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


class Outcome(Struct, frozen=True):
    """What one line says of a round's end. ``loser`` and ``winner`` are seats."""

    count: int | None = None
    loser: int | None = None
    winner: int | None = None
    stake: int | None = None
    #: The face that was counted, if the line names it: "there were five 3s".
    face: int | None = None

    def reseated(self, seat_for: Callable[[int], int]) -> "Outcome":
        loser, winner = (None if at is None else seat_for(at) for at in (self.loser, self.winner))
        return replace(self, loser=loser, winner=winner)


@lru_cache(maxsize=4096)
def read_count(text: str) -> Outcome | None:
    """The outcome of a line such as ``count 6`` or ``there were six 3s``."""
    if (match := _COUNT.fullmatch(_tidied(text))) is None:
        return None
    said = match[match.lastindex or 0]
    if (total := read_number(said)) is not None:
        return Outcome(count=total)
    counted = quantity_and_face(said)
    return Outcome(count=counted[0], face=counted[1]) if counted else None


def read_bare_count(text: str) -> Outcome | None:
    """The outcome of ``5 threes`` or ``5个``. A number alone is none, since it may be a round's."""
    words = words_of(said := _tidied(text)) or []
    is_bare = len(words) > 1 and all(word.role in _OF_A_BARE_COUNT for word in words)
    return read_count(f"count {said}") if is_bare else None


@lru_cache(maxsize=4096)
def read_verdict(text: str, seat: int) -> Outcome | None:
    """What follows a player's name, if it says that they lost or won."""
    text = _tidied(text)
    lost = _LOSES.fullmatch(text)
    if (match := lost or _WINS.fullmatch(text)) is None:
        return None
    stake = 1 if match[1] == "a" else read_number(match[1])
    if match[1] and stake is None:
        return None
    return Outcome(loser=seat, stake=stake) if lost else Outcome(winner=seat, stake=stake)


def _tidied(text: str) -> str:
    return _DECORATION.sub("", plain(text).translate(_SIMPLIFY)) if len(text) <= _LONGEST else ""


def read_number(text: str) -> int | None:
    words = words_of(text)
    return number_in(words) if words else None


def settled(game: DaHua, outcomes: Sequence[Outcome], players: Sequence[str]) -> DaHua:
    """The round after all its outcome lines so far. It has no result until they are enough."""
    if not (game.over or game.calling.over):
        raise IllegalMove("outcome_too_early")
    refusals = []
    for duels in _readings(game, outcomes):
        try:
            return _settled_as(game, list(zip(duels, outcomes, strict=True)), players)
        except IllegalMove as refusal:
            refusals.append(refusal)
    if not refusals:
        raise IllegalMove("too_many_outcomes", duels=len(game.calling.standing))
    raise refusals[0]


def reported_by_name(game: DaHua, reports: Sequence[Report], players: Sequence[str]) -> DaHua:
    """``reported``, with players' names in place of seats in a refusal."""
    try:
        return reported(game, reports)
    except IllegalMove as error:
        if error.code != "cannot_have_lost":
            raise
        loser = error.fields["seat"]
        took_part = loser in _callers(game) or loser == game.calling.challenger
        code = "did_not_lose" if took_part or not game.history else "not_in_the_duel"
        raise IllegalMove(code, player=players[loser]) from None


def _callers(game: DaHua) -> list[int]:
    return [seat for seat, _ in game.calling.standing]


def _readings(game: DaHua, outcomes: Sequence[Outcome]) -> Iterator[list[int]]:
    """The ways to match outcome lines with duels, each as the number of every line's duel.

    Either each duel has one line, or each has both a count and a line that says who lost.
    """
    callers = _callers(game)
    if len(callers) < 2:
        yield [0] * len(outcomes)
        return
    named = [
        next((at for at, seat in enumerate(callers) if seat in (each.loser, each.winner)), None)
        for each in outcomes
    ]
    for counts_apart in (False, True):
        free = (duel for duel in count() if duel not in named)
        for_counts = count() if counts_apart else free
        duels = [
            next(free if each.count is None else for_counts) if duel is None else duel
            for duel, each in zip(named, outcomes, strict=True)
        ]
        if max(duels) < len(callers):
            yield duels


def _settled_as(game: DaHua, told: Sequence[tuple[int, Outcome]], players: Sequence[str]) -> DaHua:
    reports = [Report(duel, each.count, _loser(game, duel, each, players)) for duel, each in told]
    game = reported_by_name(game, reports, players)
    for duel, outcome in told:
        if outcome.face and outcome.face != (call := game.calling.standing[duel][1]).face:
            raise IllegalMove("count_of_other_face", call=str(call), face=outcome.face)
        if game.result and outcome.stake not in (None, stake := game.result.duels[duel].stake):
            raise IllegalMove("other_stake", given=outcome.stake, stake=stake)
    return game


def _loser(game: DaHua, duel: int, outcome: Outcome, players: Sequence[str]) -> int | None:
    if outcome.winner is None:
        return outcome.loser
    if game.calling.ending is EXACT:
        raise IllegalMove("exact_has_no_winner")
    rivals = {*_callers(game)[duel : duel + 1], game.calling.challenger}
    if outcome.winner not in rivals:
        raise IllegalMove("not_in_the_duel", player=players[outcome.winner])
    [loser] = rivals - {outcome.winner}
    return loser
