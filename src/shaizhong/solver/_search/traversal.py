"""What the kernels' walks over the tree have in common."""

from typing import Any, NamedTuple

import numpy as np

from shaizhong.solver._search.jit import at, inlined, steps
from shaizhong.solver._search.simd import gather, if_above, load, showdown, splat, store
from shaizhong.solver._search.tables import GROUPS, LANES, MOVES
from shaizhong.solver._search.tree import (
    ARRIVALS,
    OPENS,
    PLACE,
    SIZE,
    SPAN,
    Tree,
    aligned,
)
from shaizhong.solver._strategy import Array

#: No round is longer than this many moves.
DEPTH = 192
#: Less than this counts as nothing, which also keeps slow subnormal numbers away.
TINY = 1e-18
#: A line whose likeliest hand comes less often than this is not walked.
UNREACHED = 1e-13
#: The row of a desk that holds the other player's reach: by arrival where they have just moved,
#: and by actor, over the sum of its shares or totals, where they move next.
REACH = 0


class Desk(NamedTuple):
    """One thread's scratch space. Rows end with a block of lanes for padding to point at."""

    #: [depth, row, hand or place]
    floats: Array
    places: Array
    #: [depth, field]: the node on the path, and more numbers for a walk's own use.
    path: Array
    #: [move], then [group]
    marks: Array
    bytes: Array
    #: [group]: what its lowest move is worth by count, and the move.
    worth: Array

    @classmethod
    def of(cls, width: int) -> "Desk":
        return cls(
            aligned((DEPTH, 5, width + LANES), np.float32),
            np.zeros((DEPTH, 4, width + LANES), np.uint16),
            np.zeros((DEPTH, 8), np.int64),
            np.zeros(MOVES + GROUPS, np.int32),
            np.zeros(width, np.uint8),
            aligned((GROUPS, 2, LANES), np.float32),
        )


class Split(NamedTuple):
    """Subtrees that threads take in turn. What is left, the trunk, is walked after them."""

    #: [task]: its top node, largest first.
    tops: Array
    #: [node]: its task, or -1.
    task: Array
    #: [task, hand or place]: the values that it hands up. The last row is for the trunk.
    values: Array
    #: [0]: the next task to be taken.
    ticket: Array

    @classmethod
    def of(cls, tree: Tree, pieces: int, width: int) -> "Split":
        span = tree.nodes[:, SPAN]
        tops, trunk = [], [1] if pieces > 1 else []
        for node in trunk:
            child, end = node + 1, node + span.item(node)
            while child < end:
                size = span.item(child)
                if size * pieces > span.item(0):
                    trunk.append(child)
                elif size > 1:
                    tops.append(child)
                child += size
        order = np.array(sorted(tops, key=span.item, reverse=True), np.int32)
        task = np.full(span[0], -1, np.int32)
        task[order] = np.arange(len(order))
        values = aligned((len(order) + 1, 2 * width), np.float32)
        return cls(order, task, values, np.zeros(1, np.int64))


@inlined
def descend(tree: Any, desk: Any, player: int, top: int, weights: int, per_weight: int) -> int:
    """Set the path down to ``top`` and the other player's reach along it. Give its depth."""
    here = depth = 0
    while True:
        node, reach = at(tree.nodes, here), at(desk.floats, depth, REACH)
        if here == top:
            return depth
        if depth == 0:
            if player == 0:
                for i in steps(desk.floats.shape[2] - LANES, LANES):
                    store(reach, i, splat(1))
            else:
                for i in steps(node[SIZE], LANES):
                    store(reach, i, load(at(tree.arrivals, weights, node[ARRIVALS]), i))
        elif depth & 1 != player:
            above = at(desk.floats, depth - 1, REACH)
            weight = at(tree.arrivals, weights, node[ARRIVALS])
            place = at(tree.who, PLACE, node[ARRIVALS])
            for i in steps(node[SIZE], LANES):
                store(reach, i, gather(above, place, i) * load(weight, i))
        else:
            above = at(desk.floats, depth - 1, REACH)
            scale = at(tree.opens, per_weight, node[OPENS])
            for i in steps(at(tree.nodes, at(desk.path, depth - 1)[0])[SIZE], LANES):
                store(reach, i, load(above, i) * load(scale, i))
        at(desk.path, depth)[0] = here
        depth, here = depth + 1, here + 1
        while here + at(tree.nodes, here)[SPAN] <= top:
            here += at(tree.nodes, here)[SPAN]


@inlined
def opened(payoff: Any, gives: Any, reach: Any, hands: int) -> Any:
    """[my count]: what an opening pays the opener, summed over the other player's hands."""
    worth = splat(0)
    for i in steps(hands, LANES):
        worth += showdown(payoff, gives, reach, i)
    return worth


@inlined
def set_scale(sums: Any, hands: int, opening: Any, scale: Any) -> None:
    """Note one over each hand's sum of weights. A hand that has no weight at all opens."""
    for i in steps(hands, LANES):
        whole = load(sums, i)
        extra = if_above(whole, splat(TINY), splat(0), splat(TINY))
        store(opening, i, load(opening, i) + extra)
        store(scale, i, splat(1) / (whole + extra))
