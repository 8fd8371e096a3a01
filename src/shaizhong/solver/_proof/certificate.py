"""The guarantee of a book, or of any policy in a game small enough to ask it about every view."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Final

import numpy as np
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import CannotSolve
from shaizhong.games import Action, Calling, DaHua, DaHuaRules, DaHuaView, Move
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._games import check_no_exact_calls, hands_of
from shaizhong.solver._proof.stakes import Stakes
from shaizhong.solver._proof.totals import before_the_shake, kept_hands, match_guarantee
from shaizhong.solver._strategy import Strategy
from shaizhong.solver._system import require_numba


def certify(book: Book) -> Guarantee:
    """Work a book's guarantee out from its stored bytes, whatever its header claims: the exact
    best response to each seat, over every legal move in the whole game.
    """
    if not isinstance(book, Book):
        raise TypeError("expected a Book, from find_book(rules) or Book.load(path)")
    require_numba()
    stored = Book(bytes(book), name=book.name)
    if stored._rounds:
        rounds = {game: certify(round_) for game, round_ in stored._rounds.items()}
        return match_guarantee(stored.rules, rounds)
    return guarantee_of(stored.rules, [stored._strategy(seat) for seat in (0, 1)], book.name)


def guarantee_of(rules: DaHuaRules, strategies: list[Strategy], name: str) -> Guarantee:
    from shaizhong.solver._proof.response import best_values  # Numba is slow to import

    def concedes(strategy: Strategy) -> float:
        """The most that any opponent can win from it in a round, on average."""
        seat = strategy.seat
        values = best_values(Stakes(rules, 1 - seat), 0, strategy, kept_hands(rules, seat), name)
        return before_the_shake(rules, seat, values)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(concedes, strategies)
    return Guarantee((0.0 - first, second))


Policy = Callable[[DaHuaView], Mapping[Move, float]]

MOST_VIEWS: Final = 2_000_000
# Enough for a network's float32 softmax.
_TOLERANCE: Final = 1e-4


def exploitability(policy: Policy, rules: DaHuaRules | str) -> Guarantee:
    """The exact guarantee of any two-player policy, in a game of up to two million views.

    ``policy`` gives the chance of each move for the seat on turn, as ``Book.policy`` does. It is
    asked once about each view that it can reach, with its dice in order.
    """
    check_no_exact_calls(rules := DaHuaRules.parse(rules))
    require_numba()
    _check_size(rules)
    return guarantee_of(rules, [_write_out(policy, rules, seat) for seat in (0, 1)], "policy")


def _check_size(rules: DaHuaRules) -> None:
    hands = [len(hands_of(rules, seat)) for seat in (0, 1)]

    @cache
    def views(calling: Calling) -> int:
        count = 0 if calling.over else hands[calling.turn]
        for move in reversed(calling.legal_moves()):
            count += views(calling.apply(calling.turn, move))
            if count > MOST_VIEWS:
                raise CannotSolve("too_large_to_ask", rules=str(rules), limit=f"{MOST_VIEWS:,}")
        return count

    views(Calling.start(2, rules))


def _write_out(policy: Policy, rules: DaHuaRules, seat: int) -> Strategy:
    """One seat's part of a policy, with a node for every move that the other seat could make."""
    numbers = hands_of(rules, seat)
    nodes: list[tuple[int, int, int]] = []
    entries: list[tuple[int, float]] = []

    def visit(game: DaHua, move: Move, hands: list[Dice], chances: list[float]) -> None:
        nodes.append((move.id, len(game.history), len(chances)))
        if chances:
            entries.extend(zip(map(numbers.__getitem__, hands), chances, strict=True))
        mixes = {}
        if game.turn == seat and not game.over:
            view = game.view(seat)
            mixes = {hand: _ask(policy, replace(view, dice=hand)) for hand in hands}
        for move in game.legal_moves(game.turn):
            movers = [hand for hand in hands if not mixes or mixes[hand].get(move)]
            if movers and move is not Action.OPEN:
                chances = [mixes[hand][move] for hand in movers] if mixes else []
                visit(game.apply(game.turn, move), move, movers, chances)

    cups = [next(iter(hands_of(rules, player))) for player in (0, 1)]
    visit(DaHua.deal(cups, rules), Action.OPEN, list(numbers), [])
    move, depth, size = np.array(nodes).T
    hand, chance = np.array(entries).reshape(-1, 2).T
    move, depth = move.astype(np.uint8), depth.astype(np.uint8)
    return Strategy(seat, move, depth, size, hand.astype(np.uint16), chance.copy())


def _ask(policy: Policy, view: DaHuaView) -> dict[Move, float]:
    mix = {move: float(chance) for move, chance in policy(view).items() if chance != 0}
    total = sum(mix.values())
    illegal = [move for move in mix if move not in view.legal_moves]
    if illegal or not math.isclose(total, 1, abs_tol=_TOLERANCE) or min(mix.values()) < 0:
        raise CannotSolve(
            "policy_move_illegal" if illegal else "policy_not_chances",
            move=repr(illegal[0]) if illegal else "",
            dice="".join(map(str, view.dice or ())),
            calls=", ".join(str(move) for _, move in view.history),
        )
    return {move: chance / total for move, chance in mix.items()}
