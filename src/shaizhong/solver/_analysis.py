"""What each move of a two-player position is worth, for the coach. It imports Numba.

A move's ``value`` is exact: what a hand gets, a win being +1 and a loss -1 at stake 1,
if it makes the move and then plays perfectly against one fixed strategy of the other seat.
``from_book`` takes that strategy and the belief from the book. ``solve_position`` solves the rest
of the round afresh, and has an answer everywhere, but no guarantee over whole rounds. Both take the
view of the seat on turn, after the shake.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Final

import numpy as np

from shaizhong.errors import BadBook
from shaizhong.games import Call, DaHuaRules, DaHuaView, Move, move_from_id
from shaizhong.solver._book import Book
from shaizhong.solver._book_lookup import trusted_book
from shaizhong.solver._games import hands_of
from shaizhong.solver._hints import stored_figures
from shaizhong.solver._position import SETTLED, Position, PositionFigures
from shaizhong.solver._proof.response import best_values
from shaizhong.solver._proof.stakes import Stakes
from shaizhong.solver._proof.totals import kept_hands
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.position_coordinator import PositionCoordinator
from shaizhong.solver._strategy import Array, Strategy

#: A book may play rare lines badly. It is trusted in those whose chance is at least this fraction
#: of its exploitability.
_TRUSTED_REACH: Final = 0.02
#: Nor is it used in a position where its exploitability is above ``SETTLED``, and is also this
#: many times its figure for whole rounds.
_CARELESS: Final = 5
#: A game with no more dice than this needs no stored book: it is solved when first met.
_FEW_DICE: Final = 3
_SMALL_TARGET: Final = 1e-4
_SMALL_ITERATIONS: Final = 3000
#: The most work of one solve, in sequences times iterations.
_MOST_WORK: Final = 180e6
#: A fresh solve gives each hand of the seat on turn at least this chance, to advise it well.
_LEAST_OWN: Final = 1e-4
#: Added to each winning payoff, so that a value also tells the chance of winning.
_WIN_BONUS: Final = 1e-8

_stakes = lru_cache(maxsize=8)(Stakes)


def from_book(view: DaHuaView, book: Book | None = None) -> PositionFigures | None:
    """By ``book``, or by ``book_for`` the view's rules. None if there is no book, or if it is
    not to be trusted here. A hand that has left the book is told to make its best move.
    """
    position = Position.of(view)
    if book is None and (book := book_for(position.rules)) is None:
        return None
    book = book._for_round(position.rules, 0)
    figures = book_figures(book, position)
    if figures is None or figures.from_here > max(SETTLED, _CARELESS * figures.exploitability):
        return None
    return figures


def solve_position(view: DaHuaView, *, effort: float = 1.0) -> PositionFigures:
    """Solve the rest of the round afresh. It stops once it is ``SETTLED``, or finer where that is
    cheap, and at an ``effort`` of 1 within three seconds' work for one core. A position always
    gets the same answer, and all hands share one solve.

    Each seat's hands are weighed by the book, if there is one, and by a small chance that any
    hand makes any call, which is all that is left after a call that the book never makes.
    """
    position = Position.of(view)
    return _fresh_figures(book_for(position.rules), position, effort)


@lru_cache(maxsize=64)
def _fresh_figures(book: Book | None, position: Position, effort: float) -> PositionFigures:
    ranges = trembling_ranges(book, *position)
    mine = np.maximum(ranges[position.seat], _LEAST_OWN)
    ranges = [mine / mine.sum(), ranges[1 - position.seat]]
    coordinator = PositionCoordinator(position, ranges, threads=1)
    return figures_of(position, coordinator.solve_briefly(effort * _MOST_WORK), ranges)


@lru_cache(maxsize=64)
def book_figures(book: Book, position: Position) -> PositionFigures | None:
    """None if the book gets here too rarely to be trusted."""
    seats, moves = (position.seat, 1 - position.seat), position.moves
    mine, theirs = (_reach_after(book, seat, moves) for seat in seats)
    error = book.guarantee.exploitability
    if mine.sum() * theirs.sum() <= _TRUSTED_REACH * max(error, 0):
        return None
    strategies = [book._strategy(seat).after(moves) for seat in seats]
    legal = {move.id for move in position.calling.legal_moves()}
    if not all(strategy.children(0).keys() <= legal for strategy in strategies):
        raise BadBook("book_damaged", name=book.name)
    ranges = mine / mine.sum(), theirs / theirs.sum()
    figures = figures_of(position, strategies, ranges, book.name)
    from_here = figures.from_here if moves else error
    return replace(figures, source="book", exploitability=error, from_here=from_here)


def figures_of(
    position: Position, strategies: Sequence[Strategy], ranges: Sequence[Array], name: str = ""
) -> PositionFigures:
    """From two strategies for the rest of the round and two ranges, the seat on turn's first.

    ``name`` is that of the book to blame if they are no strategies.
    """
    (rules, moves), (own, other), (reach, belief) = position, strategies, ranges
    replies = {move: other.after([move]) for move in map(move_from_id, other.children(0))}
    values = _move_values(position, replies, belief, name)
    opened = dict.fromkeys(position.calling.legal_calls, 1.0)
    for call in opened.keys() & replies.keys():
        answers = replies[call].mix((), len(belief))
        raised = sum(answers[move] @ belief for move in answers if isinstance(move, Call))
        opened[call] = max(1.0 - float(raised), 0.0)
    # The exploitability is the mean of what each seat wins by perfect play against the other.
    won = np.max([value for value, _ in values.values()], axis=0) @ reach
    stakes = _stakes(rules, 1 - position.seat, 0.0)
    conceded = best_values(stakes, stakes.state_after(moves), own, reach, name) @ belief
    error, chances = max(float(won + conceded) / 2, 0.0), own.mix((), len(reach))
    return PositionFigures(position, "solve", error, error, belief, reach, chances, values, opened)


def _move_values(
    position: Position, replies: dict[Move, Strategy], belief: Array, name: str
) -> dict[Move, Array]:
    """[value or chance of winning, hand], for each legal move. One with no reply is opened."""
    moves = sorted(position.calling.legal_moves(), key=lambda move: move.id)

    def by_move(win_bonus: float) -> Array:
        stakes = _stakes(position.rules, position.seat, win_bonus)
        following = stakes.following[stakes.state_after(position.moves)]
        values = stakes.if_stopped(np.array([following[move] for move in moves]), belief)
        for move, reply in replies.items():
            values[moves.index(move)] = best_values(stakes, following[move], reply, belief, name)
        return values

    values = by_move(0.0)
    if position.rules.max_stake == 1:
        wins = (values + 1) / 2
    else:
        # A bonus for each win is too small to change the best play, and adds up to their chance.
        wins = np.clip((by_move(_WIN_BONUS) - values) / _WIN_BONUS, 0, 1)
    return dict(zip(moves, np.stack([values, wins], axis=1), strict=True))


def book_for(rules: DaHuaRules) -> Book | None:
    """For a position's rules: the shipped or saved book, or a fresh one if the game is small."""
    is_small = sum(rules.dice_per_seat(2)) <= _FEW_DICE
    return trusted_book(rules) or (_fresh_book(rules) if is_small else None)


