"""CFR on a tree that grows where the best responses leave it: a double oracle.

Each ``Search.advance`` rebuilds the tree, runs a few iterations of CFR on it, and finds both best
responses, which may leave it. Unlike a textbook double oracle, it never solves the restricted game
to the end, and regrets carry over from tree to tree.

Values are in stakes a round. A search's *error* estimates its exploitability. Part of it is what
best responses win by the tree's own actions, which CFR reduces. The rest is their *off-tree gain*:
what they win besides by leaving the tree, which growth reduces.
"""

import time
from collections.abc import Callable
from typing import Final

import numpy as np

from shaizhong.solver._search.average import normalize_average
from shaizhong.solver._search.best_response import BestResponses, best_responses
from shaizhong.solver._search.cfr import update_players
from shaizhong.solver._search.growth import Growth, markup
from shaizhong.solver._search.quantize import quantize
from shaizhong.solver._search.rebuilder import Rebuilder
from shaizhong.solver._search.schedule import ITERATIONS_PER_REBUILD, Schedule
from shaizhong.solver._search.sparsity import LARGE_TREE, NO_PENALTY, Penalty
from shaizhong.solver._search.tables import BLOCK, Tables
from shaizhong.solver._search.tasks import TaskSplit
from shaizhong.solver._search.thread_pool import ThreadPool
from shaizhong.solver._search.traversal import Scratch
from shaizhong.solver._search.tree import Tree
from shaizhong.solver._strategy import Array, Strategy

#: One more thread is used for each this many nodes. On fewer, waking it costs more than it saves.
_NODES_PER_THREAD: Final = 800
#: Memory is reckoned for trees of this many times their size, since they grow.
_GROWTH: Final = 1.25


