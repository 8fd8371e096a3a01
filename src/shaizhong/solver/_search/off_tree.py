"""The step of a best response that tries the moves which the opponent always opens."""

from typing import Any

from shaizhong.solver._search.jit import at, inlined, steps
from shaizhong.solver._search.simd import (
    if_above,
    load,
    look_up,
    maximum,
    showdown_by_hand,
    splat,
    store,
    store_bytes,
)
from shaizhong.solver._search.sparsity import STEEPEST
from shaizhong.solver._search.tables import BLOCK, GROUPS, LANES, MOVES, OPEN
from shaizhong.solver._search.traversal import (
    REACH,
)
from shaizhong.solver._search.tree import (
    HAND,
    SEQUENCES,
    SIZE,
    SPAN,
    STATE,
)

# Rows of ``Scratch.floats``. By hand, for every hand: the best response's value, and its move.
BEST, MOVE = 1, 2


@inlined
def try_off_tree_moves(
    tables: Any,
    tree: Any,
    scratch: Any,
    player: int,
    here: int,
    depth: int,
    growth: Any,
    best_move: Any,
) -> None:
    """Try the moves that have no node, and store each hand's best move of all.

    The opponent opens any such move, so only the lowest of each group needs trying. It opens a leaf
    too, and so those are tried here, but for the owner, who puts another price on them.
    """
    owns = player == growth.owner
    payoffs = growth.payoff if owns else tables.payoff
    charge = STEEPEST if player == growth.penalty.player else 0.0
    node, marks, below = at(tree.nodes, here), at(scratch.marks), here + 1
    while below < here + node[SPAN]:
        child = at(tree.nodes, below)
        marks[at(tables.move)[child[STATE]]] = here * (owns | (child[SPAN] > 1))
        below += child[SPAN]
    reach, hand = at(scratch.floats, depth, REACH), at(tree.ids, HAND, node[SEQUENCES])
    best, moves = at(scratch.floats, depth, BEST), at(scratch.floats, depth, MOVE)
    state, sequences, width = node[STATE], node[SIZE], len(scratch.hands)
    kinds, by_group, tried = at(scratch.marks, MOVES), at(scratch.by_count), 0
    for group in steps(GROUPS, 1):
        move = at(tables.lowest, state)[group]
        while move != OPEN and (marks[move] == here or not at(tables.allowed, player)[move]):
            move = at(tables.higher)[move]
        if move == OPEN:
            continue
        then = at(tables.after, state)[move]
        kind, payoff, by_count = at(tables.kind)[then], at(payoffs, then), splat(-charge)
        theirs = at(tables.counts, 1 - player, kind)
        for i in steps(sequences, LANES):
            by_count -= showdown_by_hand(payoff, theirs, hand, reach, i)
        store(by_group, 2 * LANES * tried, by_count)
        store(by_group, 2 * LANES * tried + LANES, splat(move))
        kinds[tried], tried = kind * width, tried + 1
    mine = at(tables.counts, player)
    for i in steps(width, BLOCK):
        # Four vectors at a time, so that the loop over the moves does not set the pace.
        j, k, m = i + LANES, i + 2 * LANES, i + 3 * LANES
        first, second = (load(best, i), load(moves, i)), (load(best, j), load(moves, j))
        third, fourth = (load(best, k), load(moves, k)), (load(best, m), load(moves, m))
        for group in steps(tried, 1):
            offer = load(by_group, 2 * LANES * group), load(by_group, 2 * LANES * group + LANES)
            first = _better(first, offer, mine, kinds[group] + i)
            second = _better(second, offer, mine, kinds[group] + j)
            third = _better(third, offer, mine, kinds[group] + k)
            fourth = _better(fourth, offer, mine, kinds[group] + m)
        _keep(first, best, best_move, i)
        _keep(second, best, best_move, j)
        _keep(third, best, best_move, k)
        _keep(fourth, best, best_move, m)


@inlined
def _better(so_far: Any, offer: Any, counts: Any, i: int) -> Any:
    """Both are a value and a move: ``so_far`` by hand, and ``offer`` by count."""
    offered = look_up(offer[0], counts, i)
    return maximum(offered, so_far[0]), if_above(offered, so_far[0], offer[1], so_far[1])


@inlined
def _keep(chosen: Any, values: Any, moves: Any, i: int) -> None:
    store(values, i, chosen[0])
    store_bytes(moves, i, chosen[1])
