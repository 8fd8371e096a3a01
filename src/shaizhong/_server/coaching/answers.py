"""What the coach tells the page. Nothing here runs on the event loop."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, Final

from msgspec.structs import replace

from shaizhong._server.coaching.cache import CacheSnapshot
from shaizhong._server.coaching.responses import (
    AdviceView,
    ChoiceView,
    CupFaceView,
    CupView,
    EarlierMoveView,
    EveningView,
    HintView,
    Improvable,
    JudgedMoveView,
    PuzzleView,
    ReasonView,
    RoundReviewView,
    SkippedMoveView,
)
from shaizhong._server.coaching.service import Answer
from shaizhong.coach import Advice, Choice, Cup, JudgedMove, Reason, Review, SkippedMove, puzzle
from shaizhong.coach._internal import (
    Decision,
    advice_from,
    check_may_speak,
    estimated,
    fair_average,
    from_book,
    from_solve,
    is_solvable,
    judged_with,
    shown_fields,
    sift,
    written,
)
from shaizhong.games import DaHuaRules, DaHuaView
from shaizhong.notation import Round
from shaizhong.solver import find_book

_COSTLIEST: Final = 5
#: At a large table, only this many of the latest callers' cups are spoken of.
_MOST_CUPS: Final = 3


def hint(cached: CacheSnapshot, view: DaHuaView) -> Answer:
    check_may_speak(view)
    advice = advice_from(view, cached.figures(view) or estimated(view))
    estimates = [view] if advice.source == "estimate" else []
    body = HintView(_advice(advice), provisional=any(map(is_solvable, estimates)))
    return _answer(cached, body, estimates, estimates)


def round_review(
    cached: CacheSnapshot, round_: tuple[int, Round], asker: str | None, most: int
) -> Answer:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    decisions, skipped = sift([round_])
    judged = _judged(cached, decisions[-most:])
    moves: list[JudgedMoveView | SkippedMoveView] = [
        *map(_explained, judged),
        *map(_skipped, skipped[-most:]),
    ]
    estimates = _estimates(sorted(judged, key=lambda move: (move.player != asker, -move.cost)))
    body = RoundReviewView(sorted(moves, key=lambda move: move.number))
    return _answer(cached, body, estimates, estimates)


def evening_review(
    cached: CacheSnapshot, rounds: Sequence[tuple[int, Round]], asker: str | None, most: int
) -> Answer:
    """The costliest of the asker's last ``most`` moves. A watcher gets everybody's."""
    judged = _judged(cached, sift(rounds, asker)[0][-most:])
    faults = Review(tuple(judged), ()).costliest(most)
    body = EveningView(
        judged=len(judged),
        good=sum(move.grade == "good" for move in judged),
        estimated=len(_estimates(judged)),
        mean_cost=fmean([move.cost for move in judged] or [0]),
        since=judged[0].round if judged else None,
        costliest=list(map(_explained, faults[:_COSTLIEST])),
    )
    return _answer(cached, body, _estimates(judged), _estimates(faults))


def _puzzle_answer(address: tuple[str, int]) -> PuzzleView:
    posed = puzzle(address[0], seed=address[1])
    return PuzzleView(
        choices=list(map(str, posed.choices)),
        answer=str(posed.answer),
        advice=_advice(posed.advice),
        presets=[preset for preset in DaHuaRules.PRESETS if find_book(preset)],
    )


#: What only a worker process does.
JOBS: Final[Mapping[str, Callable[[Any], object]]] = {
    "look up": from_book,
    "solve": from_solve,
    "puzzle": _puzzle_answer,
}


def _answer(
    cached: CacheSnapshot,
    body: Improvable,
    estimates: list[DaHuaView],
    worth_solving: list[DaHuaView],
) -> Answer:
    """All estimates are looked for in the book, but only the ``worth_solving`` are solved."""
    not_looked_up = [
        view for view in estimates if not cached.is_looked_up(view) and is_solvable(view)
    ]
    unsolved = [view for view in worth_solving if is_solvable(view) and not cached.is_solved(view)]
    if not_looked_up:
        body = replace(body, provisional=True)
    return Answer(body, not_looked_up, [view for view in unsolved if view not in not_looked_up])


def _judged(cached: CacheSnapshot, decisions: Iterable[Decision]) -> list[JudgedMove]:
    return [
        judged_with(each, cached.figures(each.view) or estimated(each.view, [each.move]))
        for each in decisions
    ]


def _estimates(moves: Iterable[JudgedMove]) -> list[DaHuaView]:
    return [move._decision.view for move in moves if move.source == "estimate"]


def _explained(move: JudgedMove) -> JudgedMoveView:
    return JudgedMoveView(
        round=move.round,
        number=move.number,
        player=move.player,
        move=str(move.move),
        cost=move.cost,
        grade=move.grade,
        best=written(move.best),
        source=move.source,
        names=list(move._decision.names),
        advice=_advice(move.advice),
    )


def _skipped(move: SkippedMove) -> SkippedMoveView:
    return SkippedMoveView(move.round, move.number, move.player, str(move.move), move.why)


def _advice(advice: Advice) -> AdviceView:
    view, last = advice.view, advice.view.calling.last
    assert view.seat is not None
    callers = [cup for cup in advice.cups if cup.reason.code != "no_calls"][:_MOST_CUPS]
    return AdviceView(
        source=advice.source,
        players=view.players,
        has_pi=view.rules.max_stake > 1,
        seat=view.seat,
        dice=sorted(view.dice or ()),
        last=str(last) if last else None,
        history=[EarlierMoveView(seat, str(move)) for seat, move in view.history],
        moves=list(map(_choice, advice.moves)),
        cups=[_cup(view, cup) for cup in callers],
    )


def _choice(choice: Choice) -> ChoiceView:
    return ChoiceView(
        move=written(choice.move),
        probability=choice.probability,
        win=choice.win,
        value=choice.value,
        cost=choice.cost,
        true=choice.true,
        reasons=list(map(_reason, choice.reasons)),
    )


def _cup(view: DaHuaView, cup: Cup) -> CupView:
    faces = [
        CupFaceView(
            face=face,
            fair=round(fair_average(view, cup.seat, face), 3),
            at_least=[round(chance, 3) for chance in chances],
        )
        for face, chances in cup.at_least.items()
    ]
    return CupView(cup.seat, cup.wild, _reason(cup.reason), faces)


def _reason(reason: Reason) -> ReasonView:
    return ReasonView(reason.code, shown_fields(reason))
