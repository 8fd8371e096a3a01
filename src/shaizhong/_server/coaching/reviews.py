"""Jobs for hints and reviews: of a move to come, a round, an evening or a pasted record.

Each answers only once all its figures are final. Until then it raises ``NeedsSolves`` or
``BookLoading``, and ``routes`` calls it again.
"""

import logging
import pickle
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from itertools import islice
from statistics import fmean
from typing import Annotated, Final, Literal
from zlib import crc32

from cachetools import LRUCache, cached
from msgspec import Meta, Struct

from shaizhong import notation
from shaizhong._server.coaching.advice import AdviceView, Source, advice_view
from shaizhong._server.coaching.players import as_shown, finished_rounds, opponents_in, state_of
from shaizhong._server.coaching.solves import BookLoading, NeedsSolves, Solved
from shaizhong._server.side import give_way
from shaizhong._server.wire import write
from shaizhong._table import Refused, RoundState, Table
from shaizhong.bots._estimation import Figures
from shaizhong.coach import Advice, Review
from shaizhong.coach._internal import (
    Decision,
    JudgedMove,
    Lesson,
    Opponents,
    SkippedMove,
    Sources,
    advice_for,
    check_may_speak,
    from_book,
    from_solve,
    is_stored,
    judged,
    numbered_rounds,
    sift,
    wants_exact,
    written,
)
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaRules, DaHuaView, Move
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Round
from shaizhong.notation._internal import name_key

#: How many of an evening's costliest moves are shown.
COSTLIEST: Final = 5
_MARKS: Final = 3
#: A job waits this long for a book to load, and then lets other tables' jobs go first.
_GLANCE_SECONDS: Final = 0.02

# Keys have the table's code, so that no table can tell what another has asked.
_hinted = LRUCache[Hashable, Advice](1000)
_judged = LRUCache[Hashable, JudgedMove](3000)
_looked_up = LRUCache[tuple[str, DaHuaView], Figures | None](2000)
_loading = LRUCache[tuple[str, DaHuaView], Future[Figures | None]](32)
#: The rules whose books are loaded. The solver keeps about this many.
_loaded = LRUCache[DaHuaRules, bool](4)
_loader = ThreadPoolExecutor(1, "books")

_logger = logging.getLogger("shaizhong")


class _ReviewedMove(Struct, frozen=True):
    round: int
    number: int
    player: str
    move: str


class SkippedMoveView(_ReviewedMove, frozen=True):
    why: Literal["void", "auto", "spoken", "unseen"]


class JudgedMoveView(_ReviewedMove, frozen=True):
    cost: float
    grade: Literal["good", "slip", "mistake", "blunder"]
    fault: str | None
    best: str
    source: Source
    names: list[str]
    advice: AdviceView


class HintView(Struct, frozen=True):
    advice: AdviceView
    pending: bool = False


class RoundReviewView(Struct, frozen=True):
    # msgspec has no union of Structs without a tag, so the title gives the page its type.
    moves: list[Annotated[_ReviewedMove, Meta(title="JudgedMove | SkippedMove")]]
    pending: bool = False


class LessonView(Struct, frozen=True):
    fault: str
    count: int
    cost: float
    example: JudgedMoveView
    #: Those of the puzzles that practise it.
    rules: str


class EveningView(Struct, frozen=True):
    #: Checksums of its first rounds, by which the page knows an evening that it has seen before.
    marks: list[int]
    lessons: list[LessonView]
    #: How often each kind of mistake was made.
    faults: dict[str, int]
    judged: int
    good: int
    estimated: int
    mean_cost: float
    since: int | None
    costliest: list[JudgedMoveView]
    pending: bool = False


def hint(solved: Solved, table: Table, view: DaHuaView) -> str:
    check_may_speak(view)
    assert table.in_play
    return advice_on(solved, table.code, view, opponents_in(table, table.in_play, view))


def advice_on(
    solved: Solved, code: str, view: DaHuaView, opponents: Opponents, also: Sequence[Move] = ()
) -> str:
    [sources] = _sources(code, solved, [(view, opponents)])
    if (key := (code, view, opponents.models, *also)) not in _hinted:
        _hinted[key] = advice_for(view, opponents, sources, also)
    return write(HintView(advice_view(_hinted[key])))


