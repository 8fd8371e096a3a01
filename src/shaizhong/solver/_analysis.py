"""What each move of a two-player position is worth, for the coach. It imports Numba.

A move's ``value`` is exact: what the view's own hand gets, a win being +1 and a loss -1 at stake
1, if it makes the move and then plays perfectly against one fixed strategy of the other seat.
``from_book`` takes that strategy and the belief from the book. ``solve_position`` solves the rest
of the round afresh, and has an answer everywhere, but no guarantee over whole rounds. Both take the
view of the seat on turn, after the shake.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Final

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shaizhong.errors import BadBook
from shaizhong.games import Action, Call, DaHuaRules, DaHuaView, Move, move_from_id
from shaizhong.solver._book import Book
from shaizhong.solver._book_lookup import trusted_book
from shaizhong.solver._games import canonical_rules, hands_of, has_exact_calls
from shaizhong.solver._hints import stored_figures
from shaizhong.solver._position import SETTLED, EveryHand, HandFigures, Position, PositionFigures
from shaizhong.solver._proof.response import COUNTS, PositionTables, best_values, positions_of
from shaizhong.solver._proof.totals import kept_hands
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.position_coordinator import PositionCoordinator
from shaizhong.solver._search.quantize import always_calling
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


def from_book(view: DaHuaView, book: Book | None = None) -> HandFigures | None:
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
    return figures.for_hand(position.hand_in(view))


def solve_position(view: DaHuaView, *, effort: float = 1.0) -> HandFigures:
    """Solve the rest of the round afresh. It stops once it is ``SETTLED``, or finer where that is
    cheap, and at an ``effort`` of 1 within three seconds' work for one core. A position always
    gets the same answer, and all hands share one solve.

    Each seat's hands are weighed by the book, if there is one, and by a small chance that any
    hand makes any call, which is all that is left after a call that the book never makes.
    """
    position = Position.of(view)
    figures = _fresh_figures(book_for(position.rules), position, effort)
    return figures.for_hand(position.hand_in(view))


@lru_cache(maxsize=64)
def _fresh_figures(book: Book | None, position: Position, effort: float) -> PositionFigures:
    ranges, seat = trembling_ranges(book, *position), position.seat
    mine = np.maximum(ranges[seat], _LEAST_OWN)
    ranges[seat] = mine / mine.sum()
    with PositionCoordinator(position, (ranges[seat], ranges[1 - seat]), threads=1) as solve:
        own, reply = solve.solve_briefly(effort * _MOST_WORK)
    if not position.moves:
        own = always_calling(own, len(ranges[seat]))
    return solved_figures(position, own, reply, ranges)


@lru_cache(maxsize=64)
def book_figures(book: Book, position: Position) -> PositionFigures | None:
    """None if the book gets here too rarely to be trusted."""
    (rules, moves), seat, exploitability = position, position.seat, book.guarantee.exploitability
    mine, theirs = (reach_after(book, player, moves) for player in (seat, 1 - seat))
    if mine.sum() * theirs.sum() <= _TRUSTED_REACH * max(exploitability, 0):
        return None
    own, other, belief = book._strategy(seat), book._strategy(1 - seat), theirs / theirs.sum()
    own_path, other_path = (list(each.path(move.id for move in moves)) for each in (own, other))
    values = _move_values(other, _book_positions(book, 1 - seat), other_path[-1], belief)
    held = mine / mine.sum()
    if len(own_path) > len(moves):
        chances = _chances(own, own_path[-1], len(mine))
        conceded = _best_values(own, _book_positions(book, seat), own_path[-1], held) @ belief
    else:  # off its tree a strategy opens, and makes no other move
        chances, conceded = {}, -values[Action.OPEN][0] @ held
    every = EveryHand(tuple(hands_of(rules, seat)), mine, chances, values)
    opened = _opened(other, other_path[-1], belief)
    from_here = _exploitability(every, conceded) if moves else exploitability
    return PositionFigures(position, "book", belief, exploitability, from_here, opened, every)


def solved_figures(
    position: Position, own: Strategy, reply: Strategy, ranges: Sequence[Array]
) -> PositionFigures:
    """From two strategies for the rest of the round, and each seat's range."""
    (rules, moves), seat = position, position.seat
    reply, belief = _played_after(moves, reply, 1 - seat), ranges[1 - seat]
    values = _move_values(reply, positions_of(rules, reply), len(moves), belief)
    hands = tuple(hands_of(rules, seat))
    every = EveryHand(hands, ranges[seat], _chances(own, 0, len(hands)), values)
    opened = _opened(reply, len(moves), belief)
    own = _played_after(moves, own, seat)
    conceded = _best_values(own, positions_of(rules, own), len(moves), every.reach) @ belief
    error = _exploitability(every, conceded)
    return PositionFigures(position, "solve", belief, error, error, opened, every)


def book_for(rules: DaHuaRules) -> Book | None:
    """The shipped or saved book, or else a fresh one if the game is small."""
    rules = canonical_rules(rules)
    small = sum(rules.dice_per_seat(2)) <= _FEW_DICE and not has_exact_calls(rules)
    return trusted_book(rules) or (_fresh_book(rules) if small else None)


