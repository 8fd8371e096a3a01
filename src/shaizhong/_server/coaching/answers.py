"""What the coach tells the page. An answer is made in steps, once all of it can be final."""

import pickle
from collections.abc import Hashable, Sequence
from itertools import islice
from statistics import fmean
from typing import Final

from shaizhong._server.coaching.advice_views import (
    advice_view,
    judged_view,
    puzzle_view,
    skipped_view,
)
from shaizhong._server.coaching.exact_figures import sources_for
from shaizhong._server.coaching.learned_players import opponents_in
from shaizhong._server.coaching.questions import Answer, Asking, Reader, Wanted
from shaizhong._server.coaching.responses import (
    EveningView,
    HintView,
    JudgedMoveView,
    MistakesView,
    MistakeView,
    RoundReviewView,
    SkippedMoveView,
)
from shaizhong._server.coaching.seen_rounds import as_shown, finished_rounds
from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong._table import Refused, RoundState
from shaizhong.bots._estimation import Figures
from shaizhong.coach import JudgedMove, Review, SkippedMove
from shaizhong.coach._internal import (
    Decision,
    advice_from,
    check_may_speak,
    figures_for,
    judged,
    mistakes_in,
    sift,
)
from shaizhong.games import DaHuaView

_COSTLIEST: Final = 5


class _Kept:
    """What was worked out lately. A key has the table's code, the view and the players' models."""

    def __init__(self) -> None:
        self.hinted = Latest[Hashable, Figures](1000)
        self.judged = Latest[Hashable, JudgedMove](3000)


def hint(desk: Desk, asking: Asking, reader: Reader, view: DaHuaView) -> Steps[Answer]:
    check_may_speak(view)
    assert reader.table.in_play
    opponents = yield from opponents_in(desk, reader.table, reader.table.in_play, view)
    sources = yield from sources_for(desk, asking, [(view, opponents)])
    if isinstance(sources, Wanted):
        return sources
    hinted, key = desk.kept(_Kept).hinted, (asking.code, view, opponents.models)
    hinted.put(key, figures := hinted.get(key) or figures_for(view, opponents, sources[0]))
    return HintView(advice_view(advice_from(figures, opponents, ranges=False)))


def round_review(
    desk: Desk, asking: Asking, reader: Reader, number: int, most: int
) -> Steps[Answer]:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    if not (rounds := (yield from finished_rounds(desk, reader.table, number, number + 1))):
        raise Refused("round_not_reviewable")
    decisions, skipped = _sifted(reader, rounds[0], None)
    decisions = yield from _as_hinted(desk, reader, rounds, decisions[-most:])
    # A crowd may get only one solve, and then the asker's move should have it.
    decisions.sort(key=lambda each: each.names[each.view.seat or 0] != reader.name)
    moves = yield from _judged(desk, asking, decisions)
    if isinstance(moves, Wanted):
        return moves
    views: list[JudgedMoveView | SkippedMoveView] = [*map(skipped_view, skipped[-most:])]
    for move in moves:
        views.append(judged_view(move))
        yield None
    return RoundReviewView(sorted(views, key=lambda move: move.number))


def evening_review(desk: Desk, asking: Asking, reader: Reader, most: int) -> Steps[Answer]:
    """The costliest of the asker's last ``most`` moves tonight. A watcher gets everybody's."""
    decisions = yield from _latest(desk, reader, reader.table.evening.first_round, most)
    return (yield from _evening(desk, asking, decisions))


def pasted_review(
    desk: Desk, asking: Asking, pickled_rounds: bytes, player: str | None, most: int
) -> Steps[Answer]:
    decisions: list[Decision] = []
    for round_ in reversed(pickle.loads(pickled_rounds)):
        if len(decisions) < most:
            decisions[:0] = sift([round_], player)[0]
            yield None
    return (yield from _evening(desk, asking, decisions[-most:]))


def mistakes(desk: Desk, asking: Asking, reader: Reader, most: int) -> Steps[Answer]:
    """Puzzles from the costliest of the asker's last ``most`` moves."""
    moves = yield from _judged(desk, asking, (yield from _latest(desk, reader, 1, most)))
    if isinstance(moves, Wanted):
        return moves
    bots, found = {each.name: each.bot for each in reader.table.players.values()}, []
    for posed, made in islice(mistakes_in(moves, ranges=False), _COSTLIEST):
        names = list(made._decision.names)
        kinds = list(map(bots.get, names))
        found.append(MistakeView(puzzle_view(posed), made.round, names, kinds, str(made.move)))
        yield None
    return MistakesView(found)


def _evening(desk: Desk, asking: Asking, decisions: Sequence[Decision]) -> Steps[Answer]:
    moves = yield from _judged(desk, asking, decisions)
    if isinstance(moves, Wanted):
        return moves
    return EveningView(
        judged=len(moves),
        good=sum(move.grade == "good" for move in moves),
        estimated=sum(move.source == "estimate" for move in moves),
        mean_cost=fmean([move.cost for move in moves] or [0]),
        since=moves[0].round if moves else None,
        costliest=list(map(judged_view, Review(tuple(moves), ()).costliest(_COSTLIEST))),
    )


def _latest(desk: Desk, reader: Reader, first: int, most: int) -> Steps[list[Decision]]:
    """The asker's last ``most`` moves, from the round numbered ``first`` on."""
    stop = reader.table.first_unfinished
    rounds = yield from finished_rounds(desk, reader.table, max(first, stop - most), stop)
    decisions: list[Decision] = []
    for round_ in reversed(rounds):
        if len(decisions) < most:
            decisions[:0] = _sifted(reader, round_, reader.name)[0]
            yield None
    return (yield from _as_hinted(desk, reader, rounds, decisions[-most:]))


def _sifted(
    reader: Reader, round_: RoundState, player: str | None
) -> tuple[list[Decision], list[SkippedMove]]:
    assert round_.ordinal
    return sift([(round_.ordinal, as_shown(reader.table, round_, reader.token_hash))], player)


def _as_hinted(
    desk: Desk, reader: Reader, rounds: Sequence[RoundState], decisions: Sequence[Decision]
) -> Steps[list[Decision]]:
    """Each with what a hint would have known of the players in its round."""
    by_ordinal, known = {round_.ordinal: round_ for round_ in rounds}, []
    for each in decisions:
        opponents = yield from opponents_in(desk, reader.table, by_ordinal[each.round], each.view)
        known.append(each._replace(opponents=opponents))
        yield None
    return known


def _judged(
    desk: Desk, asking: Asking, decisions: Sequence[Decision]
) -> Steps[list[JudgedMove] | Wanted]:
    sources = yield from sources_for(desk, asking, [(d.view, d.opponents) for d in decisions])
    if isinstance(sources, Wanted):
        return sources
    kept, moves = desk.kept(_Kept), []
    for each, its_sources in zip(decisions, sources, strict=True):
        position = asking.code, each.view, each.opponents.models
        key = position, each.round, each.names, each.move
        moves.append(kept.judged.get(key) or judged(each, its_sources, kept.hinted.get(position)))
        kept.judged.put(key, moves[-1])
        yield None
    return moves
