"""What the kernels' traversals of the tree have in common.

A traversal finds one player's counterfactual values, for all hands at once. It carries the
opponent's reach down and the values up, in one scratch row for each depth, without recursion. Reach
includes the hand's prior.
"""

from typing import Any, NamedTuple

import numpy as np

from shaizhong.solver._search.jit import at, inlined, prefetch, steps
from shaizhong.solver._search.simd import gather, if_above, load, showdown, splat, store
from shaizhong.solver._search.tables import BLOCK, GROUPS, LANES, MOVES
from shaizhong.solver._search.tree import (
    INFOSET,
    OPENS,
    SEQUENCES,
    SIZE,
    SPAN,
    aligned,
)
from shaizhong.solver._strategy import Array

#: No round is longer than this many moves.
DEPTH = 192
#: Less than this counts as nothing, which also keeps slow subnormal numbers away.
TINY = 1e-18
#: A subtree is skipped if no hand of the opponent's reaches it more often than this.
UNREACHED = 1e-13
#: The row of ``Scratch.floats`` with the opponent's reach. Where the opponent has just moved, it is
#: by sequence. Where the opponent moves next, it is by infoset and already times the infoset's
#: norm, so that one multiplication by an action's weight gives the reach below.
REACH = 0
#: How many items ahead of a traversal its arrays are prefetched.
AHEAD = 128


class Scratch(NamedTuple):
    """One thread's working memory, since kernels allocate nothing.

    Each kernel names the rows that it uses. Rows end with a spare block, which padding points at.
    """

    #: [depth, row, hand or infoset]
    floats: Array
    indices: Array
    #: [depth, column]: the node on the path, then more numbers for a kernel's own use.
    path: Array
    #: [move]: the latest node found to have a child for it. Then [group]: an offset into counts.
    marks: Array
    #: [hand]: only its length is read, which tells a kernel the width.
    hands: Array
    #: [group]: the value by count of its lowest move that has no node, and that move.
    by_count: Array
    #: [kind of item]: how far a rebuild has filled its region of the new tree.
    used: Array

    @classmethod
    def of(cls, width: int) -> "Scratch":
        return cls(
            aligned((DEPTH, 5, width + BLOCK), np.float32),
            np.zeros((DEPTH, 4, width + LANES), np.uint16),
            np.zeros((DEPTH, 8), np.int64),
            np.zeros(MOVES + GROUPS, np.int32),
            np.zeros(width, np.uint8),
            aligned((GROUPS, 2, LANES), np.float32),
            aligned((LANES,), np.int64),
        )


@inlined
def descend(tree: Any, scratch: Any, player: int, root: int, weights: int, norms: int) -> int:
    """Set the path down to ``root`` and the opponent's reach along it. Return its depth.

    ``weights`` and ``norms`` are rows of the tree, and choose the current or the average strategy.
    """
    here = depth = 0
    while True:
        node, reach = at(tree.nodes, here), at(scratch.floats, depth, REACH)
        if here == root:
            return depth
        if depth == 0:
            if player == 0:
                for i in steps(len(scratch.hands), LANES):
                    store(reach, i, splat(1))
            else:
                for i in steps(node[SIZE], LANES):
                    store(reach, i, load(at(tree.sequences, weights, node[SEQUENCES]), i))
        elif depth & 1 != player:
            above = at(scratch.floats, depth - 1, REACH)
            weight = at(tree.sequences, weights, node[SEQUENCES])
            infoset_of = at(tree.ids, INFOSET, node[SEQUENCES])
            for i in steps(node[SIZE], LANES):
                store(reach, i, gather(above, infoset_of, i) * load(weight, i))
        else:
            above = at(scratch.floats, depth - 1, REACH)
            norm = at(tree.opens, norms, node[OPENS])
            for i in steps(at(tree.nodes, at(scratch.path, depth - 1)[0])[SIZE], LANES):
                store(reach, i, load(above, i) * load(norm, i))
        at(scratch.path, depth)[0] = here
        depth, here = depth + 1, here + 1
        while here + at(tree.nodes, here)[SPAN] <= root:
            here += at(tree.nodes, here)[SPAN]


@inlined
def prefetch_sequences(tree: Any, entry: int, first: int, last: int) -> None:
    """Ask for these rows of the sequences that a traversal meets some nodes after ``entry``.

    It reads more rows at once than a processor follows by itself, and would wait for most of them.
    """
    prefetch(at(tree.ids, INFOSET, entry + AHEAD))
    for row in range(first, last + 1):
        prefetch(at(tree.sequences, row, entry + AHEAD))


@inlined
def prefetch_opens(tree: Any, entry: int, first: int, last: int) -> None:
    for row in range(first, last + 1):
        prefetch(at(tree.opens, row, entry + AHEAD))


@inlined
def open_values(payoff: Any, counts: Any, reach: Any, hands: int) -> Any:
    """[count of one player's hand]: the opener's payoff, summed over the other player's reach.

    A showdown depends only on each hand's count, so it costs a sum over hands, not over pairs.
    """
    by_count = splat(0)
    for i in steps(hands, LANES):
        by_count += showdown(payoff, counts, reach, i)
    return by_count


@inlined
def set_norm(sums: Any, hands: int, opening: Any, norm: Any) -> None:
    """Store one over each infoset's sum of weights.

    An infoset with no weight at all opens, where textbook regret matching would play uniformly.
    """
    for i in steps(hands, LANES):
        whole = load(sums, i)
        extra = if_above(whole, splat(TINY), splat(0), splat(TINY))
        store(opening, i, load(opening, i) + extra)
        store(norm, i, splat(1) / (whole + extra))
