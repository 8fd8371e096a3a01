"""Puzzles: positions from the book's play against itself, in which one move is clearly best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Final

from shaizhong.coach._advice import Advice, advice_from
from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._figures import Figures, from_book
from shaizhong.dice import roll
from shaizhong.games import Action, Call, DaHua, DaHuaRules, DaHuaView, Move
from shaizhong.odds._internal import Outlook
from shaizhong.solver import Book, find_book

SEEDS: Final = 1_000_000
_MOST_ROUNDS: Final = 400
_WRONG_CHOICES: Final = 3
#: How often a position that the bare odds answer is set all the same.
_EASY_SHARE: Final = 0.15
#: The answer is played at least this often, and each other choice costs at least this much more.
_MIN_ANSWER_PROBABILITY: Final = 0.5
_MIN_COST_GAP: Final = 0.08
#: Some wrong choice wins this often, or none would tempt anybody.
_MIN_DISTRACTOR_WIN: Final = 0.15


@dataclass(frozen=True)
class Puzzle:
    """A position with several moves to choose from, of which one is clearly best."""

    #: The same seed gives the same puzzle from the same book.
    seed: int
    view: DaHuaView
    #: In an order that gives nothing away.
    choices: tuple[Move, ...]
    answer: Move
    #: Every choice is among its moves.
    advice: Advice


def puzzle(
    rules: DaHuaRules | str | None = None, *, seed: int | None = None, book: Book | None = None
) -> Puzzle:
    """A two-player position, some moves to choose from, and the answer."""
    rules = book.rules if rules is None and book else DaHuaRules.parse(rules or "")
    rules.dice_per_seat(2)
    if (book := book or find_book(rules)) is None:
        raise CannotCoach("no_book_for_puzzles", rules=str(rules))
    seed = SystemRandom().randrange(SEEDS) if seed is None else seed
    rng, posed = Random(seed), None
    for posed in _candidates(book, rules, seed, rng):
        if _is_worth_setting(posed, rng):
            break
    if posed is None:
        raise CannotCoach("no_puzzles", rules=str(rules))
    return posed


def _candidates(book: Book, rules: DaHuaRules, seed: int, rng: Random) -> Iterator[Puzzle]:
    for _ in range(_MOST_ROUNDS):
        views = [view for view in _round(book, rules, rng) if _is_open_question(view)]
        if not views or (figures := from_book(view := rng.choice(views), book)) is None:
            continue
        answer = figures.best
        if answer and (wrong := _distractors(view, figures, answer)):
            choices = tuple(move for move in view.legal_moves if move in (answer, *wrong))
            yield Puzzle(seed, view, choices, answer, advice_from(view, figures, choices))


def _is_worth_setting(posed: Puzzle, rng: Random) -> bool:
    """A small game may have no such position, and then any will do."""
    wrong = [posed.advice.choice(move) for move in posed.choices if move != posed.answer]
    # Fewer choices would hint that the answer is to open.
    if len(wrong) < _WRONG_CHOICES or all(choice.win < _MIN_DISTRACTOR_WIN for choice in wrong):
        return False
    return _by_bare_odds(posed.view, posed.choices) != posed.answer or rng.random() < _EASY_SHARE


def _round(book: Book, rules: DaHuaRules, rng: Random) -> Iterator[DaHuaView]:
    """The view before each move of one round."""
    cups = [roll(count, rng, rules.sides) for count in rules.dice_per_seat(2)]
    if rules.straight == "reshake" and any(map(rules.is_straight, cups)):
        return
    game = DaHua.deal([sorted(cup) for cup in cups], rules)
    while not game.over:
        yield (view := game.view(game.turn))
        policy = book.policy(view)
        game = game.apply(game.turn, rng.choices(list(policy), list(policy.values()))[0])


def _is_open_question(view: DaHuaView) -> bool:
    """Whether there is a call to answer that could still be false, and could be true."""
    last, outlook = view.calling.last, Outlook(view.dice or (), 2, view.rules)
    return last is not None and outlook.ways(last) > 0 and len(view.legal_moves) > 1


def _distractors(view: DaHuaView, figures: Figures, answer: Move) -> list[Move]:
    """The wrong choices: opening or pi, and the raises that look safest by the dice alone.

    There are none unless the book is sure of its answer.
    """
    if figures.by_move[answer].probability < _MIN_ANSWER_PROBABILITY:
        return []
    outlook = Outlook(view.dice or (), 2, view.rules)
    bar = figures.by_move[answer].value - 2 * _MIN_COST_GAP
    worse = [move for move in view.legal_moves if figures.by_move[move].value <= bar]
    # Leaving out an open that is as good as the answer would make the question a false one.
    if answer is not Action.OPEN and Action.OPEN not in worse:
        return []
    calls = sorted((m for m in worse if isinstance(m, Call)), key=lambda call: -outlook.ways(call))
    actions = [move for move in worse if isinstance(move, Action)]
    wrong: list[Move] = [*actions, *filter(outlook.ways, calls)]
    return wrong[:_WRONG_CHOICES]


def _by_bare_odds(view: DaHuaView, choices: Sequence[Move]) -> Move:
    """The choice of a player who takes no notice of the calls."""
    outlook, last = Outlook(view.dice or (), 2, view.rules), view.calling.last
    assert last is not None
    false = outlook.shakes - outlook.ways(last)
    return max(choices, key=lambda move: outlook.ways(move) if isinstance(move, Call) else false)
