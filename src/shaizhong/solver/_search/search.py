"""CFR on a tree that grows where the best responses leave it: a double oracle.

Each ``Search.advance`` rebuilds the tree, runs a few iterations of CFR on it, and finds both best
responses, which may leave it. Unlike a textbook double oracle, it never solves the restricted game
to the end, and regrets carry over from tree to tree.

Values are in stakes a round. A search's *error* estimates its exploitability. Part of it is what
best responses win by the tree's own actions, which CFR reduces. The rest is their *off-tree gain*:
what they win besides by leaving the tree, which growth reduces.
"""

import math
import time
from collections.abc import Callable
from typing import ClassVar, Final

import msgspec
import numpy as np

from shaizhong.solver._search.best_response import (
    BestResponses,
    Oracle,
    best_responses,
    caution_after,
    markup,
)
from shaizhong.solver._search.cfr import Iterations, normalize_average, update_players
from shaizhong.solver._search.pruning import Game
from shaizhong.solver._search.rebuild import Rebuilder, Thresholds
from shaizhong.solver._search.sparsity import LARGE_TREE, NO_PENALTY, Penalty
from shaizhong.solver._search.threads import TaskSplit, ThreadPool
from shaizhong.solver._search.tree import Scratch, Tree
from shaizhong.solver._strategy import Array

# The numbers here were tuned by experiment on the five-dice presets. They affect how fast a solve
# is, never whether its certificate is true.

#: CFR iterations between rebuilds. A rebuild and its best responses cost several iterations.
ITERATIONS_PER_REBUILD: Final = 8

# Discounting, at iteration t.
#: DCFR's alpha: positive regrets are multiplied by t ** alpha / (t ** alpha + 1).
_ALPHA: Final = 1.3
#: The factor on negative regrets, which is DCFR's beta = 0.
_NEGATIVE_DISCOUNT: Final = 0.5
#: DCFR's gamma: the average strategy weights an iteration by t ** gamma. The usual 2 would remember
#: too much of the smaller trees.
_GAMMA: Final = 10
#: The weight of the latest regret as a prediction of the next. Predictive CFR+ uses 1.
_PREDICTION: Final = 0.45
#: t is at most this many iterations, over the square root of the error. While the error is large, a
#: long memory only slows the learning of new actions.
_ITERATION_CAP: Final = 50
#: The iteration count that a search goes back to when it gets a pruned call back.
_RESTART_ITERATIONS: Final = 70

# Thresholds for a rebuild, as multiples of the recent error, so that the tree gets finer as the
# strategy gets better. Those for nodes also fall with the caution, or a long solve would stall on
# too small a tree. ``Thresholds`` says what each is compared with.
#: The gain for which a hand gets a new move, and the usage under which it loses one. What these
#: leave out adds up over the tree, so they are also divided by its nodes, or by at least this many.
_LEAST_GAIN: Final = 0.4
_LEAST_USAGE: Final = 4.0
_FEW_NODES: Final = 20_000
#: The gain for which a player gets a new node, when the search serves both.
_SHARED_NODE_GAIN: Final = 2.5e-4
#: Under the sparsity penalty useless nodes do not last, so a search tries many more: the gains for
#: nodes are multiplied by this. It then has no need to give up more of its caution than this.
_SPARSE_NODE_GAIN, _SPARSE_CAUTION = 0.25, 0.6
#: The penalty removes any answer to a move that the opponent stops making. So every threshold is
#: multiplied by this, except in a long spell of growth, where the tree would get too large.
_SPARSE_THRESHOLDS: Final = 0.25

#: The fraction of the owner's off-tree gain that counts as error. The rest would vanish once the
#: opponent had learnt to answer the new moves. It falls with the caution, but only so far.
_OWNER_GAIN_WEIGHT: Final = 0.4
_LEAST_OWNER_GAIN_WEIGHT: Final = 0.1
#: Against a settled opponent that gain says nothing. So in stepwise growth, this many times the
#: least error counts in its place. It is about the most that later cycles have been seen to gain.
_STEPWISE_UNEXPLORED: Final = 2

# Pauses in the owner's growth. Each new node of its own is played badly until CFR has worked on
# it, so its strategy is least exploitable at the end of a pause.
#: It looks for new nodes at each of this many advances, while the tree has only its main lines.
_EAGER_ADVANCES: Final = 10
#: The iterations before the first cycle.
_EARLY_ITERATIONS: Final = 120
#: A cycle of growth and pause ends at this many times the iteration count at which it began.
_CYCLE_RATIO: Final = 1.6
#: The pause is this fraction of a cycle, at its end, on a logarithmic scale.
_PAUSE_FRACTION: Final = 0.5
#: After five cycles a sparse search grows *stepwise*: for one advance in each cycle. The nodes
#: worth having are those found against a settled opponent, and later ones mostly chase its errors.
_STEPWISE_FROM: Final = _EARLY_ITERATIONS * _CYCLE_RATIO**5
_STEPWISE_CYCLE_RATIO: Final = 1.2

