"""Turning the average strategy's weights into probabilities, before a best response reads them."""

from typing import Any

from shaizhong.solver._search.jit import at, inlined, kernel, steps
from shaizhong.solver._search.simd import (
    load,
    scatter_add,
    store,
)
from shaizhong.solver._search.tables import LANES
from shaizhong.solver._search.tasks import TaskSplit, finish_step, place_of, take_step
from shaizhong.solver._search.traversal import (
    Scratch,
    descend,
    prefetch_opens,
    prefetch_sequences,
    set_norm,
)
from shaizhong.solver._search.tree import (
    CUMULATIVE,
    CUMULATIVE_NORM,
    CURRENT,
    CURRENT_NORM,
    INFOSET,
    OPENS,
    SEQUENCES,
    SIZE,
    SPAN,
    Tree,
)

# The row of ``Scratch.floats`` with each infoset's sum of weights.
_SUMS = 1


@kernel
def normalize_average(tree: Tree, split: TaskSplit, thread: int, scratch: Scratch) -> None:
    """Take this thread's share of setting each infoset's CUMULATIVE_NORM."""
    while True:
        step = take_step(split, thread, 1)
        if step < 0:
            return
        root = place_of(split, step)[2]
        if root == 1:  # the deal's weights are the priors, whatever CFR has added
            for i in steps(2 * len(scratch.hands), LANES):
                store(at(tree.sequences, CUMULATIVE), i, load(at(tree.sequences, CURRENT), i))
        # Only the path is wanted: a node has an infoset for each sequence of its parent.
        here, depth = root, descend(tree, scratch, 0, root, CURRENT, CURRENT_NORM)
        while here < root + at(tree.nodes, root)[SPAN]:
            span = at(tree.nodes, here)[SPAN]
            if span == 1 or (root == 1 and at(split.task)[here] >= 0):
                here += span
                continue
            above = at(scratch.path, depth - 1)[0]
            while here >= above + at(tree.nodes, above)[SPAN]:
                depth -= 1
                above = at(scratch.path, depth - 1)[0]
            _normalize_node(tree, scratch, here, at(tree.nodes, above)[SIZE])
            at(scratch.path, depth)[0], depth, here = here, depth + 1, here + 1
        finish_step(split, thread)


@inlined
def _normalize_node(tree: Any, scratch: Any, here: int, infosets: int) -> None:
    node, sums = at(tree.nodes, here), at(scratch.floats, 0, _SUMS)
    opening = at(tree.opens, CUMULATIVE, node[OPENS])
    for i in steps(infosets, LANES):
        prefetch_opens(tree, node[OPENS] + i, CUMULATIVE, CUMULATIVE)
        prefetch_opens(tree, node[OPENS] + i, CUMULATIVE_NORM, CUMULATIVE_NORM)
        store(sums, i, load(opening, i))
    below = here + 1
    while below < here + node[SPAN]:
        child = at(tree.nodes, below)
        cumulative = at(tree.sequences, CUMULATIVE, child[SEQUENCES])
        infoset_of = at(tree.ids, INFOSET, child[SEQUENCES])
        for i in steps(child[SIZE], LANES):
            prefetch_sequences(tree, child[SEQUENCES] + i, CUMULATIVE, CUMULATIVE)
            scatter_add(sums, infoset_of, i, load(cumulative, i))
        below += child[SPAN]
    set_norm(sums, infosets, opening, at(tree.opens, CUMULATIVE_NORM, node[OPENS]))
