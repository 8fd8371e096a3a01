"""Each seat's range: what the moves so far say about the hands that it may hold."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

import numpy as np

from shaizhong.games import Call, DaHuaRules, Move
from shaizhong.solver._book import Book
from shaizhong.solver._canonical import hands_of
from shaizhong.solver._hints import stored_figures
from shaizhong.solver._position import Position
from shaizhong.solver._proof.shakes import kept_hands
from shaizhong.solver._strategy import Array

#: How often a player is taken to make a given move for no reason that the book knows.
_TREMBLE: Final = 0.002
#: What is added to a raise's chance of being true, since people make hopeless ones too.
_RECKLESS: Final = 0.05
#: The chance that a player keeps a straight that the book would shake again.
_KEEPS_STRAIGHT: Final = 0.02


def reach_after(book: Book, seat: int, moves: tuple[Move, ...]) -> Array:
    """[hand]: the chance that the book holds it in this seat, and makes its own of these moves."""
    reach = kept_hands(book.rules, seat)
    for chances in _chances(book, seat, moves):
        reach = reach * chances
    return reach


def trembling_ranges(book: Book | None, rules: DaHuaRules, moves: tuple[Move, ...]) -> list[Array]:
    """[seat][hand]: its chance, if players follow the book with a trembling hand.

    So no hand is impossible, whatever has been said.
    """
    ranges = []
    for seat in (0, 1):
        weights = kept_hands(rules, seat)
        weights = np.where(weights > 0, weights, _KEEPS_STRAIGHT * weights.max())
        by_book = _advised(book, seat, moves) if book else iter(())
        for number in range(seat, len(moves), 2):
            trembles = _tremble_weights(rules, seat, moves[: number + 1])
            weights = weights * (next(by_book, 0) + _TREMBLE * trembles / trembles.mean())
            # Many odd moves must not drive a hand's chance down to what float32 cannot hold.
            weights = np.maximum(weights / weights.sum(), 1e-9)
        ranges.append(weights / weights.sum())
    return ranges


def _advised(book: Book, seat: int, moves: tuple[Move, ...]) -> Iterator[Array]:
    """As ``_chances``, but the answer to a first call is the one that the coach gives."""
    by_book = _chances(book, seat, moves)
    stored = stored_figures(book, Position(book.rules, moves[:1])) if seat == 1 else None
    if stored and stored.source == "solve" and len(moves) > 1:
        every = stored.every_hand
        yield every.chances.get(moves[1], np.zeros(len(every.hands)))
        next(by_book)
    yield from by_book


def _chances(book: Book, seat: int, moves: tuple[Move, ...]) -> Iterator[Array]:
    """[hand], for each of a seat's moves: how often the book makes it."""
    strategy, hands = book._strategy(seat), len(hands_of(book.rules, seat))
    path = list(strategy.path(move.id for move in moves))
    for after in range(seat + 1, len(moves) + 1, 2):
        yield strategy.chances(path[after], hands) if after < len(path) else np.zeros(hands)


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