#: More than any error. A checkpoint cannot store infinity.
_NO_ESTIMATE: Final = 1e9


class Schedule(msgspec.Struct):
    """How far a search has come, and the discounts, thresholds and pauses that follow from that.

    A checkpoint stores it beside the tree.
    """

    #: The gain for which the owner gets a new node. Each needs a subtree, so it gets few.
    OWNER_NODE_GAIN: ClassVar = 3.5e-4
    #: The same for its opponent, whose gain is a weakness of the strategy being made.
    OPPONENT_NODE_GAIN: ClassVar = 6e-5
    #: For ``markup``.
    VALUE_OF_CHOICE: ClassVar = 0.1

    iterations: int = 0
    #: The recent error, without the owner's off-tree gain. In an advance it rises by at most 10%,
    #: and falls by at most half: a tree that is still bare can have no error of its own.
    error: float = 1.0
    #: Iterations times nodes: a measure of time that is the same on every machine.
    work: int = 1
    #: The part of the error that is put down to nodes which the owner lacks, when it last looked.
    unexplored: float = 0.0
    #: The least ``error`` since the owner began to pay the sparsity penalty, which this scales.
    sparse_error: float | None = None
    #: In stepwise growth, the iteration count at which the pause ends.
    pause_end: int = 0
    #: For the coordinator: the least error so far, and the value estimated at that moment.
    estimate: tuple[float, float] = (_NO_ESTIMATE, 0.0)

    @property
    def is_sparse(self) -> bool:
        """Whether the owner pays the sparsity penalty."""
        return self.sparse_error is not None

    @property
    def is_stepwise(self) -> bool:
        return self._is_stepwise_at(self.iterations)

    def pauses_at(self, iterations: int) -> bool:
        if self._is_stepwise_at(iterations):
            return iterations < self.pause_end
        phase = math.log(max(iterations / _EARLY_ITERATIONS, 1), _CYCLE_RATIO) % 1
        return phase > 1 - _PAUSE_FRACTION

    def grows_at(self, iterations: int) -> bool:
        """Whether the owner looks for new nodes. In a spell of growth it does so at every other
        advance, which gives its opponent time to answer the last ones.
        """
        advances = iterations // ITERATIONS_PER_REBUILD
        is_due = advances < _EAGER_ADVANCES or advances % 2 == 0 or self._is_stepwise_at(iterations)
        return is_due and not self.pauses_at(iterations)

    def begin_pause(self) -> None:
        """In stepwise growth, call this after the advance that added nodes."""
        self.pause_end = int(_STEPWISE_CYCLE_RATIO * self.iterations)

    def discounts(self, *, is_capped: bool) -> tuple[float, Array]:
        """For the next advance: the factor on the average strategy so far, and what
        ``update_players`` needs. Weights are relative to the last iteration's, to fit float32.
        """
        cap = _ITERATION_CAP / math.sqrt(self.error) if is_capped else math.inf
        done = int(min(self.iterations, cap))
        last = done + ITERATIONS_PER_REBUILD
        factors = [
            ((t / last) ** _GAMMA, t**_ALPHA / (t**_ALPHA + 1), _NEGATIVE_DISCOUNT, _PREDICTION)
            for t in range(done + 1, last + 1)
        ]
        return (done / last) ** _GAMMA, np.array(factors, np.float32)

    def thresholds(
        self, owner: int | None, nodes: int, average_discount: float, *, is_paused: bool
    ) -> Thresholds:
        first, second = {
            None: (_SHARED_NODE_GAIN, _SHARED_NODE_GAIN),
            0: (self.OWNER_NODE_GAIN, self.OPPONENT_NODE_GAIN),
            1: (self.OPPONENT_NODE_GAIN, self.OWNER_NODE_GAIN),
        }[owner]
        error, scale, sparse_player = self.error, caution_after(self.iterations), -1
        if self.is_sparse and owner is not None:
            error *= _SPARSE_THRESHOLDS if is_paused or self.is_stepwise else 1
            scale, sparse_player = _SPARSE_NODE_GAIN * scale, owner
        scale *= error
        node_gain, share = (first * scale, second * scale), error / max(nodes, _FEW_NODES)
        return Thresholds(
            _LEAST_GAIN * share, node_gain, _LEAST_USAGE * share, average_discount, sparse_player
        )

    def caution_at(self, iterations: int) -> float:
        """How much of ``markup`` the owner adds to its prices."""
        return max(caution_after(iterations), _SPARSE_CAUTION * self.is_sparse)

    def estimate_unexplored(self, iterations: int, off_tree_gain: float) -> None:
        """The owner has looked for new nodes. The gain that it found counts unless stepwise."""
        if self.sparse_error is not None and self._is_stepwise_at(iterations):
            self.unexplored = _STEPWISE_UNEXPLORED * self.sparse_error
        else:
            weight = max(caution_after(iterations) * _OWNER_GAIN_WEIGHT, _LEAST_OWNER_GAIN_WEIGHT)
            self.unexplored = weight * off_tree_gain

    def record(self, nodes: int, error: float, *, turns_sparse: bool) -> None:
        """Count an advance on so many nodes, which ended with this error."""
        self.iterations += ITERATIONS_PER_REBUILD
        self.work += ITERATIONS_PER_REBUILD * nodes
        self.error = max(min(error - self.unexplored, 1.1 * self.error), self.error / 2, 1e-8)
        if self.is_sparse or turns_sparse:
            self.sparse_error = min(self.sparse_error or math.inf, self.error)

    def restart(self) -> float:
        """Wind the count back when the allowed moves change. Return the average's discount."""
        before, self.iterations = self.iterations, min(self.iterations, _RESTART_ITERATIONS)
        # Less work on record gets this search more of the coordinator's turns.
        self.work = self.work // 3 + 1
        self.sparse_error, self.pause_end, self.estimate = None, 0, (_NO_ESTIMATE, 0.0)
        return self.iterations / before

    def _is_stepwise_at(self, iterations: int) -> bool:
        return self.is_sparse and iterations >= _STEPWISE_FROM


