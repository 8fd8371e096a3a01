"""The memory and the threads for a search's rebuilds."""

from functools import partial
from typing import Final

import numpy as np

from shaizhong.solver._search.best_response import BestResponses
from shaizhong.solver._search.rebuild import Regions, Thresholds, fill_regions, join_regions
from shaizhong.solver._search.tables import LANES, Tables
from shaizhong.solver._search.thread_pool import ThreadPool
from shaizhong.solver._search.tree import Capacity, Tree
from shaizhong.solver._strategy import Array

_NO_TREE: Final = Tree.blank(Capacity(0, 0, 0, 0))
#: A new tree has space for this many times what the old one holds.
_HEADROOM: Final = 1.4
#: The same for a small tree, which grows fast. Pages that are never written cost no memory.
_SMALL_HEADROOM, _SMALL_BYTES = 2.5, 100e6
#: With less space than this a rebuild is not tried, since it would fail near its end.
_LEAST_HEADROOM: Final = 1.1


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
        first: Array,
    ) -> Tree:
        """The new tree. ``first`` has each thread's first old node, and the end of the last one's
        range. The tree is the same for any ranges, but for its gaps.
        """
        threads = len(first) - 1
        headroom = _SMALL_HEADROOM if self.filled.bytes < _SMALL_BYTES else _HEADROOM
        space = zip(self.previous.capacity, self.filled, strict=True)
        fits = all(room >= _LEAST_HEADROOM * used for room, used in space)
        while True:
            if not fits:
                self.release()  # first free the tree that is too small
                least = 40 * tables.counts.shape[2] * threads
                self.previous = Tree.blank(
                    Capacity(*(int(headroom * (n + least)) for n in self.filled))
                )
                headroom *= _HEADROOM
            regions = _regions_of(self.previous, first)
            self._pool.run(
                partial(fill_regions, tables, old, self.previous, regions, responses, thresholds),
                threads,
            )
            if fits := regions.end.min() >= 0:
                break
        new, self.previous = self.previous, old
        join_regions(new, regions, self._pool.scratch)
        self.filled = Capacity(*(regions.end - regions.start[:-1]).sum(axis=0).tolist())
        return new

    def release(self) -> None:
        """Free the spare tree."""
        self.previous = _NO_TREE


def _regions_of(tree: Tree, first: Array) -> Regions:
    """Equal parts of a tree's space, each starting on a whole vector."""
    count = len(first) - 1
    start = np.outer(np.arange(count + 1), np.array(tree.capacity) // (count * LANES) * LANES)
    return Regions(first, start, np.empty_like(start[1:]), np.zeros(count, np.int64))