def of_round(solved: Solved, table: Table, token_hash: str | None, number: int, most: int) -> str:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    if not (rounds := finished_rounds(table, number, number + 1)):
        raise Refused("round_not_reviewable")
    decisions, skipped = _sifted(table, token_hash, rounds[0], None)
    decisions = [_as_hinted(table, rounds[0], each) for each in decisions[-most:]]
    # A busy server may give only one solve, and then the asker's move should have it.
    asker = _name_of(table, token_hash)
    decisions.sort(key=lambda each: each.names[each.view.seat or 0] != asker)
    views: list[_ReviewedMove] = [
        *map(_judged_view, judge(table.code, solved, decisions)),
        *map(_skipped_view, skipped[-most:]),
    ]
    return write(RoundReviewView(sorted(views, key=lambda move: move.number)))


def of_evening(solved: Solved, table: Table, token_hash: str | None, most: int) -> str:
    """The costliest of the asker's last ``most`` moves tonight. A watcher gets everybody's."""
    first = table.evening.first_round
    moves = judge(table.code, solved, latest_decisions(table, token_hash, first, most))
    earliest = finished_rounds(table, first, min(first + most, table.first_unfinished))
    return _summary(moves, (as_shown(table, round_, token_hash) for round_ in earliest))


def of_pasted(solved: Solved, digest: str, rounds: bytes, player: str | None, most: int) -> str:
    """``rounds`` comes from ``read_pasted``, and the record's digest stands for a table's code."""
    moves = judge(digest, solved, _pasted_decisions(rounds, player, most))
    return _summary(moves, (round_ for _, round_ in pickle.loads(rounds)))


@lru_cache(maxsize=32)
def read_pasted(text: bytes) -> tuple[bytes, list[str]]:
    """A record's numbered rounds of Da Hua, pickled, and the players who can be reviewed."""
    replayed = notation.replay(text)
    decisions, _ = sift(rounds := numbered_rounds(replayed.record))
    spellings = {name_key(name): name for name in replayed.totals}
    moves = Counter(spellings[name_key(each.names[each.view.seat or 0])] for each in decisions)
    return pickle.dumps(rounds), [name for name, _ in moves.most_common()]


def solve(view: DaHuaView) -> bytes | None:
    """The figures are pickled, since the server passes them on without importing the coach."""
    figures = from_solve(view)
    return pickle.dumps(figures) if figures else None


@cached(LRUCache(32), key=state_of)
def latest_decisions(table: Table, token_hash: str | None, first: int, most: int) -> list[Decision]:
    """The asker's last ``most`` moves, from the round numbered ``first`` on."""
    return [_as_hinted(table, *each) for each in _latest_sifted(table, token_hash, first, most)]


def judge(code: str, solved: Solved, decisions: Sequence[Decision]) -> list[JudgedMove]:
    sources = _sources(code, solved, [(each.view, each.opponents) for each in decisions])
    moves = []
    for each, its_sources in zip(decisions, sources, strict=True):
        position = code, each.view, each.opponents.models
        if (key := (position, each.round, each.names, each.move)) not in _judged:
            give_way()
            _judged[key] = judged(each, its_sources, _hinted.get(position))
        moves.append(_judged[key])
    return moves


@cached(LRUCache(32), key=state_of)
def _latest_sifted(
    table: Table, token_hash: str | None, first: int, most: int
) -> list[tuple[RoundState, Decision]]:
    stop, asker = table.first_unfinished, _name_of(table, token_hash)
    found: list[tuple[RoundState, Decision]] = []
    for round_ in reversed(finished_rounds(table, max(first, stop - most), stop)):
        if len(found) < most:
            found[:0] = [(round_, each) for each in _sifted(table, token_hash, round_, asker)[0]]
    return found[-most:]


@lru_cache(maxsize=32)
def _pasted_decisions(rounds: bytes, player: str | None, most: int) -> list[Decision]:
    decisions: list[Decision] = []
    for round_ in reversed(pickle.loads(rounds)):
        if len(decisions) < most:
            decisions[:0] = sift([round_], player)[0]
    return decisions[-most:]