class BriefSchedule(Schedule):
    """For a solve that ends long before most of a fine tree would pay for itself."""

    OWNER_NODE_GAIN: ClassVar = 2.8e-3
    OPPONENT_NODE_GAIN: ClassVar = 1.8e-4
    VALUE_OF_CHOICE: ClassVar = 0.3


#: One more thread is used for each this many nodes. On fewer, waking it costs more than it saves.
_NODES_PER_THREAD: Final = 800
#: Memory is reckoned for trees of this many times their size, since they grow.
_GROWTH: Final = 1.25
#: Within this factor of the target, more CFR on the same tree may be enough, and costs far less
#: than another cycle of growth. So a pause goes on for as long as every few advances gain this
#: fraction of the target.
_NEARLY, _PATIENT_ADVANCES, _LEAST_PROGRESS = 1.25, 6, 0.01


class Search:
    """One run of the double oracle, with its tree and its latest best responses."""

    def __init__(self, game: Game, tree: Tree, pool: ThreadPool, schedule: Schedule) -> None:
        self.game, self.tree, self.schedule = game, tree, schedule
        #: [player][hand]: the best response's value against the other's average strategy. The
        #: owner's is cautious, so it is no bound.
        self.values: list[Array] = []
        #: Estimates for the search's own game, which may lack some calls: what the strategy loses
        #: by not being perfect, and player 0's value.
        self.error = self.value = 0.0
        #: While this is set, a pause in growth does not end.
        self.prolongs_pause = False
        #: What the owner conceded after its latest real progress, and the advances since then.
        self._mark, self._stalled = math.inf, 0
        self._markup = markup(game.tables.payoff, schedule.VALUE_OF_CHOICE)
        self._pool, self._width = pool, game.tables.counts.shape[2]
        #: [player]: its hands, and their chances.
        self._deals = [(run.hand.copy(), run.current.copy()) for run in map(tree.run, (0, 1))]
        self.rebuilder = Rebuilder(tree, pool)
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
            if self.nodes > 2:
                job = Iterations(self.game.tables, self.tree, factors, self._penalty())
                self._traverse(update_players, 2 * len(factors), job)
            self._evaluate(schedule.iterations + ITERATIONS_PER_REBUILD)
        except MemoryError:
            # The old tree is whole, and dropping the new one leaves room to save it.
            self.tree, self._split, schedule.pause_end = before
            self.rebuilder.release()
            raise
        turns_sparse = self.game.owner is not None and self.nodes > LARGE_TREE
        schedule.record(self.nodes, self.error, turns_sparse=turns_sparse)
        return ITERATIONS_PER_REBUILD

    def change_game(self, game: Game) -> None:
        """Allow other moves. The past counts for less, so that the average soon takes them in."""
        self.game, self.prolongs_pause, schedule = game, False, self.schedule
        self._markup = markup(game.tables.payoff, schedule.VALUE_OF_CHOICE)
        self.tree.discount_average(schedule.restart())
        self._evaluate(schedule.iterations)
        schedule.error = max(self.error / 3, schedule.error)

    def plan_pause(self, concedes: float, target: float, exploitability: float) -> None:
        """Before an advance, decide whether a pause in growth is worth prolonging."""
        self._stalled += 1
        if concedes < self._mark - _LEAST_PROGRESS * target:
            self._mark, self._stalled = concedes, 0
        is_gaining = self._stalled < _PATIENT_ADVANCES
        self.prolongs_pause = self.is_paused and is_gaining and exploitability < _NEARLY * target

    @property
    def nodes(self) -> int:
        return self.tree.size.nodes

    @property
    def gain_for_work(self) -> float:
        """How fast its error falls, taking the error to be inversely proportional to the work."""
        return max(self.error, 0) / self.schedule.work

    @property
    def bytes(self) -> int:
        """About the most memory that the next tree and its best responses can need."""
        size = self.rebuilder.filled
        return int(_GROWTH * (size.bytes + size.nodes * (self._width + 5) + 4 * size.infosets))

    @property
    def spare_bytes(self) -> int:
        """What an advance needs besides, for a second tree."""
        return int(_GROWTH * self.rebuilder.filled.bytes)

    @property
    def is_paused(self) -> bool:
        """Whether the owner's growth is paused, and it gets no new nodes."""
        is_due = self.prolongs_pause or self.schedule.pauses_at(self.schedule.iterations)
        return self.game.owner is not None and is_due

    def _penalty(self) -> Penalty:
        if self.game.owner is None or self.schedule.sparse_error is None:
            return NO_PENALTY
        return Penalty.on(self.game.owner, self.tree, self.schedule.sparse_error)

    def _rebuild(self, average_discount: float) -> None:
        schedule = self.schedule
        thresholds = schedule.thresholds(
            self.game.owner, self.nodes, average_discount, is_paused=self.is_paused
        )
        self.tree = self.rebuilder.rebuild(
            self.game.tables, self.tree, self._responses, thresholds, self._split.first_node
        )
        self._split = self._divided()
        if schedule.is_stepwise and self._adds_nodes:
            schedule.begin_pause()

    def _divided(self) -> TaskSplit:
        """Choose the number of threads for this tree, and split it into tasks."""
        wanted = 1 + self.nodes // _NODES_PER_THREAD
        return TaskSplit.of(self.tree, min(self._pool.threads, wanted), self._width)

    def _traverse(self, kernel: Callable[..., None], traversals: int, job: object) -> None:
        """Run a kernel that makes so many traversals, on all of this tree's threads."""
        split = self._split
        split.progress[:] = 0

        def take_part(thread: int, scratch: Scratch) -> None:
            kernel(job, split, thread, scratch)
            while not split.is_taken(traversals):
                time.sleep(0)  # the thread that all are waiting for may need this core
                kernel(job, split, thread, scratch)

        try:
            self._pool.run(take_part, split.threads)
        finally:
            split.end(traversals)  # after a second Ctrl-C, no worker may wait for this thread

    def _evaluate(self, iterations: int) -> None:
        """Find the best responses at this count, and update ``values``, ``error`` and ``value``."""
        nodes, _, infosets, _ = self.tree.size
        if len(self._responses.reached) < nodes or len(self._responses.gain) < infosets:
            self._responses = BestResponses(
                np.empty(4 * nodes // 3, np.uint8),
                np.empty((4 * nodes // 3, self._width), np.uint8),
                np.empty(4 * infosets // 3, np.float32),
            )
        self._responses.reached[:nodes] = False
        self._traverse(normalize_average, 1, self.tree)
        tables, owner, schedule = self.game.tables, self.game.owner, self.schedule
        adds_nodes = owner is None or (schedule.grows_at(iterations) and not self.prolongs_pause)
        prices = tables.payoff + schedule.caution_at(iterations) * self._markup
        penalty = self._penalty()
        limits = -1 if owner is None else owner, adds_nodes, prices, penalty
        self._traverse(best_responses, 2, Oracle(tables, self.tree, self._responses, *limits))
        values, best, on_tree = [], [], []
        for player, row in enumerate(self._split.values[-2:]):
            by_hand, by_infoset = row.astype(np.float64).reshape(2, -1)
            hands, chances = self._deals[player]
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
