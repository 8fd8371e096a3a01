"""How a search's discounts, thresholds and pauses follow its iterations and its error.

The numbers here were tuned by experiment on the five-dice presets. They affect how fast a solve is,
never whether its certificate is true.
"""

import math
from typing import ClassVar, Final

import msgspec
import numpy as np

from shaizhong.solver._search.growth import caution_after
from shaizhong.solver._search.rebuild import Thresholds
from shaizhong.solver._strategy import Array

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
#: The penalty wears away any answer that the opponent stops testing. So every threshold is
#: multiplied by this, except in a long spell of growth, where the tree would get too large.
_SPARSE_THRESHOLDS: Final = 0.25

#: The fraction of the owner's off-tree gain that counts as error. The rest would vanish once the
#: opponent had learnt to answer the new moves. It falls with the caution, but only so far.
_OWNER_GAIN_WEIGHT: Final = 0.4
_LEAST_OWNER_GAIN_WEIGHT: Final = 0.1
#: Against a settled opponent that gain says nothing. So in stepwise growth, this many times the
#: least error counts in its place. It is about the most that later cycles have been seen to gain.
_STEPWISE_UNEXPLORED: Final = 2

# Pauses in the owner's growth. Each new node of its own opens holes that take a while to close, so
# its strategy is least exploitable at the end of a pause.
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
    """How far a search has come. A checkpoint stores it beside the tree."""

    #: The gain for which the owner gets a new node. Each needs a subtree, so it gets few.
    OWNER_NODE_GAIN: ClassVar = 3.5e-4
    #: The same for its opponent, whose gain is a hole in the strategy being made.
    OPPONENT_NODE_GAIN: ClassVar = 6e-5
    #: For ``growth.markup``.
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
        """In stepwise growth, call this after the step."""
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
        """How much of ``growth.markup`` the owner adds to its prices."""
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
        """Go back, for a new game. Return the factor on the average strategy so far."""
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
