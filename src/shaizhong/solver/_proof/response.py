"""The exact best response to a strategy, over every legal move of the whole game.

Off its tree a strategy opens, so a move that leaves the tree ends the round, and one pass over
the tree sees everything. Values are in float64, and are weighted by the strategy's reach: the
chance that it holds a hand and makes its moves so far.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from shaizhong.games import Action, Call, Calling, DaHuaRules, Move, move_from_id
from shaizhong.solver._games import hands_of
from shaizhong.solver._kernel_cache import enable_caching
from shaizhong.solver._strategy import Array, Strategy

#: From 0 to 7 of a hand's dice count toward a call, so two hands count less than twice this.
COUNTS = 8
#: One call of each kind. Calls of a kind count the same dice.
KINDS = [Call(1, face, zhai) for face in range(1, 7) for zhai in (False, True)]
_MOVES = 256


class PositionTables(NamedTuple):
    """The referee's answers at each node of one strategy, for the best response to read.

    A *position* is a state of the calling, which several nodes may share. An *ending* is what
    happens if play stops there: whoever is on turn opens, unless somebody has given up. The
    *responder* is the player who knows the strategy.
    """

    #: [node]: its position.
    position: Array
    #: [position]: its ending, or -1 before the first call.
    ending: Array
    #: [position, move id]: the ending after a legal move by the responder, or -1.
    ending_after: Array
    #: [ending]: the kind of the standing call.
    kind: Array
    #: [ending, count on the table]: what the responder wins.
    payoff: Array
    #: [kind, hand]: how many dice count, in a hand of the strategy's and of the responder's.
    theirs: Array
    mine: Array


def positions_of(rules: DaHuaRules, strategy: Strategy) -> PositionTables:
    """Raises IllegalMove or OutOfTurn if the strategy has a move that the rules refuse."""
    responder = 1 - strategy.seat
    position, callings = _replay(rules, strategy)
    endings: dict[tuple[int, ...], int] = {}

    def ending_of(calling: Calling) -> int:
        if calling.last is None:
            return -1
        ended = calling if calling.over else calling.apply(calling.turn, Action.OPEN)
        results = map(ended.result, range(2 * COUNTS))
        payoff = [r.stake if r.winner == responder else -r.stake for r in results]
        kind = KINDS.index(Call(1, calling.last.face, calling.last.zhai))
        return endings.setdefault((kind, *payoff), len(endings))

    # How an opened call ends does not depend on the calls before it.
    known: dict[tuple[object, ...], int] = {}

    def remembered(calling: Calling) -> int:
        key = calling.last, calling.caller, calling.stake, calling.ending
        return known[key] if key in known else known.setdefault(key, ending_of(calling))

    after_call: dict[Move, tuple[int, int]] = {}
    ending_after = np.full((len(callings), _MOVES), -1, np.int32)
    for row, calling in zip(ending_after, callings, strict=True):
        if calling.over:  # the strategy has given up, and the responder has only to collect
            row[Action.OPEN.id] = remembered(calling)
        for move in calling.legal_moves(responder):
            if move in after_call:
                number, ending = after_call[move]
            else:
                number, ending = move.id, remembered(calling.apply(responder, move))
                if isinstance(move, Call):
                    after_call[move] = number, ending
            row[number] = ending
    ending_here = np.array([remembered(calling) for calling in callings], np.int32)
    table = np.array(list(endings)).reshape(-1, 1 + 2 * COUNTS)
    theirs, mine = _counts(rules, strategy.seat), _counts(rules, responder)
    kind, payoff = table[:, 0].copy(), table[:, 1:].astype(np.float64)
    return PositionTables(position, ending_here, ending_after, kind, payoff, theirs, mine)


@lru_cache(maxsize=64)
def _counts(rules: DaHuaRules, seat: int) -> Array:
    hands = hands_of(rules, seat)
    return np.array([[rules.count(hand, call) for hand in hands] for call in KINDS], np.uint8)


def _replay(rules: DaHuaRules, strategy: Strategy) -> tuple[Array, list[Calling]]:
    """Each node's place in a list of callings. Nodes of one depth are played together."""
    callings = [Calling.start(2, rules)]
    numbers = {callings[0]: 0}
    position, above = np.zeros(len(strategy.move), np.int32), np.zeros(1, np.intp)
    for depth in range(1, int(strategy.depth.max()) + 1):
        nodes = np.flatnonzero(strategy.depth == depth)
        parents = above[np.searchsorted(above, nodes) - 1]
        steps, which = np.unique(
            position[parents] * _MOVES + strategy.move[nodes], return_inverse=True
        )
        reached = []
        for before, move in zip(*np.divmod(steps, _MOVES), strict=True):
            then = callings[before].apply((depth - 1) % 2, move_from_id(int(move)))
            reached.append(numbers.setdefault(then, len(callings)))
            if reached[-1] == len(callings):
                callings.append(then)
        position[nodes], above = np.array(reached)[which], nodes
    return position, callings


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
