"""The coach's advice on a position, in the shape that hints, reviews and puzzles send it."""

from typing import Any, Literal

from msgspec import Struct

from shaizhong.bots._estimation import Source
from shaizhong.coach import Advice
from shaizhong.coach._internal import Choice, Cup, Reason, rules_to_explore, written


class ReasonView(Struct, frozen=True):
    """A sentence, which the page puts into words."""

    code: str
    fields: dict[str, Any]


class ChoiceView(Struct, frozen=True):
    #: A written move, or "wait".
    move: str
    probability: float
    win: float
    value: float
    cost: float
    true: float
    reasons: list[ReasonView]


class CupFaceView(Struct, frozen=True):
    face: int
    #: How many a cup would hold on average, if its calls told nothing.
    fair: float
    at_least: list[float]


class CupView(Struct, frozen=True):
    seat: int
    wild: bool
    reason: ReasonView
    faces: list[CupFaceView]


class EarlierMoveView(Struct, frozen=True):
    seat: int
    move: str


class AdviceView(Struct, frozen=True):
    """A position, and the advice on it."""

    source: Source
    headline: ReasonView
    players: int
    #: What a value weighs: only the chance of not losing, the stakes too, or the whole match.
    scale: Literal["win", "stake", "match"]
    #: By seat. Empty unless this is a match, or the cups differ.
    cup_sizes: list[int]
    palifico: bool
    seat: int
    dice: list[int]
    last: str | None
    history: list[EarlierMoveView]
    moves: list[ChoiceView]
    cups: list[CupView]
    #: The seats whose past rounds the figures use.
    known: list[int]
    notes: list[ReasonView]
    #: What the explorer needs besides the history. None where it cannot show the position.
    explorer_rules: str | None


def advice_view(advice: Advice) -> AdviceView:
    view, last = advice.view, advice.view.calling.last
    assert view.seat is not None
    return AdviceView(
        source=advice.source,
        headline=_reason(advice.headline),
        players=view.players,
        scale=advice.scale,
        cup_sizes=list(advice.cup_sizes),
        palifico=view.rules.palifico_round,
        seat=view.seat,
        dice=sorted(view.dice or ()),
        last=str(last) if last else None,
        history=[EarlierMoveView(seat, str(move)) for seat, move in view.history],
        moves=list(map(_choice, advice.moves)),
        cups=list(map(_cup, advice.telling_cups)),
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


def _cup(cup: Cup) -> CupView:
    faces = [
        CupFaceView(
            face=face,
            fair=round(cup.fair[face], 3),
            at_least=[round(chance, 3) for chance in chances],
        )
        for face, chances in cup.at_least.items()
    ]
    return CupView(cup.seat, cup.wild, _reason(cup.reason), faces)


def _reason(reason: Reason) -> ReasonView:
    return ReasonView(reason.code, reason.shown)
