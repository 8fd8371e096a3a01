"""The coach's advice, drawn in the terminal or written as JSON."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import zip_longest
from typing import Any, Final

from rich.text import Text

from shaizhong._cli._report import sentences
from shaizhong._cli._screen import Screen
from shaizhong._cli.options import language, words
from shaizhong.coach import Advice, Choice, Cup, Reason
from shaizhong.coach._internal import (
    before_keeping,
    fair_average,
    percent,
    scale_of,
    telling_cups,
    written,
)
from shaizhong.games import Action, DaHuaView, Move
from shaizhong.solver import Book
from shaizhong.solver._internal import trusted_book

_CELLS_PER_DIE: Final = 6
_ROOMY: Final = 64
#: At a large table, only this many of the latest callers are spoken of.
_MOST_CUPS: Final = 3


def move_words(move: Move | None) -> str:
    return words("coach.wait") if move is None else words("coach.move", move=written(move))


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
    return {"source": advice.source, "moves": moves, "cups": cups} | basis


def warn(warnings: Iterable[Reason]) -> list[str]:
    """Says each on standard error, and returns what was said."""
    said = [warning.message(language()) for warning in warnings]
    for sentence in said:
        Screen(stderr=True).line(sentence, style="yellow")
    return said


def thinking() -> AbstractContextManager[object]:
    return Screen(stderr=True).console.status(words("coach.thinking"))


def show_advice(
    screen: Screen, advice: Advice, names: Sequence[str], choices: Iterable[Choice] | None = None
) -> None:
    _show_cups(screen, advice, names)
    screen.line()
    show_choices(screen, advice, advice.moves if choices is None else choices)
    show_source(screen, advice)


def show_position(screen: Screen, view: DaHuaView, names: Sequence[str]) -> None:
    last, dice = view.calling.last, tuple(sorted(view.dice or ()))
    screen.dice(dice, view.rules.matches(dice, last) if last else None)
    show_calls(screen, view, names)


def show_reshake(screen: Screen, view: DaHuaView, book: Book | None) -> None:
    """Advice on a first call takes the dice as kept, which a straight need not be."""
    if not (earlier := before_keeping(view)):
        return
    book = (book or trusted_book(view.rules)) if view.players == 2 else None
    chance = percent(book.policy(earlier).get(Action.ROLL, 0)) if book else None
    by_book = words("coach.book_reshakes", chance=chance) if chance else ""
    screen.line(sentences(words("coach.may_reshake"), by_book, words("coach.if_kept")))


def show_calls(screen: Screen, view: DaHuaView, names: Sequence[str]) -> None:
    if cups := telling_cups(view):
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
    callers = [cup for cup in advice.cups if cup.reason.code != "no_calls"][:_MOST_CUPS]
    if not callers:
        return
    cup = next((cup for cup in callers if cup.seat == view.calling.caller), callers[0])
    title = "coach.cup" if view.players == 2 else "coach.cup_of"
    screen.line()
    screen.line(words(title, name=names[cup.seat]), style="bold")
    headings = [
        words("coach.heading.face"),
        words("coach.with_ones" if cup.wild else "coach.no_ones"),
    ]
    headings += [words("coach.heading.average"), words("coach.heading.fair")]
    screen.table((_face_row(screen, view, cup, face) for face in cup.at_least), headings, "<<>>")
    for cup in callers:
        screen.line(cup.reason.message(language(), name=names[cup.seat]))


def show_choices(screen: Screen, advice: Advice, choices: Iterable[Choice]) -> None:
    has_value = scale_of(advice.view) != "win"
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
    headings = [words(f"coach.heading.{column}") for column in columns]
    screen.table(rows, headings, f"<{'>' * (len(columns) - 2)}<")


def show_source(screen: Screen, advice: Advice) -> None:
    source = sentences(words(f"source.{advice.source}.note"), _said(advice.notes))
    notes = []
    if (scale := scale_of(advice.view)) != "win":
        notes.append(f"coach.value_note.{scale}")
        if advice.source == "estimate" and any(c.move is Action.PI for c in advice.moves):
            notes.append("coach.pi_marked_down")
    screen.line(sentences(source, *map(words, notes)), style="dim")


def _said(reasons: Iterable[Reason]) -> str:
    return sentences(*(reason.message(language()) for reason in reasons))


def _face_row(screen: Screen, view: DaHuaView, cup: Cup, face: int) -> list[Text | str]:
    full, empty = "#." if screen.console.options.ascii_only else "█·"
    average, fair = sum(cup.at_least[face]), fair_average(view, cup.seat, face)
    per_die = _CELLS_PER_DIE if screen.console.width >= _ROOMY else _CELLS_PER_DIE // 2
    cells, filled = per_die * len(cup.at_least[face]), round(per_die * average)
    is_called = view.calling.last is not None and face == view.calling.last.face
    bar = Text.assemble(
        (full * filled, "yellow" if is_called else "blue"), (empty * (cells - filled), "dim")
    )
    return [str(face), bar, f"{average:.1f}", Text(f"{fair:.1f}", "dim")]
