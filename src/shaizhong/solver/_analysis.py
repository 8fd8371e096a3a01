"""What a two-player position holds, for the coach. This module imports Numba.

Both entry points take the view of the seat on turn, after the shake::

    analysis = from_book(view) or solve_position(view)
    analysis.belief                 # {other cup: chance}, given the moves so far
    analysis.options[0].move        # each legal move, best first, with .probability, .value, .win
    analysis.opened[call]           # how often the other seat opens a call at once
    analysis.callers(call)          # {own seat's hand: chance}, given that it makes the call
    analysis.cost(move)             # half the value that a move gives up
    analysis.every_hand             # the same figures for all the hands that the seat might hold

A move's ``value`` is exact: what the view's own hand gets, a win being +1 and a loss -1 at stake
1, if it makes the move and then plays perfectly against one fixed strategy of the other seat.
``from_book`` takes that strategy and the belief from the book. ``solve_position`` solves the rest
of the round afresh, and has an answer everywhere, but no guarantee over whole rounds.

The first call in a process loads or compiles the kernels; ``warm_up`` gets that over with.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Final, Literal, NamedTuple

import numpy as np

from shaizhong.dice import Dice
from shaizhong.games import Action, Call, Calling, DaHuaRules, DaHuaView, Move, move_from_id
from shaizhong.solver._book import Book, seat_of
from shaizhong.solver._book_lookup import trusted_book
from shaizhong.solver._canonical import canonical_rules, hands_of
from shaizhong.solver._errors import BadBook, CannotSolve
from shaizhong.solver._move_figures import MoveFigures
from shaizhong.solver._proof.positions import PositionTables, positions_of
from shaizhong.solver._proof.response import best_values
from shaizhong.solver._ranges import reach_after, trembling_ranges
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.quantize import always_calling
from shaizhong.solver._search.search import Search
from shaizhong.solver._search.tables import state_of, tabulate
from shaizhong.solver._search.thread_pool import ThreadPool
from shaizhong.solver._solving import warm_up
from shaizhong.solver._strategy import Array, Strategy

__all__ = ["Analysis", "book_for", "from_book", "solve_position", "warm_up"]

#: A book is careless in rare lines. It is trusted in those whose chance is at least this part of
#: its exploitability.
_TRUSTED_REACH: Final = 0.02
#: A game with no more dice than this needs no stored book: it is solved when first met.
_FEW_DICE: Final = 3
_SMALL_TARGET: Final = 1e-4
_SMALL_ITERATIONS: Final = 3000
#: A fresh solve stops once its exploitability is this low.
_ENOUGH: Final = 2e-5
#: A fresh solve attends to the view's own hand as if it came at least this often.
_LEAST_OWN: Final = 0.01
#: A second's work, in nodes times iterations, and the nodes that an iteration costs however small.
_WORK: Final = 1_600_000
_OVERHEAD: Final = 150
_LEAST_ITERATIONS: Final = 20
#: The reach that one level of a rounded probability stands for.
_QUANTUM: Final = 1e-7
_WIN_BONUS: Final = 1e-8


class EveryHand(NamedTuple):
    """The seat on turn, as the other seat sees it. Each array's last axis runs over ``hands``."""

    hands: tuple[Dice, ...]
    #: In proportion to the chance of holding the hand here.
    reach: Array
    #: ``reach`` times the chance of each move that is made. With what is left over, a hand opens.
    reach_by_move: dict[Move, Array]
    #: [value or chance of winning, hand], for each legal move.
    values: dict[Move, Array]


@dataclass(frozen=True)
class Analysis:
    source: Literal["book", "solve"]
    #: Each hand that the other cup can hold, with its chance.
    belief: dict[Dice, float]
    #: Every legal move, the most valuable first.
    options: tuple[MoveFigures, ...]
    #: Of the book over whole rounds, or of the fresh solve from this position.
    exploitability: float
    #: For each legal call, the chance that the other seat answers it with an open or a pi.
    opened: dict[Call, float]
    every_hand: EveryHand = field(repr=False, compare=False)

    def callers(self, call: Call) -> dict[Dice, float]:
        """The hands with which the seat makes a call here, each with its share of the times."""
        if (reach := self.every_hand.reach_by_move.get(call)) is None or not reach.any():
            return {}
        shares = zip(self.every_hand.hands, (reach / reach.sum()).tolist(), strict=True)
        return {hand: share for hand, share in shares if share}

    def cost(self, move: Move) -> float:
        """Half the value that a legal move gives up: at stake 1, the chance of winning lost."""
        value = next(option.value for option in self.options if option.move == move)
        return (self.options[0].value - value) / 2


def from_book(view: DaHuaView, book: Book | None = None) -> Analysis | None:
    """By ``book``, or by ``book_for`` the view's rules. None if there is no book, or if it gets
    here too rarely to be trusted. A hand that has left the book is told to make its best move.
    """
    rules, seat, hand, moves = _position(view)
    if book is None and (book := book_for(rules)) is None:
        return None
    book = book._for_round(rules, 0)
    covered, exploitability = book.covers(view), book.guarantee.exploitability
    mine, theirs = (reach_after(book, player, moves) for player in (seat, 1 - seat))
    if mine.sum() * theirs.sum() <= _TRUSTED_REACH * max(exploitability, 0):
        return None
    values = {move: by_hand[:, hand] for move, by_hand in _book_values(book, moves).items()}
    policy = book.policy(view) if covered else {max(values, key=lambda move: values[move][0]): 1.0}
    opened, reach = _book_lines(book, moves)
    every = EveryHand(tuple(hands_of(rules, seat)), mine, reach, _book_values(book, moves))
    return _analysis("book", rules, seat, theirs, policy, values, exploitability, opened, every)


