"""``shaizhong puzzle``: find the best move."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, Final

import click

from shaizhong._cli import coaching
from shaizhong._cli.coaching import move_words
from shaizhong._cli.files import record_limit_options, replay_file
from shaizhong._cli.options import json_option, language, print_json, rules_option, words
from shaizhong._cli.screen import Screen
from shaizhong.coach import CannotCoach, puzzle, review
from shaizhong.coach._internal import FIRST_RATING, Puzzle, mistakes_in
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.games import Move
from shaizhong.notation import Record, read_move
from shaizhong.notation._internal import bare
from shaizhong.solver import Book

_LETTERS: Final = "ABCD"
_EXAMPLES = """\b
Examples:
  shaizhong puzzle
  shaizhong puzzle --count 10 --rules taiwan
  shaizhong puzzle --players 5 --count 10 --rating 1600 --topic opens-late
  shaizhong puzzle --record evening.txt --player Lan --count 5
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
@click.option("--players", type=int, metavar="N", help="How many play.  [default: 2]")
@rules_option
@click.option(
    "--rating", type=click.IntRange(0, 4000), metavar="N", help="Set puzzles that suit this rating."
)
@click.option(
    "--topic", metavar="FAULT", help="Practise one kind of mistake, such as opens-late or jumps."
)
@click.option("--book", metavar="FILE", help="Use this book.")
@click.option("--record", metavar="FILE", help="Set puzzles from your mistakes in this record.")
@click.option("--player", metavar="NAME", help="Your name in the record.")
@record_limit_options
@json_option
def puzzle_command(
    count: int,
    seed: int | None,
    players: int | None,
    rules: str,
    rating: int | None,
    topic: str | None,
    book: str | None,
    record: str | None,
    player: str | None,
    max_bytes: int,
    max_name: int,
    as_json: bool,
) -> None:
    """Set a Da Hua puzzle: find the best move.

    Answer with a letter or a move, or press Enter to be told.
    """
    own_book = Book.load(book, rules or None) if book else None
    if as_json and count > 1:
        raise Unreadable("one_puzzle_in_json")
    quiz = _Quiz(FIRST_RATING if rating is None else rating)
    find = partial(puzzle, rules or None, book=own_book, players=players, topic=topic)

    def numbered(number: int | None) -> Iterator[Puzzle]:
        while True:
            # A seed with no rating asks for the very puzzles that have those numbers.
            suited = quiz.rating if seed is None or rating is not None else None
            yield (posed := find(seed=number, rating=suited))
            number = posed.seed + 1

    if record is None and player is None:
        puzzles = numbered(seed)
    elif record is None or player is None:
        raise Unreadable("record_and_player")
    else:
        given = {"rules": rules or None, "players": players, "rating": rating, "topic": topic}
        if flags := [f"--{flag}" for flag, value in given.items() if value is not None]:
            raise Unreadable("record_has_table", flag=flags[0])
        past = replay_file(record, max_bytes, max_name).record
        puzzles = _own_mistakes(past, player, seed or 1, own_book)
    if as_json:
        print_json(_fields(next(puzzles)))
    else:
        quiz.run(islice(puzzles, count))


@dataclass
class _Quiz:
    """Asks puzzles one after another, and keeps the player's rating."""

    rating: float

    def run(self, puzzles: Iterable[Puzzle]) -> None:
        screen, right, asked, ended, is_rated = Screen(), 0, 0, False, False
        for posed in puzzles:
            if asked:
                screen.line()
            _pose(screen, posed)
            try:
                answer = _ask(screen, posed)
            except EOFError:
                answer, ended = None, True
                screen.line()
            _explain(screen, posed, answer)
            right, asked = right + (answer == posed.answer), asked + 1
            # A player has met their own mistakes before, so those are not rated.
            if answer and not posed.mistake:
                self.rating, is_rated = posed.rating_after(self.rating, answer), True
            if ended:
                break
        if asked > 1:
            screen.line("\n", words("coach.puzzle.score", right=right, total=asked), style="bold")
        if is_rated:
            screen.line(words("coach.puzzle.rating", rating=round(self.rating)))


def _own_mistakes(record: Record, player: str, first: int, book: Book | None) -> Iterator[Puzzle]:
    with coaching.progress_bar() as track:
        moves = review(record, player=player, book=book, progress=track).moves
    mistakes = islice(mistakes_in(moves), first - 1, None)
    if (costliest := next(mistakes, None)) is None:
        raise CannotCoach("no_mistakes" if first == 1 else "no_more_mistakes", player=player)
    return chain([costliest], mistakes)


def _fields(posed: Puzzle) -> dict[str, Any]:
    view, made = posed.view, posed.mistake
    return (
        {"seed": posed.seed, "rules": str(view.rules), "players": view.players, "dice": view.dice}
        | {"calls": [str(move) for _, move in view.history]}
        | {"choices": list(map(str, posed.choices)), "answer": str(posed.answer)}
        | {"tempting": str(posed.tempting), "difficulty": posed.difficulty, "topic": posed.topic}
        | ({"round": made.round, "played": str(made.move)} if made else {})
        | coaching.advice_fields(posed.advice, _names(posed))
    )


def _names(posed: Puzzle) -> list[str]:
    return coaching.seat_names(posed.view, posed.mistake.names if posed.mistake else ())


def _pose(screen: Screen, posed: Puzzle) -> None:
    view = posed.view
    title = words("coach.puzzle.title", number=posed.seed, players=view.players, rules=view.rules)
    screen.line(title, style="bold")
    if posed.mistake:
        screen.line(words("coach.puzzle.from_round", round=posed.mistake.round))
    coaching.show_position(screen, posed.advice, _names(posed))
    for letter, move in zip(_LETTERS, posed.choices, strict=False):
        screen.line((f"  {letter}  ", "bold"), move_words(move))


def _ask(screen: Screen, posed: Puzzle) -> Move | None:
    by_letter = dict(zip(_LETTERS, posed.choices, strict=False))
    while True:
        line = screen.ask(f"{words('coach.puzzle.question')} ")
        if not line:
            return None
        try:
            move = by_letter.get(bare(line).upper()) or read_move(line, posed.view.calling)
        except ShaizhongError:
            move = None
        if move in posed.choices:
            return move
        screen.line(words("coach.puzzle.choose", letters=list(by_letter)), style="yellow")


def _explain(screen: Screen, posed: Puzzle, answer: Move | None) -> None:
    advice, is_right = posed.advice, answer == posed.answer
    key = "answer" if answer is None else "right" if is_right else "wrong"
    verdict = words(f"coach.puzzle.{key}", move=move_words(posed.answer))
    screen.line(verdict, style="bold green" if is_right else "bold")
    screen.line(advice.headline.message(language()))
    if posed.mistake:
        screen.line(words("coach.puzzle.then", move=move_words(posed.mistake.move)))
    else:
        screen.line(words("coach.puzzle.difficulty", difficulty=posed.difficulty))
    shown = (c for c in advice.moves if c.probability or c.move in posed.choices)
    coaching.show_advice(screen, advice, _names(posed), shown)
