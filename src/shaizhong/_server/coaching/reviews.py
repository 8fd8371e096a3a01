"""Jobs for hints, for puzzles, and for reviews of a round, an evening or a pasted record.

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
from operator import attrgetter
from statistics import fmean
from typing import Final, TypeAlias
from zlib import crc32

from cachetools import LRUCache, cached
from msgspec import Struct

from shaizhong import notation
from shaizhong._server.coaching.advice import write_answer
from shaizhong._server.coaching.players import finished_rounds, opponents_in, state_of
from shaizhong._server.coaching.solves import BookLoading, NeedsSolves, Solved
from shaizhong._server.side import give_way
from shaizhong._table import Refused, RoundState, Table, as_shown
from shaizhong.bots._estimation import Figures
from shaizhong.coach import Review, puzzle
from shaizhong.coach._internal import (
    Decision,
    JudgedMove,
    Lesson,
    Opponents,
    Puzzle,
    SkippedMove,
    advice_from,
    check_may_speak,
    exact_for,
    figures_for,
    judged,
    mistakes_in,
    numbered_rounds,
    sift,
    strangers,
    wants_exact,
)
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaRules, DaHuaView, Move
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Round
from shaizhong.notation._internal import name_key
from shaizhong.solver._internal import from_hints

#: Moves to judge, each with what a hint would have known of the other players.
_Cases: TypeAlias = list[tuple[Decision, Opponents]]

#: How many of an evening's costliest moves are shown.
_COSTLIEST: Final = 5
_MARKS: Final = 3
#: A job waits this long for a book to load, and then lets other tables' jobs go first.
_GLANCE_SECONDS: Final = 0.02

# Each cache's keys have the table's code, so that no table can tell what another has asked.
_hinted = LRUCache[Hashable, Figures](1000)
_judged = LRUCache[Hashable, JudgedMove](3000)
#: The rules whose books are loaded. The solver keeps about this many.
_loaded = LRUCache[DaHuaRules, bool](4)
_loader = ThreadPoolExecutor(1, "books")

_logger = logging.getLogger("shaizhong")


class EveningView(Struct, frozen=True):
    #: Checksums of its first rounds, by which the page knows an evening that it has seen before.
    marks: list[int]
    lessons: tuple[Lesson, ...]
    #: How often each kind of mistake was made.
    faults: dict[str, int]
    judged: int
    good: int
    estimated: int
    mean_cost: float
    since: int | None
    costliest: tuple[JudgedMove, ...]
    pending: bool = False


class MistakeView(Struct, frozen=True):
    puzzle: Puzzle
    round: int
    names: tuple[str, ...]
    #: By seat, the kind of each bot.
    bots: list[str | None]
    played: Move


def hint(solved: Solved, table: Table, view: DaHuaView) -> str:
    check_may_speak(view)
    assert table.in_play
    return advice_on(solved, table.code, view, opponents_in(table, table.in_play, view))


def advice_on(
    solved: Solved, code: str, view: DaHuaView, opponents: Opponents, also: Sequence[Move] = ()
) -> str:
    [exact] = _exact_figures(code, solved, [(view, opponents)])
    if (key := (code, view, opponents.models, *also)) not in _hinted:
        _hinted[key] = figures_for(view, opponents, exact, also)
    return write_answer({"advice": advice_from(_hinted[key], opponents), "pending": False})


def of_round(solved: Solved, table: Table, token_hash: str | None, most: int, number: int) -> str:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    if not (rounds := finished_rounds(table, number, min(number + 1, table.first_unfinished))):
        raise Refused("round_not_reviewable")
    decisions, skipped = _sifted(table, token_hash, rounds[0], None)
    # A busy server may give only one solve, and then the asker's move should have it.
    asker = _name_of(table, token_hash)
    decisions = sorted(decisions[-most:], key=lambda each: each.player != asker)
    cases = [(each, opponents_in(table, rounds[0], each.view)) for each in decisions]
    moves = [*_judge(table.code, solved, cases), *skipped[-most:]]
    return write_answer({"moves": sorted(moves, key=attrgetter("number")), "pending": False})


def of_evening(solved: Solved, table: Table, token_hash: str | None, most: int) -> str:
    """The costliest of the asker's last ``most`` moves tonight. A watcher gets everybody's."""
    first = table.evening.first_round
    moves = _judge(table.code, solved, _latest_cases(table, token_hash, first, most))
    earliest = finished_rounds(table, first, min(first + most, table.first_unfinished))
    return _summary(moves, _marks(as_shown(table, round_, token_hash) for round_ in earliest))


@lru_cache(maxsize=32)
def read_pasted(text: bytes, asked: str | None, most: int) -> tuple[list[str], str | None, bytes]:
    """The players who can be reviewed, the one who will be, and what ``of_pasted`` needs."""
    replayed = notation.replay(text)
    decisions, _ = sift(rounds := numbered_rounds(replayed.record))
    spellings = {name_key(name): name for name in replayed.totals}
    moves = Counter(spellings[name_key(each.player)] for each in decisions)
    players = [name for name, _ in moves.most_common()]
    player = asked if asked in players else next(iter(players), None)
    own = [each for each in decisions if spellings[name_key(each.player)] == player]
    return players, player, pickle.dumps((own[-most:], _marks(round_ for _, round_ in rounds)))


def of_pasted(solved: Solved, digest: str, pickled: bytes) -> str:
    """The record's digest stands for a table's code."""
    decisions, marks = pickle.loads(pickled)
    cases = [(each, strangers(each.view)) for each in decisions]
    return _summary(_judge(digest, solved, cases), marks)


def mistakes(solved: Solved, table: Table, token_hash: str | None, most: int) -> str:
    """Puzzles from the costliest of the asker's last ``most`` moves. A watcher has none."""
    cases = _latest_cases(table, token_hash, 1, most) if table.holder(token_hash) else []
    bots = {each.name: each.bot for each in table.players.values()}
    found = []
    for posed in islice(mistakes_in(_judge(table.code, solved, cases)), _COSTLIEST):
        made = posed.mistake
        assert made
        kinds = list(map(bots.get, made.names))
        found.append(MistakeView(posed, made.round, made.names, kinds, made.move))
    return write_answer({"mistakes": found, "pending": False})


