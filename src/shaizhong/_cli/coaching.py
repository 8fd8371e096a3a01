"""The coach's advice, reviews and tells, drawn in the terminal or written as JSON."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from itertools import zip_longest
from typing import Any, Final

from rich.cells import cell_len
from rich.text import Text

from shaizhong._cli.options import language, sentences, words
from shaizhong._cli.screen import Screen, digits, progress_display
from shaizhong.coach import Advice, Habits, Review
from shaizhong.coach._internal import (
    Choice,
    Cup,
    Evidence,
    JudgedMove,
    Lesson,
    ProgressTracker,
    Reason,
    SkippedMove,
    Tell,
    before_keeping,
    percent,
    written,
    written_dice,
)
from shaizhong.games import Action, DaHuaView, Move
from shaizhong.solver import Book
from shaizhong.solver._internal import trusted_book

_CELLS_PER_DIE: Final = 6
_ROOMY: Final = 64

_STYLES: Final = {"good": "", "slip": "yellow", "mistake": "red", "blunder": "bold red"}
_BAR_WIDTH: Final = 20


def move_words(move: Move | str | None) -> str:
    return words("coach.wait") if move is None else words("coach.move", move=str(move))


def seat_names(view: DaHuaView, given: Sequence[str | None] = ()) -> list[str]:
    """What to call each seat, where not all of them are ``given`` a name."""
    if view.players == 2:
        names = [words("coach.they")] * 2
    else:
        names = [words("coach.seat", number=seat + 1) for seat in range(view.players)]
    names = [own or usual for own, usual in zip_longest(given, names)]
    return [words("coach.you") if seat == view.seat else name for seat, name in enumerate(names)]


def advice_fields(advice: Advice, given: Sequence[str | None] = ()) -> dict[str, Any]:
    names = seat_names(advice.view, given)
    moves = [
        {"move": written(choice.move)}
        | {name: getattr(choice, name) for name in ("probability", "win", "value", "cost", "true")}
        | ({"win_range": choice.win_range} if choice.win_range else {})
        | {"reason": _said(choice.reasons)}
        for choice in advice.moves
    ]
    cups = [
        {"seat": cup.seat, "wild": cup.wild, "at_least": cup.at_least}
        | {"reason": cup.reason.message(language(), name=names[cup.seat])}
        for cup in advice.cups
    ]
    basis = {"known": advice.known, "note": _said(advice.notes)}
    headline = advice.headline.message(language())
    return {"source": advice.source, "headline": headline, "moves": moves, "cups": cups} | basis


def thinking() -> AbstractContextManager[object]:
    return Screen(stderr=True).console.status(words("coach.thinking"))


def show_headline(screen: Screen, advice: Advice) -> None:
    screen.line(advice.headline.message(language()), style="bold")


def show_asked(advice: Advice, given: Sequence[str | None], book: Book | None) -> None:
    """Advice on a position that was typed in, with the position as it was understood."""
    screen, names = Screen(), seat_names(advice.view, given)
    show_headline(screen, advice)
    screen.line()
    show_position(screen, advice, names)
    _show_reshake(screen, advice.view, book)
    show_advice(screen, advice, names)


def show_advice(
    screen: Screen, advice: Advice, names: Sequence[str], choices: Iterable[Choice] | None = None
) -> None:
    _show_cups(screen, advice, names)
    screen.line()
    _show_choices(screen, advice, advice.moves if choices is None else choices)
    _show_source(screen, advice)


def show_position(screen: Screen, advice: Advice, names: Sequence[str]) -> None:
    view = advice.view
    last, dice = view.calling.last, tuple(sorted(view.dice or ()))
    screen.dice(dice, view.rules.matches(dice, last) if last else None)
    _show_calls(screen, advice, names)


def _show_reshake(screen: Screen, view: DaHuaView, book: Book | None) -> None:
    """Advice on a first call takes the dice as kept, which a straight need not be."""
    if not (earlier := before_keeping(view)):
        return
    book = (book or trusted_book(view.rules)) if view.players == 2 else None
    chance = percent(book.policy(earlier).get(Action.ROLL, 0)) if book else None
    by_book = words("coach.book_reshakes", chance=chance) if chance else ""
    screen.line(sentences(words("coach.may_reshake"), by_book, words("coach.if_kept")))


def _show_calls(screen: Screen, advice: Advice, names: Sequence[str]) -> None:
    view = advice.view
    if cups := advice.cup_sizes:
        held = [
            words("coach.holds", name=name, held=n) for name, n in zip(names, cups, strict=True)
        ]
        screen.line(words("coach.dice_left", cups=held))
    if view.rules.palifico_round:
        screen.line(words("coach.palifico"))
    calls = [words("coach.said", name=names[s], move=move_words(m)) for s, m in view.history]
    screen.line(words("coach.calls", calls=calls) if calls else words("coach.first_call"))


def _show_cups(screen: Screen, advice: Advice, names: Sequence[str]) -> None:
    """A picture of the last caller's cup, and a sentence on each of the latest callers'."""
    view = advice.view
    callers = advice.telling_cups
    if not callers:
        return
    cup = next((cup for cup in callers if cup.seat == view.calling.caller), callers[0])
    title = "coach.cup" if view.players == 2 else "coach.cup_of"
    screen.line()
    screen.line(words(title, name=names[cup.seat]), style="bold")
    face, average, fair = headings("face", "average", "fair")
    titles = [face, words("coach.with_ones" if cup.wild else "coach.no_ones"), average, fair]
    screen.table((_face_row(screen, view, cup, face) for face in cup.at_least), titles, "<<>>")
    for cup in callers:
        screen.line(cup.reason.message(language(), name=names[cup.seat]))


def _show_choices(screen: Screen, advice: Advice, choices: Iterable[Choice]) -> None:
    has_value = advice.scale != "win"
    columns = ["move", "play", "win" if advice.view.players == 2 else "safe"]
    columns += ["value"] * has_value + ["why"]
    rows = [
        (
            Text(move_words(choice.move), "bold" if choice.probability else ""),
            percent(choice.probability),
            percent(choice.win),
            *([f"{choice.value:+.2f}"] if has_value else []),
            _said(choice.reasons),
        )
        for choice in choices
    ]
    screen.table(rows, headings(*columns), f"<{'>' * (len(columns) - 2)}<")


def _show_source(screen: Screen, advice: Advice) -> None:
    source = sentences(words(f"source.{advice.source}.note"), _said(advice.notes))
    notes = []
    if (scale := advice.scale) != "win":
        notes.append(f"coach.value_note.{scale}")
        if advice.source == "estimate" and any(c.move is Action.PI for c in advice.moves):
            notes.append("coach.pi_marked_down")
    screen.line(sentences(source, *map(words, notes)), style="dim")


def _said(reasons: Iterable[Reason]) -> str:
    return sentences(*(reason.message(language()) for reason in reasons))


def _face_row(screen: Screen, view: DaHuaView, cup: Cup, face: int) -> list[Text | str]:
    full, empty = "#." if screen.console.options.ascii_only else "█·"
    average, fair = sum(cup.at_least[face]), cup.fair[face]
    per_die = _CELLS_PER_DIE if screen.console.width >= _ROOMY else _CELLS_PER_DIE // 2
    cells, filled = per_die * len(cup.at_least[face]), round(per_die * average)
    is_called = view.calling.last is not None and face == view.calling.last.face
    bar = Text.assemble(
        (full * filled, "yellow" if is_called else "blue"), (empty * (cells - filled), "dim")
    )
    return [str(face), bar, f"{average:.1f}", Text(f"{fair:.1f}", "dim")]


@contextmanager
def progress_bar() -> Iterator[ProgressTracker]:
    with progress_display() as bar:

        def track(places: Sequence[int], stage: str) -> Iterable[int]:
            return bar.track(places, description=words(f"coach.stage.{stage}"))

        yield track


def review_fields(review: Review, worst: int) -> dict[str, Any]:
    costliest = review.costliest(worst)
    return {
        "lessons": list(map(_lesson_fields, review.lessons)),
        "scores": review.scores,
        "moves": list(map(_move_fields, review.moves)),
        "skipped": list(map(_move_fields, review.skipped)),
        "costliest": [
            _move_fields(move) | {"advice": advice_fields(move.advice)} for move in costliest
        ],
    }


def _lesson_fields(lesson: Lesson) -> dict[str, Any]:
    headline = lesson.example.advice.headline.message(language())
    return {
        "player": lesson.player,
        "fault": lesson.fault,
        "count": lesson.count,
        "cost": lesson.cost,
        "text": lesson.message(language()),
        "example": _move_fields(lesson.example) | {"headline": headline},
        "practice": _practice(lesson),
    }


def _practice(lesson: Lesson) -> str:
    """The command that sets puzzles on it, at the table where it went wrong."""
    table = ["--players", str(lesson.example.view.players), "--rules", lesson.rules]
    return shlex.join(["shaizhong", "puzzle", "--count", "5", "--topic", lesson.fault, *table])


def _move_fields(move: JudgedMove | SkippedMove) -> dict[str, Any]:
    fields = {"round": move.round, "number": move.number, "player": move.player}
    fields["move"] = str(move.move)
    if isinstance(move, SkippedMove):
        return fields | {"why": move.why}
    verdict = {"cost": move.cost, "grade": move.grade, "best": written(move.best)}
    return fields | verdict | {"source": move.source, "fault": move.fault}


def show_review(review: Review, worst: int) -> None:
    screen = Screen()
    if review.lessons:
        screen.line(words("coach.lessons"), "\n", style="bold")
    for number, lesson in enumerate(review.lessons, 1):
        _show_lesson(screen, number, lesson)
    show_moves(screen, review)
    if review.moves:
        screen.line()
        screen.table(_totals(review), headings("player", "moves", "score", "faults"), "<>>>")
    if review.moves and worst:
        costliest = review.costliest(worst)
        screen.line(
            "\n", words("coach.costliest" if costliest else "coach.no_faults"), style="bold"
        )
        explain(screen, costliest)


def _show_lesson(screen: Screen, number: int, lesson: Lesson) -> None:
    made, fault = lesson.example, f"fault.{lesson.fault}"
    last, dice = made.view.calling.last, written_dice(made.view.dice)
    example = "coach.lesson.example" if last else "coach.lesson.example.first"
    screen.line(
        words("coach.lesson.title", number=number, name=lesson.player, fault=fault), style="bold"
    )
    cost = round(lesson.cost, 1) or round(lesson.cost, 2)
    screen.line(words("coach.lesson.cost", count=lesson.count, cost=cost))
    screen.line(lesson.message(language()))
    screen.line(words(example, round=made.round, dice=dice, last=last, move=made.move))
    if lesson.fault in ("opens-early", "opens-late"):
        chance = percent(made.advice.choice(Action.OPEN).true)
        screen.line(words("coach.lesson.odds", last=last, chance=chance))
    screen.line(words("coach.lesson.instead", headline=made.advice.headline.message(language())))
    screen.line(words("coach.lesson.practise", command=_practice(lesson)), "\n", style="dim")


def show_moves(screen: Screen, review: Review) -> None:
    if review.moves:
        columns = ("round", "player", "dice", "move", "cost", "source", "verdict")
        screen.table(_rows(review.moves), headings(*columns), "><<<><<")
        scales = {move.advice.scale for move in review.moves}
        # The others' notes hold of plain rounds too.
        for scale in sorted(scales - {"win"} or scales):
            screen.line(words(f"coach.cost_note.{scale}"), style="dim")
    else:
        screen.line(words("coach.nothing_judged"))
    if count := review.unsolved:
        screen.line(words("coach.unsolved", count=count), style="yellow")
    for why, count in Counter(move.why for move in review.skipped).items():
        screen.line(words("coach.skipped", count=count, why=f"skipped.{why}"), style="dim")


def explain(screen: Screen, moves: Iterable[JudgedMove]) -> None:
    """Each move beside the better one."""
    for move in moves:
        advice, names = move.advice, move.names
        title = words("coach.fault", round=move.round, name=move.player, move=move_words(move.move))
        dice = digits(tuple(sorted(move.view.dice or ())))
        screen.line("\n", (title, "bold"), "   ", words("coach.holding"), dice)
        _show_calls(screen, advice, names)
        screen.line(advice.headline.message(language()))
        if (cup := advice.cups[0]).reason.code != "no_calls":
            screen.line(cup.reason.message(language(), name=names[cup.seat]))
        _show_choices(screen, advice, map(advice.choice, (move.best, move.move)))
        _show_source(screen, advice)


def headings(*columns: str) -> list[str]:
    return [words(f"coach.heading.{column}") for column in columns]


def _rows(moves: Iterable[JudgedMove]) -> Iterator[list[object]]:
    number = None
    for move in moves:
        verdict = ""
        if move.grade != "good":
            verdict = words("coach.better", grade=f"grade.{move.grade}", move=move_words(move.best))
        yield [
            move.round if move.round != number else "",
            move.player,
            written_dice(move.view.dice),
            move_words(move.move),
            Text(f"{move.cost:.1%}", _STYLES[move.grade]),
            Text(words(f"source.{move.source}"), "dim"),
            Text(verdict, _STYLES[move.grade]),
        ]
        number = move.round


def _totals(review: Review) -> Iterator[list[object]]:
    for player, score in review.scores.items():
        own = [move for move in review.moves if move.player == player]
        faults = sum(move.grade in ("mistake", "blunder") for move in own)
        yield [player, len(own), f"{score:.1f}", faults]


def habits_fields(habits: Habits) -> dict[str, Any]:
    tells = [asdict(tell) | {"text": tell.message(language())} for tell in habits.tells]
    return asdict(habits) | {"tells": tells}


def show_players(screen: Screen, players: Mapping[str, Habits], *, own: bool) -> None:
    for name, habits in players.items():
        screen.line((name, "bold"), "  ", (words("tells.rounds", count=habits.rounds), "dim"))
        for tell in habits.tells:
            _show_tell(screen, name, tell, own=own)
            screen.line()
        notes = _notes(habits)
        for note in notes:
            screen.line("  ", words(note))
        if notes:
            screen.line()
    if not players:
        screen.line(words("tells.nobody"))
    if tells := [tell for habits in players.values() for tell in habits.tells]:
        screen.line(words("tells.note"), style="dim")
    if any(tell.cost is not None for tell in tells):
        screen.line(words("tells.cost_note"), style="dim")


def _show_tell(screen: Screen, name: str, tell: Tell, *, own: bool) -> None:
    shown = tell.evidence
    screen.line("  ", tell.message(language()))
    if not tell.mended:
        theirs, sound = shown.count / shown.spots, shown.sound / shown.spots
        _show_bars(
            screen, [(name, theirs, "yellow", ""), (words("tells.sound"), sound, "green", "")]
        )
        screen.line("  ", words(f"tell.{tell.habit}.{'fix' if own else 'use'}"))
        if tell.cost is not None:
            screen.line("  ", words("tells.cost", cost=f"{tell.cost:.1f}"))
    evenings = [(number, each) for number, each in enumerate(tell.evenings, 1) if each.spots]
    if own and len(evenings) > 1:
        _show_bars(screen, [_evening_bar(number, each) for number, each in evenings])


def _notes(habits: Habits) -> list[str]:
    if habits.too_few_moves:
        return [] if habits.tells else ["tells.too_few_moves"]
    return ["tells.none"] * (not habits.tells) + ["tells.too_few_dice"] * habits.too_few_dice


def _evening_bar(number: int, shown: Evidence) -> tuple[str, float, str, str]:
    note = words("tells.trend_row", count=shown.count, spots=shown.spots, sound=round(shown.sound))
    return words("tells.evening", number=number), shown.count / shown.spots, "yellow", note


def _show_bars(screen: Screen, bars: list[tuple[str, float, str, str]]) -> None:
    """Each bar is a label, a share, a colour and a note."""
    full, empty = ("#", ".") if screen.console.options.ascii_only else ("█", "░")
    widest = max(cell_len(label) for label, *_ in bars)
    for label, share, colour, note in bars:
        length = round(share * _BAR_WIDTH)
        screen.line(
            f"    {label}{' ' * (widest - cell_len(label))}  ",
            (full * length, colour),
            (empty * (_BAR_WIDTH - length), "dim"),
            f" {share:4.0%}",
            (note and f"  {note}", "dim"),
        )
