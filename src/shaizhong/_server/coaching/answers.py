"""What the coach tells the page. Each answer is made in steps, and no step is made twice."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Final

from msgspec.structs import replace

from shaizhong._server.coaching.advice_views import (
    advice_view,
    judged_view,
    puzzle_view,
    skipped_view,
)
from shaizhong._server.coaching.exact_figures import ExactFigures
from shaizhong._server.coaching.learned_players import learned_players
from shaizhong._server.coaching.questions import Answer, Asking
from shaizhong._server.coaching.responses import (
    EveningView,
    HintView,
    Improvable,
    JudgedMoveView,
    MistakesView,
    MistakeView,
    PuzzleView,
    RoundReviewView,
    SkippedMoveView,
)
from shaizhong._server.coaching.seen_rounds import NumberedRounds
from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps
from shaizhong.coach import JudgedMove, Review
from shaizhong.coach._internal import (
    Decision,
    Figures,
    Opponents,
    advice_against,
    advice_from,
    as_seen,
    check_may_speak,
    estimated,
    forecast,
    is_solvable,
    judged_with,
    leaves_book,
    looked_at_twice,
    mistakes_in,
    sift,
    styles_of_bots,
    worth_second_looks,
)
from shaizhong.games import DaHuaView

_COSTLIEST: Final = 5
#: The figures of hints at full tables, which the round's review would otherwise work out again.
_hinted = Latest[tuple[str, DaHuaView], tuple[Opponents, Figures]](1000)


def hint(
    desk: Desk,
    asking: Asking,
    view: DaHuaView,
    names: Sequence[str],
    bots: Sequence[str | None],
    past: Steps[NumberedRounds],
) -> Steps[Answer]:
    """``past`` reads the finished rounds as the asker saw them, if anybody is to be learned."""
    check_may_speak(view)
    exact, styles, models = ExactFigures(desk, asking), styles_of_bots(view, bots), {}
    if len(styles) < view.players - 1:
        rounds = [round_ for _, round_ in (yield from past)]
        models = yield from learned_players(desk, (asking.code, names[view.seat or 0]), rounds)
    opponents = as_seen(view, names, models, styles)
    if view.players > 2:
        ahead = _as_hinted(asking.code, view, opponents) or forecast(view, (), opponents)
        _hinted.put((asking.code, view), (opponents, ahead))
        return Answer(HintView(advice_view(advice_from(view, ahead))))
    if leaves_book(view, opponents):
        return Answer(HintView(advice_view(advice_against(view, opponents, None))))
    figures = yield from exact.of(view)
    unsolved = [view] if not figures and exact.wants_solve(view) else []
    stands_in = exact.awaits_book or bool(unsolved and asking.may_solve)
    if stands_in:
        # The page will not show it, so the quickest will do.
        advice = advice_from(view, estimated(view))
    else:
        advice = advice_against(view, opponents, figures)
    body = HintView(advice_view(advice), provisional=not figures and is_solvable(view))
    return Answer(body, exact.awaits_book, unsolved, len(unsolved), stands_in)


def round_review(
    desk: Desk,
    asking: Asking,
    rounds: NumberedRounds,
    asker: str | None,
    most: int,
    bots: Mapping[str, str],
) -> Steps[Answer]:
    """Every move of one round whose dice the asker has seen, up to its last ``most``.

    ``bots`` has the kind of each bot, by its name.
    """
    exact, (decisions, skipped) = ExactFigures(desk, asking), sift(rounds)
    judged = yield from _judged(exact, asking.code, decisions[-most:])
    judged = yield from _with_second_looks(asking.code, judged, bots, asker)
    moves: list[JudgedMoveView | SkippedMoveView] = [*map(skipped_view, skipped[-most:])]
    for move in judged:
        moves.append(judged_view(move))
        yield None
    body = RoundReviewView(sorted(moves, key=lambda move: move.number))
    by_need = sorted(judged, key=lambda move: (move.player != asker, -move.cost))
    return _answer(exact, body, by_need, bots)


def evening_review(
    desk: Desk,
    asking: Asking,
    rounds: NumberedRounds,
    asker: str | None,
    most: int,
    bots: Mapping[str, str],
) -> Steps[Answer]:
    """The costliest of the asker's last ``most`` moves. A watcher gets everybody's."""
    exact, decisions = ExactFigures(desk, asking), (yield from _latest(rounds, asker, most))
    judged = yield from _judged(exact, asking.code, decisions)
    judged = yield from _with_second_looks(asking.code, judged, bots)
    faults = Review(tuple(judged), ()).costliest(most)
    body = EveningView(
        judged=len(judged),
        good=sum(move.grade == "good" for move in judged),
        estimated=sum(move.source == "estimate" for move in judged),
        mean_cost=fmean([move.cost for move in judged] or [0]),
        since=judged[0].round if judged else None,
        costliest=list(map(judged_view, faults[:_COSTLIEST])),
    )
    return _answer(exact, body, faults, bots)


def mistakes(
    desk: Desk,
    asking: Asking,
    rounds: NumberedRounds,
    asker: str | None,
    most: int,
    bots: Mapping[str, str],
) -> Steps[Answer]:
    """Puzzles from the costliest of the asker's last ``most`` moves."""
    exact, decisions = ExactFigures(desk, asking), (yield from _latest(rounds, asker, most))
    judged = yield from _judged(exact, asking.code, decisions)
    faults, found = Review(tuple(judged), ()).costliest(_COSTLIEST), []
    for made in faults:
        if posed := _puzzle_from(asking.code, made._decision, made):
            names = list(made._decision.names)
            kinds = list(map(bots.get, names))
            found.append(MistakeView(posed, made.round, names, kinds, str(made.move)))
        yield None
    # A puzzle must not change while it is being answered.
    return _answer(exact, MistakesView(found, provisional=True), faults, bots)