@lru_cache(maxsize=16)
def _fresh_book(rules: DaHuaRules) -> Book:
    with Coordinator(rules, threads=1) as coordinator:
        coordinator.begin()
        while coordinator.iterations < _SMALL_ITERATIONS:
            coordinator.advance(_SMALL_TARGET)
            if coordinator.bracket.exploitability <= _SMALL_TARGET:
                break
        return coordinator.book()


@lru_cache(maxsize=4)
def _book_positions(book: Book, seat: int) -> PositionTables:
    return positions_of(book.rules, book._strategy(seat))


def _exploitability(every: EveryHand, conceded: Array) -> float:
    """The mean of what each seat wins by perfect play against the other's strategy."""
    best = np.max([value for value, _ in every.values.values()], axis=0)
    return max(float(best @ every.reach / every.reach.sum() + conceded) / 2, 0.0)


def _best_values(strategy: Strategy, game: PositionTables, node: int, reach: Array) -> Array:
    if (values := best_values(strategy, game, node, reach)) is None:
        raise BadBook("book_damaged", name="")
    return values


def _opened(other: Strategy, node: int, belief: Array) -> dict[Move, float]:
    """For each move that follows a node, the chance that the other seat does not call over it."""
    below = np.arange(node + 1, other.end(node))
    steps = other.depth[below] - other.depth[node]
    opened: dict[Move, float] = {}
    for child in below[steps <= 2].tolist():
        move = move_from_id(int(other.move[child]))
        if other.depth[child] == other.depth[node] + 1:
            made, opened[move] = move, 1.0
        elif isinstance(move, Call):
            opened[made] = max(opened[made] - float(other.chances(child, len(belief)) @ belief), 0)
    return opened


def _chances(own: Strategy, node: int, hands: int) -> dict[Move, Array]:
    children = own.children(node).items()
    return {move_from_id(move): own.chances(child, hands) for move, child in children}


def _move_values(
    other: Strategy, game: PositionTables, node: int, belief: Array
) -> dict[Move, Array]:
    """[value or chance of winning, hand], for each legal move at a node of the other's strategy."""
    values = _exact_values(other, game, node, belief)
    if np.abs(game.payoff).max() == 1:
        return {move: np.stack([value, (value + 1) / 2]) for move, value in values.items()}
    # A bonus for each win is too small to change the best play, and adds up to the chance of one.
    with_bonus = game._replace(payoff=game.payoff + _WIN_BONUS * (game.payoff > 0))
    return {
        move: np.stack([values[move], np.clip((value - values[move]) / _WIN_BONUS, 0, 1)])
        for move, value in _exact_values(other, with_bonus, node, belief).items()
    }


def _exact_values(
    other: Strategy, game: PositionTables, node: int, belief: Array
) -> dict[Move, Array]:
    values, children = {}, other.children(node)
    # [ending, own count]: a move that is always opened is worth the same to all hands of a count.
    held = np.array([np.bincount(counts, belief, COUNTS) for counts in game.theirs])
    payoffs = sliding_window_view(game.payoff, COUNTS, axis=1)[:, :COUNTS]
    if_opened = np.einsum("eoc,ec->eo", payoffs, held[game.kind])
    for move, ending in enumerate(game.ending_after[game.position[node]].tolist()):
        if move in children:
            values[move_from_id(move)] = _best_values(other, game, children[move], belief)
        elif ending >= 0:
            values[move_from_id(move)] = if_opened[ending].take(game.mine[game.kind[ending]])
    return values


def _played_after(moves: tuple[Move, ...], rest: Strategy, seat: int) -> Strategy:
    """A strategy for the rest of a round, with the moves so far put in front of it."""
    before = np.array([0, *(move.id for move in moves)], np.uint8)
    return replace(
        rest,
        seat=seat,
        move=np.concatenate([before, rest.move[1:]]),
        depth=np.concatenate([np.arange(len(moves), dtype=np.uint8), rest.depth + len(moves)]),
        size=np.concatenate([np.zeros(len(moves), np.uint16), rest.size]),
    )


# A seat's *range* is the chance of each hand that it may hold, given the moves so far.
#: How often a player is taken to make a given move for no reason that the book knows.
_TREMBLE: Final = 0.002
#: What is added to a raise's chance of being true, since people make hopeless ones too.
_RECKLESS: Final = 0.05
#: The chance that a player keeps a straight that the book would shake again.
_KEEPS_STRAIGHT: Final = 0.02


def reach_after(book: Book, seat: int, moves: tuple[Move, ...]) -> Array:
    """[hand]: the chance that the book holds it in this seat, and makes its own of these moves."""
    reach = kept_hands(book.rules, seat)
    for chances in _book_chances(book, seat, moves):
        reach = reach * chances
    return reach


def trembling_ranges(book: Book | None, rules: DaHuaRules, moves: tuple[Move, ...]) -> list[Array]:
    """[seat][hand]: its chance, if players follow the book but now and then make any move.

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
    """As ``_book_chances``, but the answer to a first call is the one that the coach gives."""
    by_book = _book_chances(book, seat, moves)
    stored = stored_figures(book, Position(book.rules, moves[:1])) if seat == 1 else None
    if stored and stored.source == "solve" and len(moves) > 1:
        every = stored.every_hand
        yield every.chances.get(moves[1], np.zeros(len(every.hands)))
        next(by_book)
    yield from by_book


def _book_chances(book: Book, seat: int, moves: tuple[Move, ...]) -> Iterator[Array]:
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
