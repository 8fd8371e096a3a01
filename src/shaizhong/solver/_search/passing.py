"""Low first calls that get one answer between them.

Where the first caller can nearly always make some low call that its own dice prove, those calls are
just ways to pass. A second seat that never opens them, and makes none itself, may as well answer
them all alike. So its search has one move, ``PASS``, in their place, and one subtree for many.
"""

from dataclasses import replace
from typing import Final

import numpy as np

from shaizhong.solver._search.tables import GROUPS, KINDS, MOVES, OPEN, Tables
from shaizhong.solver._strategy import Array, Strategy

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