def _answer(
    exact: ExactFigures, body: Improvable, by_need: Iterable[JudgedMove], bots: Mapping[str, str]
) -> Answer:
    """``by_need`` has the moves that are worth a fresh solve, if they are off the book."""
    unsolved = [move for move in by_need if move.source == "estimate"]
    unsolved = [move for move in unsolved if exact.wants_solve(move._decision.view)]
    unsolved.sort(key=lambda move: move.player in bots)
    return Answer(
        replace(body, provisional=True) if exact.awaits_book else body,
        exact.awaits_book,
        [move._decision.view for move in unsolved],
        sum(move.player not in bots for move in unsolved),
    )


def _latest(rounds: NumberedRounds, asker: str | None, most: int) -> Steps[list[Decision]]:
    decisions: list[Decision] = []
    for round_ in reversed(rounds):
        if len(decisions) < most:
            decisions[:0] = sift([round_], asker)[0]
            yield None
    return decisions[-most:]


def _judged(
    exact: ExactFigures, code: str, decisions: Iterable[Decision]
) -> Steps[list[JudgedMove]]:
    judged = []
    for each in decisions:
        figures = yield from exact.of(each.view)
        judged.append(judged_with(each, figures) if figures else _by_estimate(code, each))
        yield None
    return judged


def _with_second_looks(
    code: str, moves: Sequence[JudgedMove], bots: Mapping[str, str], first: str | None = None
) -> Steps[list[JudgedMove]]:
    """A bot's move is not worth one."""
    judged = list(moves)
    for place in worth_second_looks(moves, first, passed_over=bots):
        decision = moves[place]._decision
        judged[place] = _by_second_look(code, decision, tuple(map(bots.get, decision.names)))
        yield None
    return judged


def _as_hinted(code: str, view: DaHuaView, opponents: Opponents) -> Figures | None:
    against, figures = _hinted.get((code, view)) or (None, None)
    return figures if against == opponents else None


# The code is part of each key, so that no table can tell what another has asked.
@lru_cache(maxsize=3000)
def _by_estimate(code: str, decision: Decision) -> JudgedMove:
    return judged_with(decision, estimated(decision.view, [decision.move]))


@lru_cache(maxsize=500)
def _by_second_look(code: str, decision: Decision, bots: tuple[str | None, ...]) -> JudgedMove:
    view = decision.view
    opponents = as_seen(view, decision.names, {}, styles_of_bots(view, bots))
    if (figures := _as_hinted(code, view, opponents)) and decision.move in figures.by_move:
        return judged_with(decision, figures)
    return looked_at_twice(decision, opponents)


@lru_cache(maxsize=500)
def _puzzle_from(code: str, decision: Decision, made: JudgedMove) -> PuzzleView | None:
    """Judged moves are equal whatever their positions, so the decision is in the key too."""
    return next((puzzle_view(posed) for posed, _ in mistakes_in([made])), None)