class Search:
    """One run of the double oracle, with its tree and its latest best responses.

    Its ``owner`` is the player whose strategy is wanted; the other is there only to exploit it.
    With None, both strategies are wanted.
    """

    def __init__(
        self, tables: Tables, tree: Tree, pool: ThreadPool, owner: int | None, schedule: Schedule
    ) -> None:
        self.tables, self.tree, self.owner, self.schedule = tables, tree, owner, schedule
        #: [player][hand]: the best response's value against the other's average strategy. The
        #: owner's is held back, and bounds nothing.
        self.values: list[Array] = []
        #: Estimates for the search's own game, which may lack some calls: what the strategy loses
        #: by not being perfect, and player 0's value.
        self.error = self.value = 0.0
        #: While this is set, a pause in growth does not end.
        self.prolongs_pause = False
        self._markup = markup(tables.payoff, schedule.VALUE_OF_CHOICE)
        self._pool, self._width = pool, tables.counts.shape[2]
        self._rebuilder = Rebuilder(tree, pool)
        self._responses = BestResponses(
            np.zeros(0, np.uint8), np.zeros((0, 0), np.uint8), np.zeros(0)
        )
        #: Whether the owner's latest best response could ask for new nodes.
        self._adds_nodes = False
        self._split = self._divided()
        self._evaluate(schedule.iterations)

    def advance(self) -> int:
        """Rebuild the tree, run CFR, and find the best responses. Return the iterations run."""
        schedule = self.schedule
        before = self.tree, self._split, schedule.pause_end
        discount, factors = schedule.discounts(is_capped=not self.prolongs_pause)
        try:
            self._rebuild(discount)
            # A tree of two nodes is only the deal, and has nothing to learn.
            if self.tree.size.nodes > 2:
                arguments = self.tables, self.tree, factors, self._penalty()
                self._traverse(update_players, 2 * len(factors), *arguments)
            self._evaluate(schedule.iterations + ITERATIONS_PER_REBUILD)
        except MemoryError:
            # The old tree is whole, and dropping the new one leaves room to save it.
            self.tree, self._split, schedule.pause_end = before
            self._rebuilder.release()
            raise
        nodes = self.tree.size.nodes
        turns_sparse = self.owner is not None and nodes > LARGE_TREE
        schedule.record(nodes, self.error, turns_sparse=turns_sparse)
        return ITERATIONS_PER_REBUILD

    def change_game(self, tables: Tables, owner: int | None) -> None:
        """Allow other moves. The past counts for less, so that the average soon takes them in."""
        self.tables, self.owner, schedule = tables, owner, self.schedule
        self._markup, self.prolongs_pause = markup(tables.payoff, schedule.VALUE_OF_CHOICE), False
        self.tree.discount_average(schedule.restart())
        self._evaluate(schedule.iterations)
        schedule.error = max(self.error / 3, schedule.error)

    def strategy(self, player: int, quantum: float, *, previous: bool = False) -> Strategy:
        """A player's average strategy now, or before the latest advance."""
        tree = self._rebuilder.previous if previous else self.tree
        return quantize(self.tables, tree, player, quantum)

    @property
    def bytes(self) -> int:
        """About the most memory that the next tree and its best responses can need."""
        size = self._rebuilder.filled
        return int(_GROWTH * (size.bytes + size.nodes * (self._width + 5) + 4 * size.infosets))

    @property
    def spare_bytes(self) -> int:
        """What an advance needs besides, for a second tree."""
        return int(_GROWTH * self._rebuilder.filled.bytes)

    def free_spare(self) -> None:
        """After this there is no ``previous`` strategy, until the next advance."""
        self._rebuilder.release()

    @property
    def is_paused(self) -> bool:
        """Whether the owner's growth is paused, and it gets no new nodes."""
        is_due = self.prolongs_pause or self.schedule.pauses_at(self.schedule.iterations)
        return self.owner is not None and is_due

    def _penalty(self) -> Penalty:
        if self.owner is None or self.schedule.sparse_error is None:
            return NO_PENALTY
        return Penalty.on(self.owner, self.tree, self.schedule.sparse_error)

    def _rebuild(self, average_discount: float) -> None:
        schedule = self.schedule
        thresholds = schedule.thresholds(
            self.owner, self.tree.size.nodes, average_discount, is_paused=self.is_paused
        )
        self.tree = self._rebuilder.rebuild(
            self.tables, self.tree, self._responses, thresholds, self._split.first_node
        )
        self._split = self._divided()
        if schedule.is_stepwise and self._adds_nodes:
            schedule.begin_pause()

    def _divided(self) -> TaskSplit:
        """Choose the number of threads for this tree, and split it into tasks."""
        wanted = 1 + self.tree.size.nodes // _NODES_PER_THREAD
        return TaskSplit.of(self.tree, min(self._pool.threads, wanted), self._width)

    def _traverse(self, kernel: Callable[..., None], traversals: int, *arguments: object) -> None:
        """Run a kernel that makes so many traversals, on all of this tree's threads."""
        split = self._split
        split.progress[:] = 0

        def take_part(thread: int, scratch: Scratch) -> None:
            kernel(*arguments, split, thread, scratch)
            while not split.is_taken(traversals):
                time.sleep(0)  # the thread that all are waiting for may need this core
                kernel(*arguments, split, thread, scratch)

        self._pool.run(take_part, split.threads)

    def _evaluate(self, iterations: int) -> None:
        """Find the best responses at this count, and update ``values``, ``error`` and ``value``."""
        nodes, _, infosets, _ = self.tree.size
        if len(self._responses.reached) < nodes or len(self._responses.gain) < infosets:
            self._responses = BestResponses(
                np.empty(4 * nodes // 3, np.uint8),
                np.empty((4 * nodes // 3, -(-self._width // BLOCK) * BLOCK), np.uint8),
                np.empty(4 * infosets // 3, np.float32),
            )
        self._responses.reached[:nodes] = False
        self._traverse(normalize_average, 1, self.tree)
        values, best, on_tree = [], [], []
        owner, schedule, penalty = self.owner, self.schedule, self._penalty()
        adds_nodes = owner is None or (schedule.grows_at(iterations) and not self.prolongs_pause)
        prices = self.tables.payoff + schedule.caution_at(iterations) * self._markup
        growth = Growth(-1 if owner is None else owner, adds_nodes, prices, penalty)
        self._traverse(best_responses, 2, self.tables, self.tree, growth, self._responses)
        for player, row in enumerate(self._split.values[-2:]):
            by_hand, by_infoset = row.astype(np.float64).reshape(2, -1)
            hands, chances = self.tree.deal(player)
            values.append(by_hand)
            best.append(float(by_hand[hands] @ chances))
            on_tree.append(float(by_infoset[: len(hands)] @ chances))
        self.values, self._adds_nodes = values, adds_nodes
        if owner is None:
            self.error, self.value = sum(best) / 2, (best[0] - best[1]) / 2
            schedule.unexplored = 0.0
            return
        off_tree_gain = [best[player] - on_tree[player] for player in (0, 1)]
        if adds_nodes:
            schedule.estimate_unexplored(iterations, off_tree_gain[owner])
        # The owner's value is net of the penalty, which its opponent does not receive.
        on_tree[owner] += penalty.paid(self.tree)
        self.error = sum(on_tree) / 2 + off_tree_gain[1 - owner] + schedule.unexplored
        self.value = best[0] - self.error if owner else self.error - best[1]
