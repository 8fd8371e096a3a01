"""Puzzles in the terminal: posing them, marking the answers, and keeping the player's rating."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, Final

from shaizhong._cli import coaching
from shaizhong._cli.coaching import move_words
from shaizhong._cli.options import language, words
from shaizhong._cli.screen import Screen
from shaizhong.coach import CannotCoach, review
from shaizhong.coach._internal import FIRST_RATING, Puzzle, mistakes_in
from shaizhong.errors import ShaizhongError
from shaizhong.games import Move
from shaizhong.notation import Record, read_move
from shaizhong.notation._internal import bare
from shaizhong.solver import Book

_LETTERS: Final = "ABCD"


class Quiz:
    """Asks puzzles one after another, and keeps the player's rating."""

    def __init__(self, rating: int | None) -> None:
        self._rating: float = FIRST_RATING if rating is None else rating
        self._was_given = rating is not None

    def numbered(self, find: Callable[..., Puzzle], seed: int | None) -> Iterator[Puzzle]:
        """A seed with no rating asks for the very puzzles that have those numbers."""
        suits_rating = seed is None or self._was_given
        while True:
            yield (posed := find(seed=seed, rating=self._rating if suits_rating else None))
            seed = posed.seed + 1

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
                self._rating, is_rated = posed.rating_after(self._rating, answer), True
            if ended:
                break
        if asked > 1:
            screen.line("\n", words("coach.puzzle.score", right=right, total=asked), style="bold")
        if is_rated:
            screen.line(words("coach.puzzle.rating", rating=round(self._rating)))


def own_mistakes(record: Record, player: str, first: int, book: Book | None) -> Iterator[Puzzle]:
    with coaching.progress_bar() as track:
        moves = review(record, player=player, book=book, progress=track).moves
    mistakes = islice(mistakes_in(moves), first - 1, None)
    if (costliest := next(mistakes, None)) is None:
        raise CannotCoach("no_mistakes" if first == 1 else "no_more_mistakes", player=player)
    return chain([costliest], mistakes)


def puzzle_fields(posed: Puzzle) -> dict[str, Any]:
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
