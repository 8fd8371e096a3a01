"""The exact best response to a strategy, over every legal move of the whole game.

Off its tree a strategy opens, so a move that leaves the tree ends the round, and one pass over
the tree sees everything. Values are in float64, and are weighted by the strategy's reach: the
chance that it holds a hand and makes its moves so far.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from shaizhong.solver._kernel_cache import enable_caching
from shaizhong.solver._proof.positions import COUNTS, PositionTables
from shaizhong.solver._strategy import Array, Strategy

_F = TypeVar("_F", bound=Callable[..., Any])

# A book's chances add up exactly. Those of a policy are floats.
_ROUNDING = 1e-9


def best_values(strategy: Strategy, game: PositionTables, top: int, reach: Array) -> Array | None:
    """[responder's hand]: its best value from a node on, given the strategy's reach there.

    None if what is stored is no strategy: a hand's chances add up to more than one, or to less
    before the first call, or a node has the same move twice.
    """
    end = strategy.end(top)
    depths = int(strategy.depth[top:end].max()) + 1
    reaches, opens = np.zeros((2, depths, len(reach)))
    values = np.zeros((depths, game.mine.shape[1]))
    reaches[strategy.depth[top]] = reach
    entries = strategy.start, strategy.hand, strategy.chance
    tree = strategy.seat, strategy.move, strategy.depth, top, end
    stored = np.zeros((depths, game.ending_after.shape[1]), np.bool_)
    scratch = np.zeros((2, len(game.mine), COUNTS))
    sound = _walk(game, *tree, *entries, reaches, opens, values, stored, scratch)
    found: Array = values[strategy.depth[top]]
    return found if sound else None


def _compiled(function: _F) -> _F:
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    enable_caching(compiled)
    return cast(_F, compiled)


@_compiled
def _walk(
    game: PositionTables,
    seat: int,
    moves: Array,
    depths: Array,
    top: int,
    end: int,
    start: Array,
    hands: Array,
    chances: Array,
    reach: Array,
    opens: Array,
    value: Array,
    stored: Array,
    scratch: Array,
) -> bool:
    """The last five arrays have a row for each depth of the path to the node in hand: the
    strategy's reach, its chance of opening, the responder's values, and the moves with nodes.
    """
    base = level = np.int64(depths[top])
    path = np.zeros(len(value), np.int64)
    for node in range(top, end + 1):
        depth = np.int64(depths[node]) if node < end else base
        # Finish the nodes that have had all their children.
        while node > top and level >= depth:
            position = game.position[path[level]]
            if level % 2 != seat:
                _try_moves(game, position, stored[level], reach[level], value[level], scratch)
            elif not _open(game, position, opens[level], reach[level], value[level], scratch):
                return False
            if level == base:
                return True
            level -= 1
            above, below = value[level], value[level + 1]
            for hand in range(len(above)):
                mixed, best = above[hand] + below[hand], max(above[hand], below[hand])
                above[hand] = mixed if level % 2 == seat else best

        level, path[depth] = depth, node
        opens[depth], stored[depth] = 1.0, False
        value[depth] = 0.0 if depth % 2 == seat else -np.inf
        if node > top:
            if moves[node] == 0 or stored[depth - 1, moves[node]]:
                return False
            stored[depth - 1, moves[node]] = True
            for hand in range(reach.shape[1]):
                reach[depth, hand] = reach[depth - 1, hand] if depth % 2 == seat else 0.0
            for entry in range(start[node], start[node + 1]):
                reach[depth, hands[entry]] = reach[depth - 1, hands[entry]] * chances[entry]
                opens[depth - 1, hands[entry]] -= chances[entry]
    return False


@_compiled
def _open(
    game: PositionTables, position: int, opens: Array, reach: Array, value: Array, scratch: Array
) -> bool:
    """Add the value of the strategy's opening to that of its other moves."""
    ending, mass, worth = game.ending[position], scratch[0, 0], scratch[1, 0]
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


@_compiled
def _try_moves(
    game: PositionTables, position: int, stored: Array, reach: Array, value: Array, scratch: Array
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
        ending = game.ending_after[position, move]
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
