"""The memory and the threads for a search's rebuilds."""

from functools import partial
from typing import Final

import numpy as np

from shaizhong.solver._search.best_response import BestResponses
from shaizhong.solver._search.rebuild import Regions, Thresholds, fill_regions, join_regions
from shaizhong.solver._search.tables import LANES, Tables
from shaizhong.solver._search.thread_pool import ThreadPool
from shaizhong.solver._search.tree import SIZE, Capacity, Tree
from shaizhong.solver._strategy import Array

_NO_TREE: Final = Tree.blank(Capacity(0, 0, 0, 0))
#: A new tree has space for this many times what the old one holds.
_HEADROOM: Final = 1.4
#: What copying a node costs besides its sequences, in sequences.
_NODE_COST: Final = 40


class Rebuilder:
    """Rebuilds a tree into a spare one, and keeps the old one as the next spare."""

    def __init__(self, tree: Tree, pool: ThreadPool) -> None:
        #: The tree before the latest rebuild. The next rebuild writes over it.
        self.previous = _NO_TREE
        #: How much the latest tree holds, without the gaps between its regions.
        self.filled = tree.size
        self._pool = pool

    def rebuild(
        self,
        tables: Tables,
        old: Tree,
        responses: BestResponses,
        thresholds: Thresholds,
        threads: int,
    ) -> Tree:
        """The new tree. It is the same for any number of threads, but for its gaps."""
        first, headroom = _divide(old, threads), _HEADROOM
        while True:
            regions = _regions_of(self.previous, first)
            job = partial(fill_regions, tables, old, self.previous, regions, responses, thresholds)
            self._pool.run(job, threads)
            if regions.end.min() >= 0:
                break
            del job  # first free the tree that is too small
            self.release()
            least = 40 * tables.counts.shape[2] * threads
            self.previous = Tree.blank(
                Capacity(*(int(headroom * (n + least)) for n in self.filled))
            )
            headroom *= _HEADROOM
        new, self.previous = self.previous, old
        join_regions(new, regions, self._pool.scratches[0])
        self.filled = Capacity(*(regions.end - regions.start[:-1]).sum(axis=0).tolist())
        return new

    def release(self) -> None:
        """Free the spare tree."""
        self.previous = _NO_TREE


def _divide(tree: Tree, regions: int) -> Array:
    """The first nodes of ranges that cost about the same to copy, and the end of the last."""
    nodes = tree.size.nodes
    if regions == 1:
        return np.array([0, nodes])
    cost = np.cumsum(tree.nodes[:nodes, SIZE] + _NODE_COST)
    starts = np.searchsorted(cost, cost[-1] * np.arange(1, regions) // regions)
    return np.array([0, *np.maximum(starts, 2), nodes])


def _regions_of(tree: Tree, first: Array) -> Regions:
    """Equal parts of a tree's space, each starting on a whole vector."""
    count = len(first) - 1
    start = np.outer(np.arange(count + 1), np.array(tree.capacity) // (count * LANES) * LANES)
    return Regions(first, start, np.empty_like(start[1:]), np.zeros(1, np.int64))
