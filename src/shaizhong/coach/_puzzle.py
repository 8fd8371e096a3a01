"""Puzzles: positions in which one move is clearly best."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random, SystemRandom
from typing import Final

from shaizhong.coach._advice import Advice, advice_from
from shaizhong.coach._challenge_reasons import exact_ways
from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._figures import Figures, from_book
from shaizhong.coach._forecast import forecast
from shaizhong.coach._table_puzzles import kinds_agree, promising_positions
from shaizhong.dice import roll
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, DaHuaView, Move, OpenMany
from shaizhong.odds._internal import Outlook
from shaizhong.solver import BadBook, Book
from shaizhong.solver._internal import numba_loads, trusted_book

SEEDS: Final = 1_000_000
_MOST_ROUNDS: Final = 400
WRONG_CHOICES: Final = 3
#: How often a position that the bare odds answer is set all the same.
_EASY_SHARE: Final = 0.15
#: Where every kind of player agrees, the bare odds are seldom wrong.
_EASY_SHARE_WITHOUT_BOOK: Final = 0.5
#: Without a book, no more positions than this are tried against every kind of player. About
#: one in twenty makes a puzzle.
_MOST_TRIED: Final = 300
#: The answer is played at least this often, and each other choice costs at least this much more.
_MIN_ANSWER_PROBABILITY: Final = 0.5
_MIN_COST_GAP: Final = 0.08
#: Some wrong choice wins this often, or none would tempt anybody.
_MIN_DISTRACTOR_WIN: Final = 0.15


@dataclass(frozen=True)
class Puzzle:
    """A position with several moves to choose from, of which one is clearly best."""

    #: The same seed gives the same puzzle from the same book, or without one from the same release.
    seed: int
    view: DaHuaView
    #: In an order that gives nothing away.
    choices: tuple[Move, ...]
    answer: Move
    #: Every choice is among its moves.
    advice: Advice


def puzzle(
    rules: DaHuaRules | str | None = None,
    *,
    seed: int | None = None,
    book: Book | None = None,
    players: int | None = None,
) -> Puzzle:
    """A position, some moves to choose from, and the answer.

    There are two players, unless ``rules`` give dice to more seats. Their answer is the book's.
    With more players or no book, it is the best move against every kind of player, and a match is
    at any stage unless ``rules`` give ``dice-left``.
    """
    rules = book.rules if rules is None and book else DaHuaRules.parse(rules or "")
    if players is None:
        players = rules._seats or 2
    DaHua.start(players, rules)
    if players == 2:
        book = book or (trusted_book(rules) if numba_loads() else None)
    elif book:
        raise BadBook("book_is_for_two", players=players)
    seed = SystemRandom().randrange(SEEDS) if seed is None else seed
    rng, posed = Random(seed), None
    positions = _book_positions(book, rules, rng) if book else _table_positions(rules, players, rng)
    for posed in _candidates(positions, seed):
        if _is_worth_setting(posed, rng, _EASY_SHARE if book else 1):
            break
    if posed is None:
        raise CannotCoach("no_puzzles", rules=str(rules))
    return posed


def _book_positions(
    book: Book, rules: DaHuaRules, rng: Random
) -> Iterator[tuple[DaHuaView, Figures]]:
    """From the book's play against itself."""
    for _ in range(_MOST_ROUNDS):
        views = [view for view in _round(book, rules, rng) if _is_open_question(view)]
        if views and (figures := from_book(view := rng.choice(views), book)):
            yield view, figures


def _table_positions(
    rules: DaHuaRules, players: int, rng: Random
) -> Iterator[tuple[DaHuaView, Figures]]:
    """Those in which one move is best against every kind of player. The slow tests come last."""
    for view, quick in islice(promising_positions(rules, players, rng), _MOST_TRIED):
        if (answer := quick.best) is None or not (wrong := _distractors(view, quick, answer)):
            continue
        is_easy = _by_bare_odds(view, [answer, *wrong]) == answer
        if (not is_easy or rng.random() < _EASY_SHARE_WITHOUT_BOOK) and kinds_agree(view, answer):
            figures = looked_at_again(view, quick, answer)
            if figures.is_always_best(figures.best):
                yield view, figures


def looked_at_again(view: DaHuaView, quick: Figures, *also: Move) -> Figures:
    """Against every kind of player, with the moves that a quick estimate makes wrong choices of."""
    wrong = most_tempting(view, clearly_worse(view, quick, quick.best))
    return forecast(view, [*also, *wrong[: 2 * WRONG_CHOICES]])


def _candidates(positions: Iterable[tuple[DaHuaView, Figures]], seed: int) -> Iterator[Puzzle]:
    for view, figures in positions:
        answer = figures.best
        if answer and (wrong := _distractors(view, figures, answer)):
            choices = tuple(move for move in view.legal_moves if move in (answer, *wrong))
            yield Puzzle(seed, view, choices, answer, advice_from(view, figures, choices))


def _is_worth_setting(posed: Puzzle, rng: Random, easy_share: float) -> bool:
    """A small game may have no such position, and then any will do."""
    wrong = [posed.advice.choice(move) for move in posed.choices if move != posed.answer]
    # Fewer choices would hint that the answer is to open.
    if len(wrong) < WRONG_CHOICES or all(choice.win < _MIN_DISTRACTOR_WIN for choice in wrong):
        return False
    return _by_bare_odds(posed.view, posed.choices) != posed.answer or rng.random() < easy_share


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
    """The wrong choices. There are none unless the coach is sure of its answer."""
    if figures.by_move[answer].probability < _MIN_ANSWER_PROBABILITY:
        return []
    worse = clearly_worse(view, figures, answer)
    # Leaving out an open that is as good as the answer would make the question a false one.
    if answer is not Action.OPEN and Action.OPEN not in worse:
        return []
    return most_tempting(view, worse)[:WRONG_CHOICES]


def clearly_worse(view: DaHuaView, figures: Figures, answer: Move | None) -> list[Move]:
    """The moves that cost much more than the answer, against whatever kind of player."""
    return [
        move
        for move in view.legal_moves
        if move in figures.by_move
        and all(
            case[move].value <= case[answer].value - 2 * _MIN_COST_GAP for case in figures.cases
        )
    ]


def most_tempting(view: DaHuaView, worse: Sequence[Move]) -> list[Move]:
    """The challenges, and then the raises that look safest by the dice alone."""
    outlook = Outlook(view.dice or (), view.players, view.rules)
    calls = sorted((m for m in worse if isinstance(m, Call)), key=lambda call: -outlook.ways(call))
    actions = [move for move in worse if not isinstance(move, Call | OpenMany)]
    several = [move for move in worse if isinstance(move, OpenMany)]
    return [*actions, *several[:1], *filter(outlook.ways, calls)]


def _by_bare_odds(view: DaHuaView, choices: Sequence[Move]) -> Move:
    """The choice of a player who takes no notice of the calls."""
    outlook, last = Outlook(view.dice or (), view.players, view.rules), view.calling.last
    assert last is not None

    def safe_ways(move: Move) -> int:
        if isinstance(move, Call):
            return outlook.ways(move)
        return exact_ways(outlook, last) if move is EXACT else outlook.shakes - outlook.ways(last)

    return max(choices, key=safe_ways)
