"""A newcomer's first game: the standard example, played through the referee."""

from functools import cache
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.page.files import unless_cached
from shaizhong._table import verdict_of
from shaizhong.games import Action, Call, DaHua
from shaizhong.games._internal import lowest_legal

_TEACHER, _LEARNER = 0, 1
_CUPS = ("13356", "23555")
_CALLS = (Call(3, 3), Call(3, 5), Call(4, 3), Call(4, 5), Call(5, 3))


def lesson(request: Request) -> Response:
    return unless_cached(request, _lesson())


@cache
def _lesson() -> bytes:
    game = DaHua.deal(_CUPS)
    turns: list[dict[str, Any]] = []
    for call in _CALLS:
        game = game.apply(game.turn, call)
        if game.turn == _LEARNER:
            turns.append({"last": str(call), "calls": list(map(str, lowest_legal(game.calling)))})
        else:
            turns[-1]["answer"] = str(call)
    game, last = game.apply(_LEARNER, Action.OPEN), _CALLS[-1]
    ending = {
        "last": str(last),
        "caller": _TEACHER,
        "wild": game.rules.is_wild(last),
        "most": game.rules._most_quantity(game.players),
        "options": game.rules.options(),
        "result": verdict_of(game, (_TEACHER, _LEARNER)),
    }
    return msgspec.json.encode({"dice": game.cups[_LEARNER], "turns": turns, "round": ending})
