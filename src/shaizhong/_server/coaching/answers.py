"""What the coach tells the page. Nothing here runs on the event loop."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, Final

from shaizhong._server.coaching.desk import Answer
from shaizhong._server.coaching.findings import Known
from shaizhong.coach import Advice, JudgedMove, Reason, Review, puzzle
from shaizhong.coach._internal import (
    Decision,
    advice_from,
    check_may_speak,
    choice_figures,
    estimated,
    fair_average,
    from_book,
    from_solve,
    is_solvable,
    judged_with,
    move_fields,
    shown_fields,
    sift,
)
from shaizhong.games import DaHuaRules, DaHuaView
from shaizhong.notation import Round
from shaizhong.solver import find_book

_COSTLIEST: Final = 5
#: At a large table, only this many of the latest callers' cups are spoken of.
_MOST_CUPS: Final = 3


def hint(known: Known, view: DaHuaView) -> Answer:
    check_may_speak(view)
    advice = advice_from(view, known.figures(view) or estimated(view))
    estimates = [view] if advice.source == "estimate" else []
    return _answer(known, {"advice": _advice(advice)}, estimates, estimates)


def round_review(known: Known, round_: tuple[int, Round], asker: str | None, most: int) -> Answer:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    decisions, skipped = sift([round_])
    judged = _judged(known, decisions[-most:])
    moves = [*map(_explained, judged), *map(move_fields, skipped[-most:])]
    estimates = _estimates(sorted(judged, key=lambda move: (move.player != asker, -move.cost)))
    body = {"moves": sorted(moves, key=lambda move: move["number"])}
    return _answer(known, body, estimates, estimates)


def evening_review(
    known: Known, rounds: Sequence[tuple[int, Round]], asker: str | None, most: int
) -> Answer:
    """The costliest of the asker's last ``most`` moves. A watcher gets everybody's."""
    judged = _judged(known, sift(rounds, asker)[0][-most:])
    faults = Review(tuple(judged), ()).costliest(most)
    body = {
        "judged": len(judged),
        "good": sum(move.grade == "good" for move in judged),
        "estimated": len(_estimates(judged)),
        "mean_cost": fmean([move.cost for move in judged] or [0]),
        "since": judged[0].round if judged else None,
        "costliest": list(map(_explained, faults[:_COSTLIEST])),
    }
    return _answer(known, body, _estimates(judged), _estimates(faults))


def _posed(address: tuple[str, int]) -> dict[str, Any]:
    posed = puzzle(address[0], seed=address[1])
    question = {"choices": list(map(str, posed.choices)), "answer": str(posed.answer)}
    presets = [preset for preset in DaHuaRules.PRESETS if find_book(preset)]
    return question | {"advice": _advice(posed.advice), "presets": presets}


#: What only a worker process does.
ERRANDS: Final[Mapping[str, Callable[[Any], object]]] = {
    "look up": from_book,
    "solve": from_solve,
    "pose": _posed,
}


def _answer(
    known: Known, body: dict[str, Any], estimates: list[DaHuaView], doubts: list[DaHuaView]
) -> Answer:
    """All estimates are looked for in the book, but only the ``doubts`` are worth a solve."""
    unread = [view for view in estimates if not known.is_looked_up(view) and is_solvable(view)]
    unsolved = [view for view in doubts if is_solvable(view) and not known.is_solved(view)]
    return Answer(body, unread, [view for view in unsolved if view not in unread])


def _judged(known: Known, decisions: Iterable[Decision]) -> list[JudgedMove]:
    return [
        judged_with(each, known.figures(each.view) or estimated(each.view, [each.move]))
        for each in decisions
    ]


def _estimates(moves: Iterable[JudgedMove]) -> list[DaHuaView]:
    return [move._decision.view for move in moves if move.source == "estimate"]


def _explained(move: JudgedMove) -> dict[str, Any]:
    return move_fields(move) | {"names": move._decision.names, "advice": _advice(move.advice)}


def _advice(advice: Advice) -> dict[str, Any]:
    view, rules = advice.view, advice.view.rules
    dice, last = tuple(sorted(view.dice or ())), view.calling.last
    callers = [cup for cup in advice.cups if cup.reason.code != "no_calls"][:_MOST_CUPS]
    cups = [
        {
            "seat": cup.seat,
            "wild": cup.wild,
            "reason": _reason(cup.reason),
            "faces": [
                {"face": face, "fair": round(fair_average(view, cup.seat, face), 3)}
                | {"at_least": [round(chance, 3) for chance in chances]}
                for face, chances in cup.at_least.items()
            ],
        }
        for cup in callers
    ]
    moves = [
        figures | {"reasons": list(map(_reason, choice.reasons))}
        for figures, choice in zip(choice_figures(advice), advice.moves, strict=True)
    ]
    return {
        "source": advice.source,
        "players": view.players,
        "has_pi": rules.max_stake > 1,
        "seat": view.seat,
        "dice": dice,
        "last": last and str(last),
        "history": [{"seat": seat, "move": str(move)} for seat, move in view.history],
        "moves": moves,
        "cups": cups,
    }


def _reason(reason: Reason) -> dict[str, Any]:
    return {"code": reason.code, "fields": shown_fields(reason)}
