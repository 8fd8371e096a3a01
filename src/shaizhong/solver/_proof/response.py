"""The exact best response to a strategy, over every legal move of the whole game.

Off its tree a strategy opens, so a move that leaves the tree ends the round, and one pass over
the tree sees everything. Values are in float64, and are weighted by the strategy's reach: the
chance that it holds a hand and makes its moves so far.
"""

from typing import Any, Final, NamedTuple

import numpy as np

from shaizhong.errors import BadBook
from shaizhong.games import Action
from shaizhong.solver._kernel_cache import compiled
from shaizhong.solver._proof.stakes import COUNTS, Stakes
from shaizhong.solver._strategy import Array, Strategy

_OPEN: Final = Action.OPEN.id
#: A book's chances add up exactly. Those of a policy are floats.
_ROUNDING: Final = 1e-9


class _Game(NamedTuple):
    """``Stakes`` as a kernel reads them."""

    after: Array
    kind: Array
    payoff: Array
    theirs: Array
    mine: Array


def best_values(
    stakes: Stakes, state: int, strategy: Strategy, reach: Array, name: str = ""
) -> Array:
    """[responder's hand]: its best value from a state on, against a strategy that starts there.

    The book called ``name`` is damaged if this is no strategy: a move is illegal or comes twice, or
    a hand's chances add up to more than one, or to less before the first call.
    """
    game = _Game(stakes.after, stakes.kind, stakes.payoff, stakes.theirs, stakes.mine)
    nodes = strategy.move, strategy.depth, strategy.start
    values = _walk(game, state, strategy.seat, nodes, (strategy.hand, strategy.chance), reach)
    if values is None:
        raise BadBook("book_damaged", name=name)
    return values


@compiled
def _walk(
    game: _Game, first_state: int, seat: int, nodes: Any, entries: Any, first_reach: Array
) -> Array | None:
    (moves, depths, start), (hands, chances) = nodes, entries
    # These have a row for each depth of the path to the node in hand: its state, the strategy's
    # reach and chance of opening, the responder's values, and the moves that have nodes.
    rows = depths.max() + 1
    state = np.zeros(rows, np.int64)
    reach, opens = np.zeros((rows, len(first_reach))), np.zeros((rows, len(first_reach)))
    value = np.zeros((rows, game.mine.shape[1]))
    stored = np.zeros((rows, game.after.shape[1]), np.bool_)
    scratch = np.zeros((2, len(game.mine), COUNTS))
    state[0], level = first_state, np.int64(-1)
    for hand in range(len(first_reach)):
        reach[0, hand] = first_reach[hand]
    for node in range(len(moves) + 1):
        depth = np.int64(depths[node] if node < len(moves) else 0)
        # Finish the nodes that have had all their children.
        while level >= depth:
            if level % 2 != seat:
                _try_moves(game, state[level], stored[level], reach[level], value[level], scratch)
            elif not _open(game, state[level], opens[level], reach[level], value[level], scratch):
                return None
            if level == 0:
                found: Array = value[0]
                return found
            level -= 1
            above, below = value[level], value[level + 1]
            for hand in range(len(above)):
                mixed, best = above[hand] + below[hand], max(above[hand], below[hand])
                above[hand] = mixed if level % 2 == seat else best

        level = depth
        opens[depth], stored[depth] = 1.0, False
        value[depth] = 0.0 if depth % 2 == seat else -np.inf
        if node > 0:
            state[depth] = game.after[state[depth - 1], moves[node]]
            if state[depth] < 0 or moves[node] == _OPEN or stored[depth - 1, moves[node]]:
                return None
            stored[depth - 1, moves[node]] = True
            for hand in range(reach.shape[1]):
                reach[depth, hand] = reach[depth - 1, hand] if depth % 2 == seat else 0.0
            for entry in range(start[node], start[node + 1]):
                reach[depth, hands[entry]] = reach[depth - 1, hands[entry]] * chances[entry]
                opens[depth - 1, hands[entry]] -= chances[entry]
    return None


@compiled
def _open(
    game: _Game, state: int, opens: Array, reach: Array, value: Array, scratch: Array
) -> bool:
    """Add the value of the strategy's opening to that of its other moves."""
    ending, mass, worth = game.after[state, _OPEN], scratch[0, 0], scratch[1, 0]
    kind = game.kind[ending]
    mass[:] = 0.0
    for hand in range(len(reach)):
        if opens[hand] < -_ROUNDING or (ending < 0 and opens[hand] > _ROUNDING):
            return False
        if reach[hand] > 0 and ending >= 0:
            mass[game.theirs[kind, hand]] += reach[hand] * opens[hand]
    for mine in range(COUNTS):
        worth[mine] = 0.0
        for theirs in range(COUNTS):
            worth[mine] += mass[theirs] * game.payoff[ending, mine + theirs]
    for hand in range(len(value)):
        value[hand] += worth[game.mine[kind, hand]]
    return True


@compiled
def _try_moves(
    game: _Game, state: int, stored: Array, reach: Array, value: Array, scratch: Array
) -> None:
    """Let the responder try every legal move that has no node. Each ends the round, with a
    result that depends only on how many dice of one kind the two hands hold.
    """
    mass, best = scratch[0], scratch[1]
    mass[:], best[:] = 0.0, -np.inf
    for hand in range(len(reach)):
        if reach[hand] > 0:
            for kind in range(len(mass)):
                mass[kind, game.theirs[kind, hand]] += reach[hand]
    for move in range(len(stored)):
        ending = game.after[state, move]
        if ending >= 0 and not stored[move]:
            kind = game.kind[ending]
            for mine in range(COUNTS):
                worth = 0.0
                for theirs in range(COUNTS):
                    worth += mass[kind, theirs] * game.payoff[ending, mine + theirs]
                best[kind, mine] = max(best[kind, mine], worth)
    for kind in range(len(best)):
        if best[kind, 0] > -np.inf:
            for hand in range(len(value)):
                value[hand] = max(value[hand], best[kind, game.mine[kind, hand]])