def _sifted(
    table: Table, token_hash: str | None, round_: RoundState, player: str | None
) -> tuple[list[Decision], list[SkippedMove]]:
    """The player's moves that can be judged from what the asker saw, and those that cannot."""
    assert round_.ordinal
    return sift([(round_.ordinal, as_shown(table, round_, token_hash))], player)


def _as_hinted(table: Table, round_: RoundState, decision: Decision) -> Decision:
    """With what a hint would have known of the other players in that round."""
    return decision._replace(opponents=opponents_in(table, round_, decision.view))


def _name_of(table: Table, token_hash: str | None) -> str | None:
    holder = table.holder(token_hash)
    return holder.name if holder else None


def _sources(
    code: str, solved: Solved, positions: Iterable[tuple[DaHuaView, Opponents]]
) -> list[Sources]:
    """For each position, the book's figures or a solve's, if it needs either."""

    def holding(book: Figures | None, solve: bytes | None) -> Sources:
        return Sources(lambda _: book, lambda _: pickle.loads(solve) if solve else None)

    sources, off_book = [], []
    for view, opponents in positions:
        book = None
        if wants_exact(view, opponents) and not (book := _look_up(code, view)):
            off_book.append(view)
        sources.append(holding(book, solved.get(view)))
    if not solved.keys() >= set(off_book):
        raise NeedsSolves(list(dict.fromkeys(off_book)))
    return sources


def _look_up(code: str, view: DaHuaView) -> Figures | None:
    if (key := (code, view)) in _looked_up:
        return _looked_up[key]
    if _loaded.get(view.rules) or is_stored(view):
        give_way()
        figures = _from_book(view)
    else:
        # The first look in a book may have to compile the solver, so a thread does it.
        _loading[key] = _loading.get(key) or _loader.submit(_from_book, view)
        try:
            figures = _loading[key].result(_GLANCE_SECONDS)
        except TimeoutError:
            raise BookLoading from None
        if figures:
            _loaded[view.rules] = True
    _looked_up[key] = figures
    return figures


def _from_book(view: DaHuaView) -> Figures | None:
    try:
        return from_book(view)
    except Exception as error:
        if not isinstance(error, ShaizhongError):
            # Only the type: the message could hold a player's dice.
            _logger.error("Looking in a book failed with %s", type(error).__name__)
        return None


def _summary(moves: Sequence[JudgedMove], rounds: Iterable[Round]) -> str:
    review = Review(tuple(moves), ())
    evening = EveningView(
        marks=[_mark(each) for each in islice((r for r in rounds if not r.void), _MARKS)],
        lessons=list(map(_lesson_view, review.lessons)),
        faults=dict(Counter(str(move.fault) for move in moves if move.fault)),
        judged=len(moves),
        good=sum(move.grade == "good" for move in moves),
        estimated=sum(move.source == "estimate" for move in moves),
        mean_cost=fmean([move.cost for move in moves] or [0]),
        since=moves[0].round if moves else None,
        costliest=list(map(_judged_view, review.costliest(COSTLIEST))),
    )
    return write(evening)


def _mark(round_: Round) -> int:
    """The same however the round was typed, and whether it is read at its table or pasted."""
    cups = sorted(sorted(entry.dice) for entry in round_.entries if entry.dice)
    moves = [str(entry.move) for entry in round_.entries if entry.move not in SHAKES]
    return crc32(f"{cups}{moves}".encode())


def _lesson_view(lesson: Lesson) -> LessonView:
    return LessonView(
        fault=lesson.fault,
        count=len(lesson.moves),
        cost=lesson.cost,
        example=_judged_view(lesson.example),
        rules=str(lesson.example.view.rules.at_match_start()),
    )


def _judged_view(move: JudgedMove) -> JudgedMoveView:
    return JudgedMoveView(
        round=move.round,
        number=move.number,
        player=move.player,
        move=str(move.move),
        cost=move.cost,
        grade=move.grade,
        fault=move.fault,
        best=written(move.best),
        source=move.source,
        names=list(move.names),
        advice=advice_view(move.advice),
    )


def _skipped_view(move: SkippedMove) -> SkippedMoveView:
    return SkippedMoveView(move.round, move.number, move.player, str(move.move), move.why)
