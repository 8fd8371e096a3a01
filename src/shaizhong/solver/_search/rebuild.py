"""Copy the tree, adding the best responses' moves and dropping sequences that are out of use.

A textbook double oracle adds whole best responses and drops nothing. This adds one move for one
hand at a time, and only if it gains enough. Copying keeps the arrays dense and in depth-first
order.
"""

from typing import Any, NamedTuple

from shaizhong.solver._search.best_response import BestResponses
from shaizhong.solver._search.jit import at, inlined, kernel, steps
from shaizhong.solver._search.rebuild_node import (
    CURSOR,
    KEPT,
    NEW,
    NEW_INDEX,
    NEXT_MOVE,
    OLD,
    OLD_INDEX,
    SUMS,
    add_candidates,
    copy_opens,
    copy_sequences,
    find_candidates,
    padded,
    write_sequence,
)
from shaizhong.solver._search.tables import LANES, MOVES, Tables
from shaizhong.solver._search.traversal import Scratch, set_norm
from shaizhong.solver._search.tree import (
    CURRENT,
    CURRENT_NORM,
    HAND,
    INFOSET,
    INFOSETS,
    OPENS,
    SEQUENCES,
    SIZE,
    SPAN,
    STATE,
    USAGE,
    USED_INFOSETS,
    USED_NODES,
    USED_OPENS,
    USED_SEQUENCES,
    Tree,
)


class Thresholds(NamedTuple):
    """What a sequence needs to be added or kept in one rebuild."""

    #: The least gain, times the infoset's usage, for which a hand gets a new move.
    gain: float
    #: [player]: the least sum of such gains for which a move gets a new node.
    node_gain: tuple[float, float]
    #: The usage under which a sequence is dropped.
    usage: float
    #: The factor on the average strategy's weights, which are discounted as they are copied.
    average_discount: float


@kernel
def rebuild(
    tables: Tables,
    old: Tree,
    new: Tree,
    scratch: Scratch,
    responses: BestResponses,
    thresholds: Thresholds,
) -> bool:
    """Fill ``new`` in depth-first order. False if it is too small."""
    used, width = at(new.used), len(scratch.hands)
    _copy_deal(old, new, scratch)
    depth, entering = 1, True
    while depth > 0:
        if (
            used[USED_NODES] == len(new.nodes)
            or used[USED_SEQUENCES] + width > new.ids.shape[1]
            or used[USED_INFOSETS] + width > len(new.infoset_counts)
            or used[USED_OPENS] + width > new.opens.shape[1]
        ):
            return False
        path = at(scratch.path, depth)
        here, old_node = path[NEW], path[OLD]
        node, parent = at(new.nodes, here), at(new.nodes, at(scratch.path, depth - 1)[NEW])
        if entering:
            entering, path[CURSOR] = False, old_node + 1
            _fill_counts(tables, new, depth, node, parent)
            find_candidates(old, new, scratch, responses, thresholds, depth, parent)
            copy_opens(old, new, scratch, thresholds, depth, node, parent[SIZE])

        # The next child, in order of move: an old one, a candidate, or both at once.
        move, child = path[NEXT_MOVE], -1
        if old_node >= 0 and path[CURSOR] < old_node + at(old.nodes, old_node)[SPAN]:
            following = at(old.nodes, path[CURSOR])
            if at(tables.move)[following[STATE]] <= move:
                child, move = path[CURSOR], at(tables.move)[following[STATE]]
                path[CURSOR] += following[SPAN]

        if move == MOVES:
            # No more children. A leaf needs no opens, and one that no hand plays is dropped.
            node[SPAN] = used[USED_NODES] - here
            if node[SPAN] > 1:
                opening = at(new.opens, CURRENT, node[OPENS])
                norm = at(new.opens, CURRENT_NORM, node[OPENS])
                set_norm(at(scratch.floats, depth, SUMS), parent[SIZE], opening, norm)
            else:
                used[USED_OPENS] = node[OPENS]
                if node[SIZE] == 0:
                    used[USED_NODES], used[USED_INFOSETS] = here, node[INFOSETS]
            depth -= 1
            continue

        # Write the child's sequences, old before new, then its node, and descend into it.
        kept = size = 0
        if child >= 0:
            kept = size = copy_sequences(
                old, new, scratch, responses, thresholds, depth, parent, child, move
            )
        if move == path[NEXT_MOVE]:
            size = add_candidates(new, scratch, thresholds, depth, parent, child < 0, kept)
            if child < 0 and size == 0:
                continue
        added = at(new.nodes, used[USED_NODES])
        added[STATE], added[SIZE] = at(tables.after, node[STATE])[move], size
        added[SEQUENCES] = used[USED_SEQUENCES]
        while size % LANES:
            write_sequence(new, used[USED_SEQUENCES] + size, 0, width + size % LANES, 0, 0, 0, 0)
            size += 1
        depth, entering, below = depth + 1, True, at(scratch.path, depth + 1)
        below[NEW], below[OLD], below[KEPT] = used[USED_NODES], child, kept
        used[USED_NODES] += 1
        used[USED_SEQUENCES] += size

    at(new.nodes, 0)[SPAN] = used[USED_NODES]
    return True


@inlined
def _copy_deal(old: Any, new: Any, scratch: Any) -> None:
    """Copy the two nodes that deal the hands, and start the path with them."""
    used, width = at(new.used), len(scratch.hands)
    used[USED_NODES] = 2
    used[USED_SEQUENCES] = 2 * width
    used[USED_INFOSETS] = 0
    used[USED_OPENS] = 0
    for depth in range(2):
        for field in range(OPENS + 1):
            at(new.nodes, depth)[field] = at(old.nodes, depth)[field]
        path = at(scratch.path, depth)
        path[NEW], path[OLD], path[KEPT] = depth, depth, at(old.nodes, depth)[SIZE]
        for i in steps(width, 1):
            at(scratch.indices, depth, OLD_INDEX)[i] = at(scratch.indices, depth, NEW_INDEX)[i] = i
    for i in steps(2 * width, 1):
        hand = at(old.ids, HAND)[i]
        infoset_of = at(old.ids, INFOSET)[i]
        prior = at(old.sequences, CURRENT)[i]
        write_sequence(new, i, hand, infoset_of, 0, prior, prior, at(old.sequences, USAGE)[i])


@inlined
def _fill_counts(tables: Any, new: Any, depth: int, node: Any, parent: Any) -> None:
    """Store the count toward the standing call for each of a node's sequences and infosets."""
    used, kind = at(new.used), at(tables.kind)[node[STATE]]
    node[INFOSETS] = used[USED_INFOSETS]
    used[USED_INFOSETS] += padded(parent[SIZE])
    _copy_counts(
        at(tables.counts, depth & 1, kind), new, node, at(new.sequence_counts, node[SEQUENCES])
    )
    _copy_counts(
        at(tables.counts, ~depth & 1, kind), new, parent, at(new.infoset_counts, node[INFOSETS])
    )


@inlined
def _copy_counts(by_hand: Any, tree: Any, node: Any, counts: Any) -> None:
    hand = at(tree.ids, HAND, node[SEQUENCES])
    for i in steps(node[SIZE], LANES):
        for lane in range(LANES):
            counts[i + lane] = by_hand[hand[i + lane]]
