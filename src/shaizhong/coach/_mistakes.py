"""Puzzles from a player's own mistakes."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from shaizhong.coach._advice import advice_from
from shaizhong.coach._figures import estimated, is_solvable
from shaizhong.coach._puzzle import (
    WRONG_CHOICES,
    Puzzle,
    clearly_worse,
    looked_at_again,
    most_tempting,
)
from shaizhong.coach._review import JudgedMove

_GRADES: Final = ("mistake", "blunder")


class Mistake(NamedTuple):
    #: Its seed is its number among the player's mistakes, from 1.
    puzzle: Puzzle
    made: JudgedMove


def mistakes_in(moves: Iterable[JudgedMove]) -> Iterator[Mistake]:
    """The costliest first. The answer beats each other choice, whatever kind of player answers."""
    faults = sorted((move for move in moves if move.grade in _GRADES), key=lambda move: -move.cost)
    number = 0
    for made in faults:
        view, figures = made._decision.view, made._figures()
        if figures.source == "estimate" and is_solvable(view):
            continue  # a solve might find it sound
        if figures.source == "estimate":
            figures = looked_at_again(view, estimated(view), made.move)
        # Letting a call stand is not a move to pick.
        if (answer := figures.best) is None:
            continue
        # Some kind of player reads almost any calls so as to excuse a move, so only answers count.
        if made.move in (worse := clearly_worse(view, figures._replace(by_reading=()), answer)):
            others = [move for move in most_tempting(view, worse) if move != made.move]
            wanted = (answer, made.move, *others[: WRONG_CHOICES - 1])
            choices = tuple(move for move in view.legal_moves if move in wanted)
            number += 1
            advice = advice_from(view, figures, choices)
            yield Mistake(Puzzle(number, view, choices, answer, advice), made)
