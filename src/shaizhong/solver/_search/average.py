"""Turning the average strategy's weights into probabilities, before a best response reads them."""

from shaizhong.solver._search.jit import at, fetch_and_increment, kernel, steps
from shaizhong.solver._search.simd import (
    load,
    scatter_add,
    store,
)
from shaizhong.solver._search.tables import LANES
from shaizhong.solver._search.tasks import TAKEN, TaskSplit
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
    USED_NODES,
    Tree,
)

# The row of ``Scratch.floats`` with each infoset's sum of weights.
_SUMS = 1
# How many nodes a thread takes at a time.
_CHUNK = 1024


@kernel
def normalize_average(tree: Tree, split: TaskSplit, scratch: Scratch) -> None:
    """Set each infoset's CUMULATIVE_NORM, for as many nodes as this thread can get."""
    sums = at(scratch.floats, 0, _SUMS)
    while True:
        first = 1 + _CHUNK * fetch_and_increment(at(split.progress, TAKEN))
        if first >= tree.used[USED_NODES]:
            return
        if first == 1:  # the deal's weights are the priors, whatever CFR has added
            for i in steps(2 * len(scratch.hands), LANES):
                store(at(tree.sequences, CUMULATIVE), i, load(at(tree.sequences, CURRENT), i))
        # Only the path is wanted: a node has an infoset for each sequence of its parent.
        depth = descend(tree, scratch, 0, first, CURRENT, CURRENT_NORM)
        for here in range(first, min(first + _CHUNK, tree.used[USED_NODES])):
            node = at(tree.nodes, here)
            if node[SPAN] == 1:
                continue
            above = at(scratch.path, depth - 1)[0]
            while here >= above + at(tree.nodes, above)[SPAN]:
                depth -= 1
                above = at(scratch.path, depth - 1)[0]
            at(scratch.path, depth)[0], depth = here, depth + 1
            infosets = at(tree.nodes, above)[SIZE]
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
