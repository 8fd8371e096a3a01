"""``shaizhong puzzle``: find the book's move."""

from typing import TYPE_CHECKING, Final

import click

from shaizhong._cli.options import json_option, print_json, rules_option, words
from shaizhong._text import quotable
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.games import Move
from shaizhong.notation import read_move

if TYPE_CHECKING:
    from shaizhong._cli._screen import Screen
    from shaizhong.coach import Puzzle

_LETTERS: Final = "ABCD"
_EXAMPLES = """\b
Examples:
  shaizhong puzzle
  shaizhong puzzle --count 10 --rules taiwan
  shaizhong puzzle --seed 42 --json
"""


@click.command(epilog=_EXAMPLES)
@click.option(
    "--count",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    metavar="N",
    help="How many puzzles to set.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="The first puzzle's number.")
@rules_option
@click.option("--book", metavar="FILE", help="Use this book.")
@json_option
def command(count: int, seed: int | None, rules: str, book: str | None, as_json: bool) -> None:
    """Set a Da Hua puzzle: find the best move.

    Answer with a letter or a move, or press Enter to be told.
    """
    from shaizhong._cli._screen import Screen
    from shaizhong.coach import puzzle
    from shaizhong.solver import Book

    own_book = Book.load(book, rules or None) if book else None
    if as_json and count > 1:
        raise Unreadable("one_puzzle_in_json")
    screen, right, asked = Screen(), 0, 0
    while asked < count:
        posed = puzzle(rules or None, seed=seed, book=own_book)
        if as_json:
            _print_fields(posed)
            return
        _pose(screen, posed)
        try:
            answer = _ask(screen, posed)
        except EOFError:
            answer, count = None, 0
            screen.line()
        _explain(screen, posed, answer)
        seed, right, asked = posed.seed + 1, right + (answer == posed.answer), asked + 1
        if asked < count:
            screen.line()
    if asked > 1:
        screen.line("\n", words("coach.puzzle.score", right=right, total=asked), style="bold")


def _print_fields(posed: "Puzzle") -> None:
    from shaizhong._cli._coaching import advice_fields

    view = posed.view
    print_json(
        {"seed": posed.seed, "rules": str(view.rules), "dice": view.dice}
        | {"calls": [str(move) for _, move in view.history]}
        | {"choices": list(map(str, posed.choices)), "answer": str(posed.answer)}
        | advice_fields(posed.advice)
    )


def _pose(screen: "Screen", posed: "Puzzle") -> None:
    from shaizhong._cli._coaching import move_words, show_position

    screen.line(
        words("coach.puzzle.title", number=posed.seed, rules=posed.view.rules), style="bold"
    )
    show_position(screen, posed.view)
    for letter, move in zip(_LETTERS, posed.choices, strict=False):
        screen.line((f"  {letter}  ", "bold"), move_words(move))


def _ask(screen: "Screen", posed: "Puzzle") -> Move | None:
    from shaizhong._cli._play.keyboard import _read_line, is_interactive
    from shaizhong.notation._internal import bare

    by_letter = dict(zip(_LETTERS, posed.choices, strict=False))
    while True:
        screen.console.out(f"{words('coach.puzzle.question')} ", end="")
        line = _read_line()
        if not is_interactive():
            screen.line(quotable(line))
        if not line:
            return None
        try:
            move = by_letter.get(bare(line).upper()) or read_move(line, posed.view.calling)
        except ShaizhongError:
            move = None
        if move in posed.choices:
            return move
        screen.line(words("coach.puzzle.choose", letters=list(by_letter)), style="yellow")


def _explain(screen: "Screen", posed: "Puzzle", answer: Move | None) -> None:
    from shaizhong._cli import _coaching

    advice, is_right = posed.advice, answer == posed.answer
    key = "answer" if answer is None else "right" if is_right else "wrong"
    verdict = words(f"coach.puzzle.{key}", move=_coaching.move_words(posed.answer))
    screen.line(verdict, style="bold green" if is_right else "bold")
    shown = (c for c in advice.moves if c.probability or c.move in posed.choices)
    _coaching.show_advice(screen, advice, _coaching.seat_names(posed.view), shown)