def solve_position(view: DaHuaView, *, effort: float = 1.0, threads: int = 1) -> Analysis:
    """Solve the rest of the round afresh. An ``effort`` of 1 is about a second's work for one
    core, and the same view always gets the same answer.

    Each seat's hands are weighed by the book, if there is one, and by a small chance that any
    hand makes any call, which is all that is left after a call that the book never makes.
    """
    rules, seat, hand, moves = _position(view)
    ranges = trembling_ranges(book_for(rules), rules, moves)
    mine, theirs = ranges[seat].copy(), ranges[1 - seat]
    mine[hand] = max(mine[hand], _LEAST_OWN)
    tables, start = tabulate(rules, (seat, 1 - seat)), _calling_after(rules, moves)
    with ThreadPool(threads, tables.counts.shape[2]) as pool:
        search = Search.start(
            tables, (mine / mine.sum(), theirs), pool, state=state_of(start, rules)
        )
        while search.schedule.iterations < _LEAST_ITERATIONS or (
            search.error > _ENOUGH
            and search.schedule.work + _OVERHEAD * search.schedule.iterations < effort * _WORK
        ):
            search.advance()

    own, reply = (search.strategy(player, _QUANTUM) for player in (0, 1))
    if not moves:
        own = always_calling(own, len(mine))
    children = own.children(0).items()
    policy = {move_from_id(move): float(own.chances(n, len(mine))[hand]) for move, n in children}
    policy[Action.OPEN] = 1 - sum(policy.values())
    reply = _played_after(moves, reply, 1 - seat)
    found = _move_values(reply, positions_of(rules, reply), len(moves), theirs)
    values = {move: by_hand[:, hand] for move, by_hand in found.items()}
    opened, reach = _opened(reply, len(moves), theirs), _reach_by_move(own, 0, ranges[seat])
    error = max(search.error, 0)
    every = EveryHand(tuple(hands_of(rules, seat)), ranges[seat], reach, found)
    return _analysis("solve", rules, seat, theirs, policy, values, error, opened, every)


def book_for(rules: DaHuaRules, starter: int = 0) -> Book | None:
    """The shipped or saved book, or else a fresh one if the game is small."""
    rules = canonical_rules(rules, starter)
    small = sum(rules.dice_per_seat(2)) <= _FEW_DICE
    return trusted_book(rules) or (_fresh_book(rules) if small else None)


def _position(view: DaHuaView) -> tuple[DaHuaRules, int, int, tuple[Move, ...]]:
    """The rules with the first caller in seat 0, the view's seat and hand, and the moves."""
    seat, starter = seat_of(view)
    if view.shaking or not view.legal_moves or not view.dice:
        raise CannotSolve("nothing_to_analyse")
    rules = canonical_rules(view.rules, starter)
    hand = hands_of(rules, seat)[tuple(sorted(view.dice))]
    return rules, seat, hand, tuple(move for _, move in view.history)


def _analysis(
    source: Literal["book", "solve"],
    rules: DaHuaRules,
    seat: int,
    reach: Array,
    policy: dict[Move, float],
    values: dict[Move, Array],
    exploitability: float,
    opened: dict[Move, float],
    every_hand: EveryHand,
) -> Analysis:
    chances = zip(hands_of(rules, 1 - seat), (reach / reach.sum()).tolist(), strict=True)
    options = [
        MoveFigures(move, policy.get(move, 0.0), win=float(win), value=float(value))
        for move, (value, win) in values.items()
    ]
    options.sort(key=lambda option: (-round(option.value, 12), -option.probability))
    belief = {hand: chance for hand, chance in chances if chance}
    # A strategy opens whatever is off its tree.
    by_call = {move: opened.get(move, 1.0) for move in values if isinstance(move, Call)}
    return Analysis(source, belief, tuple(options), exploitability, by_call, every_hand)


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


@lru_cache(maxsize=64)
def _book_values(book: Book, moves: tuple[Move, ...]) -> dict[Move, Array]:
    other = 1 - len(moves) % 2
    strategy = book._strategy(other)
    *_, node = strategy.path(move.id for move in moves)
    reach = reach_after(book, other, moves)
    return _move_values(strategy, _book_positions(book, other), node, reach / reach.sum())


@lru_cache(maxsize=64)
def _book_lines(book: Book, moves: tuple[Move, ...]) -> tuple[dict[Move, float], dict[Move, Array]]:
    """By move: how often it is opened, and how likely each hand is to get here and make it."""
    seat = len(moves) % 2
    own, other = book._strategy(seat), book._strategy(1 - seat)
    *_, own_node = own.path(move.id for move in moves)
    *_, other_node = other.path(move.id for move in moves)
    mine, theirs = (reach_after(book, player, moves) for player in (seat, 1 - seat))
    return _opened(other, other_node, theirs / theirs.sum()), _reach_by_move(own, own_node, mine)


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


def _reach_by_move(own: Strategy, node: int, reach: Array) -> dict[Move, Array]:
    children = own.children(node).items()
    return {move_from_id(move): reach * own.chances(child, len(reach)) for move, child in children}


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
    for move, ending in enumerate(game.ending_after[game.position[node]].tolist()):
        if move in children:
            found = best_values(other, game, children[move], belief)
            if found is None:
                raise BadBook("book_damaged", name="")
            values[move_from_id(move)] = found
        elif ending >= 0:
            mine, theirs = game.mine[game.kind[ending]], game.theirs[game.kind[ending]]
            values[move_from_id(move)] = game.payoff[ending, mine[:, None] + theirs] @ belief
    return values


def _calling_after(rules: DaHuaRules, moves: tuple[Move, ...]) -> Calling:
    calling = Calling.start(2, rules)
    for move in moves:
        calling = calling.apply(calling.turn, move)
    return calling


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
