"""What the coach says, as plain data for JSON."""

from typing import Any

from shaizhong.coach._advice import Advice
from shaizhong.coach._review import JudgedMove, SkippedMove
from shaizhong.games import Move


def written(move: Move | None) -> str:
    return "wait" if move is None else str(move)


def choice_figures(advice: Advice) -> list[dict[str, Any]]:
    figures = ("probability", "win", "value", "cost", "true")
    return [
        {"move": written(choice.move)} | {name: getattr(choice, name) for name in figures}
        for choice in advice.moves
    ]


def move_fields(move: JudgedMove | SkippedMove) -> dict[str, Any]:
    fields = {"round": move.round, "number": move.number, "player": move.player}
    fields["move"] = str(move.move)
    if isinstance(move, SkippedMove):
        return fields | {"why": move.why}
    verdict = {"cost": move.cost, "grade": move.grade, "best": written(move.best)}
    return fields | verdict | {"source": move.source}
