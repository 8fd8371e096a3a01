"""A review, drawn in the terminal or written as JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from statistics import fmean
from typing import Any, Final

from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from shaizhong._cli import _coaching
from shaizhong._cli._coaching import move_words
from shaizhong._cli._screen import Screen, digits
from shaizhong._cli.options import language, words
from shaizhong.coach import JudgedMove, Review, SkippedMove
from shaizhong.coach._internal import ProgressTracker, scale_of, unsolved, written

_STYLES: Final = {"good": "", "slip": "yellow", "mistake": "red", "blunder": "bold red"}


@contextmanager
def progress_bar() -> Iterator[ProgressTracker]:
    console = Screen(stderr=True).console
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:

        def track(places: Sequence[int], stage: str) -> Iterable[int]:
            return bar.track(places, description=words(f"coach.stage.{stage}"))

        yield track


def review_fields(review: Review, worst: int) -> dict[str, Any]:
    costliest = review.costliest(worst)
    return {
        "moves": list(map(_move_fields, review.moves)),
        "skipped": list(map(_move_fields, review.skipped)),
        "costliest": [
            _move_fields(move) | {"advice": _coaching.advice_fields(move.advice)}
            for move in costliest
        ],
    }


def _move_fields(move: JudgedMove | SkippedMove) -> dict[str, Any]:
    fields = {"round": move.round, "number": move.number, "player": move.player}
    fields["move"] = str(move.move)
    if isinstance(move, SkippedMove):
        return fields | {"why": move.why}
    verdict = {"cost": move.cost, "grade": move.grade, "best": written(move.best)}
    return fields | verdict | {"source": move.source}


def show_review(review: Review, worst: int) -> None:
    screen = Screen()
    show_moves(screen, review)
    if review.moves:
        screen.line()
        columns = ("player", "moves", "mean_cost", "faults")
        screen.table(_totals(review.moves), _headings(columns), "<>>>")
    if review.moves and worst:
        costliest = review.costliest(worst)
        screen.line(
            "\n", words("coach.costliest" if costliest else "coach.no_faults"), style="bold"
        )
        explain(screen, costliest)


def show_moves(screen: Screen, review: Review) -> None:
    if review.moves:
        columns = ("round", "player", "dice", "move", "cost", "source", "verdict")
        screen.table(_rows(review.moves), _headings(columns), "><<<><<")
        scales = {scale_of(move._decision.view) for move in review.moves}
        # The others' notes hold of plain rounds too.
        for scale in sorted(scales - {"win"} or scales):
            screen.line(words(f"coach.cost_note.{scale}"), style="dim")
    else:
        screen.line(words("coach.nothing_judged"))
    if count := len(unsolved(review.moves)):
        screen.line(words("coach.unsolved", count=count), style="yellow")
    for why, count in Counter(move.why for move in review.skipped).items():
        screen.line(words("coach.skipped", count=count, why=f"skipped.{why}"), style="dim")


def explain(screen: Screen, moves: Iterable[JudgedMove]) -> None:
    """Each move beside the better one."""
    for move in moves:
        advice, names = move.advice, move._decision.names
        title = words("coach.fault", round=move.round, name=move.player, move=move_words(move.move))
        screen.line("\n", (title, "bold"), "   ", words("coach.holding"), digits(_dice(move)))
        _coaching.show_calls(screen, advice.view, names)
        if (cup := advice.cups[0]).reason.code != "no_calls":
            screen.line(cup.reason.message(language(), name=names[cup.seat]))
        _coaching.show_choices(screen, advice, map(advice.choice, (move.best, move.move)))
        _coaching.show_source(screen, advice)


def _headings(columns: Iterable[str]) -> list[str]:
    return [words(f"coach.heading.{column}") for column in columns]


def _dice(move: JudgedMove) -> tuple[int, ...]:
    return tuple(sorted(move._decision.view.dice or ()))


def _rows(moves: Iterable[JudgedMove]) -> Iterator[list[object]]:
    number = None
    for move in moves:
        verdict = ""
        if move.grade != "good":
            verdict = words("coach.better", grade=f"grade.{move.grade}", move=move_words(move.best))
        yield [
            move.round if move.round != number else "",
            move.player,
            "".join(map(str, _dice(move))),
            move_words(move.move),
            Text(f"{move.cost:.1%}", _STYLES[move.grade]),
            Text(words(f"source.{move.source}"), "dim"),
            Text(verdict, _STYLES[move.grade]),
        ]
        number = move.round


def _totals(moves: Iterable[JudgedMove]) -> Iterator[list[object]]:
    by_player = defaultdict(list)
    for move in moves:
        by_player[move.player].append(move)
    for player, own in by_player.items():
        faults = sum(move.grade in ("mistake", "blunder") for move in own)
        yield [player, len(own), f"{fmean(move.cost for move in own):.1%}", faults]
