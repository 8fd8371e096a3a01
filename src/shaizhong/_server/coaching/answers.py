"""What the coach tells the page. Nothing here runs on the event loop."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, Final

from shaizhong._server.coaching.desk import Answer
from shaizhong._server.coaching.solves import Question
from shaizhong.coach import Advice, JudgedMove, Reason, Review, puzzle
from shaizhong.coach._advice import advice_from, check_may_speak
from shaizhong.coach._cups import fair_average
from shaizhong.coach._fields import choice_figures, move_fields
from shaizhong.coach._figures import Figures, estimated, from_book, is_solvable
from shaizhong.coach._reasons import shown_fields
from shaizhong.coach._review import Decision, judge, judged_with, sift, unsolved
from shaizhong.games import DaHuaRules, DaHuaView
from shaizhong.notation import Round
from shaizhong.solver import find_book

_COSTLIEST: Final = 5
#: At a large table, only this many of the latest callers' cups are drawn.
_MOST_CUPS: Final = 3

Found = Mapping[Question, Figures | None]


def hint(code: str, found: Found, view: DaHuaView) -> Answer:
    check_may_speak(view)
    figures = from_book(view) or found.get((code, view)) or estimated(view)
    could_improve = figures.source == "estimate" and is_solvable(view) and (code, view) not in found
    return Answer({"advice": _advice(advice_from(view, figures))}, [view] * could_improve)


def round_review(
    code: str, found: Found, round_: tuple[int, Round], asker: str | None, most: int
) -> Answer:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    decisions, skipped = sift([round_])
    judged = _judged(code, found, decisions[-most:])
    moves = [*map(_explained, judged), *map(move_fields, skipped)]
    wanted = sorted(_unsolved(code, found, judged), key=lambda move: move.player != asker)
    body = {"moves": sorted(moves, key=lambda move: move["number"])}
    return Answer(body, [move._decision.view for move in wanted])


def evening_review(
    code: str, found: Found, rounds: Sequence[tuple[int, Round]], asker: str | None, most: int
) -> Answer:
    """The costliest of the asker's last ``most`` moves. A watcher gets everybody's."""
    judged = _judged(code, found, sift(rounds, asker)[0][-most:])
    costliest = Review(tuple(judged), ()).costliest(_COSTLIEST)
    body = {
        "judged": len(judged),
        "good": sum(move.grade == "good" for move in judged),
        "mean_cost": fmean([move.cost for move in judged] or [0]),
        "since": judged[0].round if judged else None,
        "costliest": list(map(_explained, costliest)),
    }
    return Answer(body, [move._decision.view for move in _unsolved(code, found, costliest)])


def posed(rules: str, seed: int) -> Answer:
    set_ = puzzle(rules, seed=seed)
    question = {"choices": list(map(str, set_.choices)), "answer": str(set_.answer)}
    presets = [preset for preset in DaHuaRules.PRESETS if find_book(preset)]
    return Answer(question | {"advice": _advice(set_.advice), "presets": presets})


def _judged(code: str, found: Found, decisions: Sequence[Decision]) -> list[JudgedMove]:
    return [
        judged_with(each, figures) if (figures := found.get((code, each.view))) else judge(each)
        for each in decisions
    ]


def _unsolved(code: str, found: Found, moves: Sequence[JudgedMove]) -> list[JudgedMove]:
    wanted = (moves[place] for place in unsolved(moves))
    return [move for move in wanted if (code, move._decision.view) not in found]


def _explained(move: JudgedMove) -> dict[str, Any]:
    return move_fields(move) | {"names": move._decision.names, "advice": _advice(move.advice)}


def _advice(advice: Advice) -> dict[str, Any]:
    view, rules = advice.view, advice.view.rules
    dice, last = tuple(sorted(view.dice or ())), view.calling.last
    heard = [cup for cup in advice.cups if cup.reason.code != "no_calls"][:_MOST_CUPS]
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
        for cup in heard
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
