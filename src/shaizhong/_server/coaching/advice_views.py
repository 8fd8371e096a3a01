"""The coach's advice, in the shapes that the page is sent."""

from typing import Final

from shaizhong._server.coaching.responses import (
    AdviceView,
    ChoiceView,
    CupFaceView,
    CupView,
    EarlierMoveView,
    JudgedMoveView,
    PuzzleView,
    ReasonView,
    SkippedMoveView,
)
from shaizhong.coach import Advice, Choice, Cup, JudgedMove, Puzzle, Reason, SkippedMove
from shaizhong.coach._internal import (
    advice_from,
    fair_average,
    rules_to_explore,
    scale_of,
    shown_fields,
    telling_cups,
    written,
)
from shaizhong.games import DaHuaRules, DaHuaView

#: At a large table, only this many of the latest callers' cups are spoken of.
_MOST_CUPS: Final = 3


def puzzle_view(posed: Puzzle) -> PuzzleView:
    return PuzzleView(
        choices=list(map(str, posed.choices)),
        answer=str(posed.answer),
        advice=advice_view(posed.advice),
        presets=list(DaHuaRules.PRESETS),
    )


def judged_view(move: JudgedMove) -> JudgedMoveView:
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
        advice=advice_view(advice_from(move._figures, move._decision.opponents, ranges=False)),
    )


def skipped_view(move: SkippedMove) -> SkippedMoveView:
    return SkippedMoveView(move.round, move.number, move.player, str(move.move), move.why)


def advice_view(advice: Advice) -> AdviceView:
    view, last = advice.view, advice.view.calling.last
    assert view.seat is not None
    callers = [cup for cup in advice.cups if cup.reason.code != "no_calls"][:_MOST_CUPS]
    return AdviceView(
        source=advice.source,
        players=view.players,
        scale=scale_of(view),
        cup_sizes=list(telling_cups(view)),
        palifico=view.rules.palifico_round,
        seat=view.seat,
        dice=sorted(view.dice or ()),
        last=str(last) if last else None,
        history=[EarlierMoveView(seat, str(move)) for seat, move in view.history],
        moves=list(map(_choice, advice.moves)),
        cups=[_cup(view, cup) for cup in callers],
        known=list(advice.known),
        notes=list(map(_reason, advice.notes)),
        explorer_rules=str(rules) if (rules := rules_to_explore(view)) else None,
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
