"""Low calls, which a seat does without or answers alike, to keep its tree small.

*Pruning.* A low call is almost free to make, so every order of low calls looks worth a subtree. A
seat that never makes one needs answers to few of those orders, and gives up little. Its opponent
keeps every move, so what it gives up is counted in the exploitability.

*Passing.* Where the first caller can nearly always make a low call that its own dice prove, those
calls are only ways to pass. A second seat that never opens them, and makes none itself, may as well
answer them all alike. So its search has one move, ``PASS``, in their place, with one subtree.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import comb, inf
from typing import Final, NamedTuple

import numpy as np

from shaizhong.games import Call, Calling, DaHuaRules
from shaizhong.solver._search.tables import GROUPS, KINDS, MOVES, OPEN, Tables
from shaizhong.solver._strategy import Array, Strategy

#: Games with no more dice than this are solved whole.
_FEW_DICE = 4
#: A call that is given back divides the cost of pruning by about this, and multiplies its seat's
#: tree by about as much.
_CALL_FACTOR = 1.4
#: Trees with more nodes than this between them take too long to learn again more than once.
_SLOW_NODES = 300_000
#: So they aim for this fraction of the budget.
_SLOW_BUDGET = 0.4


class Game(NamedTuple):
    """What one search solves: a seat lacks the first ``pruned`` low calls, and the other none."""

    seat: int
    pruned: int
    #: The seat, whose strategy is wanted; the other is there only to exploit it. Or None if both
    #: strategies are wanted.
    owner: int | None
    tables: Tables
    #: The calls that ``PASS`` replaces.
    passes: list[int]

    @property
    def seats(self) -> tuple[int, ...]:
        return (0, 1) if self.owner is None else (self.seat,)


def low_calls(rules: DaHuaRules) -> list[Call]:
    """The calls that fair dice make true more often than not, the likeliest and lowest first."""
    dice = sum(rules.dice_per_seat(2))
    if dice <= _FEW_DICE:
        return []

    def chance(call: Call) -> float:
        one = (1 + (call.face != 1 and rules.is_wild(call))) / rules.sides
        counts = range(call.quantity, dice + 1)
        return sum(comb(dice, n) * one**n * (1 - one) ** (dice - n) for n in counts)

    start = Calling.start(2, rules)
    calls = dict.fromkeys(start.legal_calls)
    for first in start.legal_calls:
        calls |= dict.fromkeys(start.apply(0, first).legal_calls)
    low = [call for call in calls if call.quantity < dice and chance(call) > 0.5]
    return sorted(low, key=chance, reverse=True)


def fewer_pruned(
    pruned: Sequence[int], nodes: Sequence[int], cost: float, budget: float
) -> list[int]:
    """[seat]: how many calls stay pruned, if their cost is to come down to the budget.

    A search has much to learn again after each change, so it is best made once and early. But the
    cost is only an estimate, so at most a third of the calls go back at a time, or half if the
    trees are slow to learn. Each goes to the seat whose tree will be the smaller.
    """
    left = list(pruned)
    sizes = [size if calls else inf for size, calls in zip(nodes, pruned, strict=True)]
    parts, budget = (2, _SLOW_BUDGET * budget) if sum(nodes) > _SLOW_NODES else (3, budget)
    for _ in range(max(sum(pruned) // parts, 1)):
        seat = sizes.index(min(sizes))
        left[seat] -= 1
        sizes[seat] *= _CALL_FACTOR
        cost /= _CALL_FACTOR
        if cost < budget or not left[seat]:
            break
    return left


#: No real move has this id, so it is the last child of the start.
PASS: Final = MOVES - 1
#: The caller's own dice must prove one of the calls at least this often.
_LEAST_PROVED: Final = 0.8


def passes(tables: Tables, state: int, prior: Array) -> list[int]:
    """The calls from a state that leave player 1 all the moves that the lowest leaves it, if they
    amount to a pass. ``prior`` is player 0's.
    """
    calls = np.flatnonzero(tables.after[state])
    if not len(calls) or np.abs(tables.payoff[1:]).max() > 1:  # a pi depends on the call
        return []
    then = tables.after[state, calls]
    replies = tables.after[then] * tables.allowed[1]
    alike = (replies == replies[np.count_nonzero(replies, axis=1).argmax()]).all(axis=1)
    # [call, hand]: whether opening loses even with none of the opener's dice counting.
    proved = np.array([tables.payoff[s, tables.counts[0, tables.kind[s]]] < 0 for s in then[alike]])
    is_free = proved.max(axis=0)[: len(prior)] @ prior >= _LEAST_PROVED * prior.sum()
    return calls[alike].tolist() if is_free and alike.sum() > 1 else []


def with_pass(tables: Tables, state: int, calls: list[int]) -> Tables:
    """Tables in which ``PASS`` replaces these calls from a state. Opening it always loses."""
    like = tables.after[state, calls[0]]
    move, kind, payoff, after, lowest = (
        np.concatenate([column, column[like : like + 1]])
        for column in (tables.move, tables.kind, tables.payoff, tables.after, tables.lowest)
    )
    move[-1], payoff[-1], after[state, PASS] = PASS, -1, len(after) - 1
    for group in range(KINDS):
        while lowest[state, group] != OPEN and lowest[state, group] in calls:
            lowest[state, group] = tables.higher[lowest[state, group]]
    lowest[state, GROUPS - 1] = PASS  # without pi, nobody gives up
    return tables._replace(move=move, kind=kind, payoff=payoff, after=after, lowest=lowest)


def without_pass(strategy: Strategy, calls: list[int]) -> Strategy:
    """Player 1's strategy, with its answer to ``PASS`` as its answer to each of the calls."""
    node = strategy.children(0).get(PASS)
    if node is None:
        return strategy

    def repeated(column: Array, start: int) -> Array:
        return np.concatenate([column[:start], np.tile(column[start:], len(calls))])

    move, entry = repeated(strategy.move, node), strategy.start[node]
    move[node :: len(strategy.move) - node] = calls
    return replace(
        strategy,
        move=move,
        depth=repeated(strategy.depth, node),
        size=repeated(strategy.size, node),
        hand=repeated(strategy.hand, entry),
        chance=repeated(strategy.chance, entry),
    )