@lru_cache(maxsize=16)
def _fresh_book(rules: DaHuaRules) -> Book:
    coordinator = Coordinator(rules, threads=1)
    coordinator.begin()
    while coordinator.iterations < _SMALL_ITERATIONS:
        coordinator.advance(_SMALL_TARGET)
        if coordinator.bracket.exploitability <= _SMALL_TARGET:
            break
    return coordinator.book()


# A seat's *range* is the chance of each hand that it may hold, given the moves so far.
#: How often a player is taken to make a given move for no reason that the book knows.
_TREMBLE: Final = 0.002
#: What is added to a raise's chance of being true, since people make hopeless ones too.
_RECKLESS: Final = 0.05
#: The chance that a player keeps a straight that the book would shake again.
_KEEPS_STRAIGHT: Final = 0.02


def _reach_after(book: Book, seat: int, moves: tuple[Move, ...]) -> Array:
    """[hand]: the chance that the book holds it in this seat, and makes its own of these moves."""
    reach = kept_hands(book.rules, seat)
    for made in range(seat, len(moves), 2):
        reach = reach * _by_book(book, moves[: made + 1])
    return reach


def trembling_ranges(book: Book | None, rules: DaHuaRules, moves: tuple[Move, ...]) -> list[Array]:
    """[seat][hand]: its chance, if players follow the book but now and then make any move.

    So no hand is impossible, whatever has been said.
    """
    ranges = []
    for seat in (0, 1):
        weights = kept_hands(rules, seat)
        weights = np.where(weights > 0, weights, _KEEPS_STRAIGHT * weights.max())
        for made in range(seat, len(moves), 2):
            advised = _advised(book, moves[: made + 1]) if book else 0
            trembles = _tremble_weights(rules, seat, moves[: made + 1])
            weights = weights * (advised + _TREMBLE * trembles / trembles.mean())
            # Many odd moves must not drive a hand's chance down to what float32 cannot hold.
            weights = np.maximum(weights / weights.sum(), 1e-9)
        ranges.append(weights / weights.sum())
    return ranges


def _by_book(book: Book, moves: tuple[Move, ...]) -> Array | float:
    """[hand]: how often the book makes the last of these moves."""
    seat = (len(moves) - 1) % 2
    return book._strategy(seat).mix(moves[:-1], len(hands_of(book.rules, seat))).get(moves[-1], 0)


def _advised(book: Book, moves: tuple[Move, ...]) -> Array | float:
    """As ``_by_book``, but the answer to a first call is the one that the coach gives."""
    stored = stored_figures(book, Position(book.rules, moves[:1])) if len(moves) == 2 else None
    if stored and stored.source == "solve":
        return stored.chances.get(moves[1], 0)
    return _by_book(book, moves)


def _tremble_weights(rules: DaHuaRules, seat: int, moves: tuple[Move, ...]) -> Array:
    """[hand]: people tend to call what they hold, and to pi a call that they hold little of."""
    calls = [move for move in moves if isinstance(move, Call)]
    call, is_caller = calls[-1], (len(calls) - 1) % 2 == seat
    weights: Array = _liking(rules, seat, call) ** (1 if is_caller else -1)
    if len(moves) > 1 and isinstance(moves[-1], Call):
        # A raise is a choice among the faces, and a wild 1 adds to them all. So a run of safe calls
        # says little of 1s, unlike a call that is unlikely without them.
        faces = range(2 if rules.is_wild(call) else 1, rules.sides + 1)
        weights /= sum(_liking(rules, seat, Call(1, face, call.zhai)) for face in faces)
        totals = _held(rules, seat, call)[:, None] + _held(rules, 1 - seat, call)
        weights *= np.sqrt(_RECKLESS + (totals >= call.quantity) @ kept_hands(rules, 1 - seat))
    return weights


def _liking(rules: DaHuaRules, seat: int, call: Call) -> Array:
    liking: Array = (0.5 + np.minimum(_held(rules, seat, call), 5)) ** 1.5
    return liking


@lru_cache(maxsize=1024)
def _held(rules: DaHuaRules, seat: int, call: Call) -> Array:
    return np.array([rules.count(hand, call) for hand in hands_of(rules, seat)])
