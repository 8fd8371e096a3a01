"""The restricted game that CFR runs on, and what the kernels' traversals of it have in common.

A traversal finds one player's counterfactual values, for all hands at once. It carries the
opponent's reach down and the values up, in one scratch row for each depth, without recursion. Reach
includes the hand's prior.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from shaizhong.solver._search.jit import (
    at,
    gather,
    if_above,
    inlined,
    load,
    prefetch,
    showdown,
    splat,
    steps,
    store,
)
from shaizhong.solver._search.tables import BLOCK, GROUPS, LANES, MOVES
from shaizhong.solver._strategy import Array

# Columns of ``Tree.nodes``: the node's state in the tables, the number of nodes in its subtree
# (so ``node + SPAN`` is the first node after it), its number of sequences, and where its runs of
# sequences, infosets and opens start.
STATE, SPAN, SIZE, SEQUENCES, INFOSETS, OPENS = range(6)
# Rows of ``Tree.ids``: a sequence's hand, and the infoset at which it makes the move, as an index
# into the parent node's infosets.
HAND, INFOSET = range(2)
# Rows of ``Tree.sequences`` and ``Tree.opens``: an action's cumulative regret, its weight in the
# current strategy, and its weight in the average strategy. Neither weight is normalised.
REGRET, CURRENT, CUMULATIVE = range(3)
# A fourth row of ``Tree.sequences``: how often it has been played lately. See ``rebuild``.
USAGE = 3
# Two more rows of ``Tree.opens``: one over the sum of an infoset's CURRENT weights, and of its
# CUMULATIVE ones. A weight times its norm is a probability.
CURRENT_NORM, CUMULATIVE_NORM = 3, 4
# Items of ``Tree.used``, in the order of ``Capacity``.
USED_NODES, USED_SEQUENCES, USED_INFOSETS, USED_OPENS = range(4)


class Capacity(NamedTuple):
    """How many of each item a tree holds, or has space for."""

    nodes: int
    sequences: int
    infosets: int
    opens: int

    @property
    def bytes(self) -> int:
        return 24 * self.nodes + 21 * self.sequences + self.infosets + 20 * self.opens


class Tree(NamedTuple):
    """The public tree in depth-first order, with CFR's regrets and strategies in flat arrays.

    A node is a move. Only some hands may make it, so it has three runs of items, each padded to a
    multiple of ``LANES``:

    - Its *sequences*: one for each hand that may make the move, as in the sequence form.
    - Its *infosets*: one for each hand of the player who moves next. These are the hands that made
      the move before, so a node's infosets match its parent's sequences, in order.
    - Its *opens*: each infoset's action of opening, which ends the round and so needs no node. A
      leaf has no such run, because there every hand opens.

    So the actions of infoset ``i`` are open ``i``, and each sequence of a child whose INFOSET is
    ``i``.

    Node 0 deals player 0's hands, and node 1, where play starts, deals player 1's; their weights
    are the hands' priors. So the sequences at depth ``d`` are player ``d % 2``'s. Padding has
    weight 0, and an INFOSET past every real one.
    """

    #: [node, column]
    nodes: Array
    #: [row, sequence]: whole numbers, then floats.
    ids: Array
    sequences: Array
    #: [row, open]
    opens: Array
    #: [sequence] and [infoset]: how many of the hand's dice count toward the node's standing call.
    sequence_counts: Array
    infoset_counts: Array
    #: [kind of item]: how far its arrays are in use. Only the nodes have no gaps.
    used: Array

    @classmethod
    def blank(cls, capacity: Capacity) -> "Tree":
        # Rows that are a whole number of pages apart would fight for the same lines of the cache.
        sequences, opens = (
            -(-size // 1024) * 1024 + 208 for size in (capacity.sequences, capacity.opens)
        )
        return cls(
            np.zeros((capacity.nodes, 6), np.int32),
            np.zeros((2, sequences), np.uint16),
            aligned((4, sequences), np.float32),
            aligned((5, opens), np.float32),
            np.zeros(sequences, np.uint8),
            np.zeros(capacity.infosets, np.uint8),
            np.zeros(4, np.int64),
        )

    @classmethod
    def dealt(cls, state: int, priors: Sequence[Array], width: int) -> "Tree":
        """The deal, and nothing after it."""
        capacity = Capacity(2, 2 * width, width, 0)
        tree = cls.blank(capacity)
        tree.used[:] = capacity
        tree.ids[INFOSET] = width
        for player, prior in enumerate(priors):
            hands = np.flatnonzero(prior)
            tree.nodes[player] = state, 2 - player, len(hands), player * width, 0, 0
            run = slice(player * width, player * width + len(hands))
            tree.ids[:, run] = hands, np.arange(len(hands))
            tree.sequences[CURRENT:, run] = prior[hands]
        return tree

    @property
    def size(self) -> Capacity:
        return Capacity(*self.used.tolist())

    @property
    def capacity(self) -> Capacity:
        sizes = self.nodes, self.sequence_counts, self.infoset_counts, self.opens[0]
        return Capacity(*map(len, sizes))

    def deal(self, player: int) -> tuple[Array, Array]:
        """A player's hands, and their chances."""
        size, first = self.nodes[player, SIZE : SEQUENCES + 1].tolist()
        return self.ids[HAND, first : first + size], self.sequences[CURRENT, first : first + size]

    @property
    def average_weight(self) -> float:
        """The weight of all the iterations in the average strategy: that of its first moves."""
        span, opens = self.nodes[1, [SPAN, OPENS]].tolist()
        child, runs = 2, [self.opens[CUMULATIVE, opens : opens + self.nodes[0, SIZE] * (span > 1)]]
        while child <= span:
            below, size, first = self.nodes[child, SPAN : SEQUENCES + 1].tolist()
            runs.append(self.sequences[CUMULATIVE, first : first + size])
            child += below
        return float(np.concatenate(runs).sum(dtype=np.float64))

    def discount_average(self, factor: float) -> None:
        """Scale down the past's weight in the average strategy."""
        self.sequences[CUMULATIVE, : self.size.sequences] *= factor
        self.opens[CUMULATIVE, : self.size.opens] *= factor

    def parts(self) -> dict[str, Array]:
        """Views of what is in use, under the names that checkpoints store them by."""
        nodes, sequences, infosets, opens = self.size
        return {
            "used": self.used,
            "nodes": self.nodes[:nodes],
            "who": self.ids[:, :sequences],
            "arrivals": self.sequences[:, :sequences],
            "opens": self.opens[:, :opens],
            "arrival_gives": self.sequence_counts[:sequences],
            "actor_gives": self.infoset_counts[:infosets],
        }


def aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a line of the cache."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(length + 8 * LANES, np.uint8)
    skip = -raw.ctypes.data % (8 * LANES)
    zeros: Array = raw[skip : skip + length].view(dtype).reshape(shape)
    return zeros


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