def numbered_puzzle(
    rules: str, seed: int, players: int | None, rating: int | None = None, topic: str | None = None
) -> str:
    return write_answer(puzzle(rules, seed=seed, players=players, rating=rating, topic=topic))


def solve(view: DaHuaView) -> bytes | None:
    """The figures are pickled, since the server passes them on without importing the coach."""
    figures = exact_for(view, strangers(view))
    return pickle.dumps(figures) if figures else None


@cached(LRUCache(32), key=state_of)
def _latest_cases(table: Table, token_hash: str | None, first: int, most: int) -> _Cases:
    """The asker's last ``most`` moves, from the round numbered ``first`` on."""
    latest = _latest_decisions(table, token_hash, first, most)
    return [(each, opponents_in(table, round_, each.view)) for round_, each in latest]


@cached(LRUCache(32), key=state_of)
def _latest_decisions(
    table: Table, token_hash: str | None, first: int, most: int
) -> list[tuple[RoundState, Decision]]:
    """These have a cache of their own, since the job may give way while it learns the players."""
    stop, asker = table.first_unfinished, _name_of(table, token_hash)
    found: list[tuple[RoundState, Decision]] = []
    for round_ in reversed(finished_rounds(table, max(first, stop - most), stop)):
        if len(found) < most:
            decisions, _ = _sifted(table, token_hash, round_, asker)
            found[:0] = [(round_, each) for each in decisions]
    return found[-most:]


def _judge(code: str, solved: Solved, cases: _Cases) -> list[JudgedMove]:
    exact = _exact_figures(code, solved, [(each.view, opponents) for each, opponents in cases])
    moves = []
    for (decision, opponents), figures in zip(cases, exact, strict=True):
        position = code, decision.view, opponents.models
        key = position, decision, decision.names  # a decision's equality ignores its view and names
        if key not in _judged:
            give_way()
            _judged[key] = judged(decision, opponents, figures, _hinted.get(position))
        moves.append(_judged[key])
    return moves


def _sifted(
    table: Table, token_hash: str | None, round_: RoundState, player: str | None
) -> tuple[list[Decision], list[SkippedMove]]:
    """The player's moves that can be judged from what the asker saw, and those that cannot."""
    assert round_.ordinal
    return sift([(round_.ordinal, as_shown(table, round_, token_hash))], player)


def _name_of(table: Table, token_hash: str | None) -> str | None:
    holder = table.holder(token_hash)
    return holder.name if holder else None


def _exact_figures(
    code: str, solved: Solved, positions: Iterable[tuple[DaHuaView, Opponents]]
) -> list[Figures | None]:
    """For each position, the book's figures or a solve's. None where it is to be estimated."""
    exact, off_book = [], []
    for view, opponents in positions:
        figures = None
        if wants_exact(view, opponents) and not (figures := _look_up(code, view)):
            off_book.append(view)
            figures = pickle.loads(pickled) if (pickled := solved.get(view)) else None
        exact.append(figures)
    if any(view not in solved for view in off_book):
        raise NeedsSolves(list(dict.fromkeys(off_book)))
    return exact


@lru_cache(maxsize=2000)
def _look_up(code: str, view: DaHuaView) -> Figures | None:
    # Figures that were worked out ahead need nothing compiled.
    if _loaded.get(view.rules) or from_hints(view):
        give_way()
        return _from_book(view)
    try:
        figures = _look_up_in_thread(code, view).result(_GLANCE_SECONDS)
    except TimeoutError:
        raise BookLoading from None
    if figures:
        _loaded[view.rules] = True
    return figures


@lru_cache(maxsize=32)
def _look_up_in_thread(_code: str, view: DaHuaView) -> Future[Figures | None]:
    """The first look in a book may have to compile the solver, which no job may wait for."""
    return _loader.submit(_from_book, view)


def _from_book(view: DaHuaView) -> Figures | None:
    try:
        return exact_for(view, strangers(view), effort=0)
    except Exception as error:
        if not isinstance(error, ShaizhongError):
            # Only the type: the message could hold a player's dice.
            _logger.error("Looking in a book failed with %s", type(error).__name__)
        return None


def _summary(moves: Sequence[JudgedMove], marks: list[int]) -> str:
    review = Review(tuple(moves), ())
    evening = EveningView(
        marks=marks,
        lessons=review.lessons,
        faults=dict(Counter(str(move.fault) for move in moves if move.fault)),
        judged=len(moves),
        good=sum(move.grade == "good" for move in moves),
        estimated=sum(move.source == "estimate" for move in moves),
        mean_cost=fmean([move.cost for move in moves] or [0]),
        since=moves[0].round if moves else None,
        costliest=review.costliest(_COSTLIEST),
    )
    return write_answer(evening)


def _marks(rounds: Iterable[Round]) -> list[int]:
    return [_mark(each) for each in islice((r for r in rounds if not r.void), _MARKS)]


def _mark(round_: Round) -> int:
    """The same however the round was typed, and whether it is read at its table or pasted."""
    cups = sorted(sorted(entry.dice) for entry in round_.entries if entry.dice)
    moves = [str(entry.move) for entry in round_.entries if entry.move not in SHAKES]
    return crc32(f"{cups}{moves}".encode())
