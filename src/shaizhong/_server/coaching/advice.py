"""What the page is sent of the coach's advice, judged moves, lessons and puzzles."""

from dataclasses import replace
from typing import Final, Literal

from msgspec import Struct, structs

from shaizhong._server.wire import write
from shaizhong.bots._estimation import Source
from shaizhong.coach import Advice
from shaizhong.coach._internal import (
    Choice,
    Cup,
    JudgedMove,
    Lesson,
    Puzzle,
    Reason,
    SkippedMove,
    rules_to_explore,
    written,
)
from shaizhong.games import Action, Call, OpenMany

_OF_ANY_MOVE: Final = ("round", "number", "player", "move")
#: Of each of these types, only the listed attributes leave the server.
SENT: Final = {
    Choice: ("move", "probability", "win", "value", "cost", "true", "reasons"),
    Cup: ("seat", "wild", "at_least", "fair", "reason"),
    JudgedMove: (*_OF_ANY_MOVE, "cost", "grade", "fault", "best", "source", "names", "advice"),
    SkippedMove: (*_OF_ANY_MOVE, "why"),
    Lesson: ("fault", "count", "cost", "example", "rules"),
    Puzzle: ("seed", "rules", "topic", "difficulty", "choices", "answer", "advice"),
}


class EarlierMoveView(Struct, frozen=True):
    seat: int
    move: str


class AdviceView(Struct, frozen=True):
    """A position, and the advice on it."""

    source: Source
    headline: Reason
    players: int
    #: What a value weighs: only the chance of not losing, the stakes too, or the whole match.
    scale: Literal["win", "stake", "match"]
    #: By seat. Empty unless this is a match, or the cups differ.
    cup_sizes: tuple[int, ...]
    palifico: bool
    seat: int
    dice: list[int]
    last: str | None
    history: list[EarlierMoveView]
    moves: tuple[Choice, ...]
    cups: list[Cup]
    #: The seats whose past rounds the figures use.
    known: tuple[int, ...]
    notes: tuple[Reason, ...]
    #: What the explorer needs besides the history. None where it cannot show the position.
    explorer_rules: str | None


def write_answer(answer: object) -> str:
    """The JSON of an answer that holds the coach's own types."""
    return write(_plain(answer))


def _plain(value: object) -> object:
    match value:
        case None | str() | int() | float():
            return value
        case list() | tuple():
            return [_plain(each) for each in value]
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case Action() | Call() | OpenMany():
            return str(value)
        case Struct():
            return _plain(structs.asdict(value))
        case Reason():
            return {"code": value.code, "fields": value.shown}
        case Advice():
            return _plain(_advice_view(value))
        case Cup():  # its chances are many, and are only drawn
            short = {face: tuple(round(p, 3) for p in row) for face, row in value.at_least.items()}
            value = replace(value, at_least=short)
    sent = {name: getattr(value, name) for name in SENT[type(value)]}
    # Where a move is None, it is to let the call stand.
    return _plain(sent | {name: written(sent[name]) for name in ("move", "best") if name in sent})


def _advice_view(advice: Advice) -> AdviceView:
    view, last = advice.view, advice.view.calling.last
    assert view.seat is not None
    return AdviceView(
        source=advice.source,
        headline=advice.headline,
        players=view.players,
        scale=advice.scale,
        cup_sizes=advice.cup_sizes,
        palifico=view.rules.palifico_round,
        seat=view.seat,
        dice=sorted(view.dice or ()),
        last=str(last) if last else None,
        history=[EarlierMoveView(seat, str(move)) for seat, move in view.history],
        moves=advice.moves,
        cups=advice.telling_cups,
        known=advice.known,
        notes=advice.notes,
        explorer_rules=str(rules) if (rules := rules_to_explore(view)) else None,
    )
