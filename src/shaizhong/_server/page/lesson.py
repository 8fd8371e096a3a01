"""A newcomer's first game: the standard example, played through the referee."""

from functools import cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.page.files import unless_cached
from shaizhong._table import Verdict, verdict_of
from shaizhong.games import Action, Call, DaHua
from shaizhong.games._internal import lowest_legal

_TEACHER, _LEARNER = 0, 1
_CUPS = ("13356", "23555")
_CALLS = (Call(3, 3), Call(3, 5), Call(4, 3), Call(4, 5), Call(5, 3))


class LessonTurn(Struct, frozen=True):
    last: str
    #: The lowest legal calls.
    calls: list[str]
    #: The call to make, or None to open.
    answer: str | None = None


class LessonEnding(Struct, frozen=True):
    """The fields of a table's round that the lesson shows."""

    last: str
    caller: int
    wild: bool
    most: int
    options: dict[str, str]
    result: Verdict


class LessonScript(Struct, frozen=True):
    """The learner's dice and turns, and the round as it ends."""

    dice: tuple[int, ...]
    turns: list[LessonTurn]
    round: LessonEnding


def lesson(request: Request) -> Response:
    return unless_cached(request, _lesson())


@cache
def _lesson() -> bytes:
    game = DaHua.deal(_CUPS)
    turns: list[LessonTurn] = []
    for call in _CALLS:
        game = game.apply(game.turn, call)
        if game.turn == _LEARNER:
            turns.append(LessonTurn(str(call), list(map(str, lowest_legal(game.calling)))))
        else:
            turns[-1] = replace(turns[-1], answer=str(call))
    game, last = game.apply(_LEARNER, Action.OPEN), _CALLS[-1]
    dice, result = game.cups[_LEARNER], verdict_of(game, (_TEACHER, _LEARNER))
    assert dice is not None
    assert result is not None
    ending = LessonEnding(
        last=str(last),
        caller=_TEACHER,
        wild=game.rules.is_wild(last),
        most=game.rules.most_quantity(game.players),
        options=game.rules.options(),
        result=result,
    )
    return msgspec.json.encode(LessonScript(dice, turns, ending))
