"""The restricted game that CFR runs on, and what the kernels' traversals of it have in common.

A traversal finds one player's counterfactual values, for all hands at once. It carries the
opponent's reach down and the values up, in one scratch row for each depth, without recursion. Reach
includes the hand's prior.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from shaizhong.solver._search.jit import (
    at,
    gather,
    if_above,
    inlined,
    load,
    showdown,
    splat,
    steps,
    store,
)
from shaizhong.solver._search.tables import GROUPS, LANES, MOVES
from shaizhong.solver._strategy import Array

#: A node's numbers. Its ``state`` is in the tables, and its ``span`` counts the nodes of its
#: subtree, so that ``here + span`` is the first node after it. The rest say how many sequences and
#: infosets it has, and where its runs start.
_NODE = np.dtype(
    [(name, np.int16) for name in ("state", "depth", "sequences", "infosets")]
    + [(name, np.int32) for name in ("span", "first_sequence", "first_infoset", "first_open")],
    align=True,
)


class Sequences(NamedTuple):
    """A tree's arrays by sequence. In a kernel, ``at`` makes them pointers to one node's run."""

    hand: Array
    #: Where the hand makes the move, as an index into the parent node's infosets.
    infoset: Array
    #: How many of the hand's dice count toward the node's standing call.
    matching: Array
    #: The action's cumulative regret, its weight in the current strategy, and its weight in the
    #: average strategy. Neither weight is normalised.
    regret: Array
    current: Array
    cumulative: Array
    #: How often it has been played lately. See ``rebuild``.
    usage: Array


class Opens(NamedTuple):
    """A tree's arrays by open. The first three are as in ``Sequences``."""

    regret: Array
    current: Array
    cumulative: Array
    #: One over the sum of all the infoset's weights. A weight times its norm is a probability.
    current_norm: Array
    cumulative_norm: Array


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

    So the actions of infoset ``i`` are open ``i``, and each sequence of a child whose ``infoset``
    is ``i``.

    Node 0 deals player 0's hands, and node 1, where play starts, deals player 1's; their weights
    are the hands' priors. So the sequences at depth ``d`` are player ``d % 2``'s. Padding has
    weight 0, and an ``infoset`` past every real one.
    """

    nodes: Array
    sequences: Sequences
    opens: Opens
    #: [infoset]: how many of the hand's dice count toward the node's standing call.
    matching: Array
    #: How far its arrays are in use, in the order of ``Capacity``. Only the nodes have no gaps.
    used: Array

    @classmethod
    def blank(cls, capacity: Capacity) -> "Tree":
        # Rows that are a whole number of pages apart would fight for the same lines of the cache.
        sequences, opens = (
            -(-size // 1024) * 1024 + 208 for size in (capacity.sequences, capacity.opens)
        )
        hand, infoset = np.zeros((2, sequences), np.uint16)
        matching, floats = np.zeros(sequences, np.uint8), aligned((4, sequences), np.float32)
        return cls(
            np.zeros(capacity.nodes, _NODE),
            Sequences(hand, infoset, matching, *floats),
            Opens(*aligned((5, opens), np.float32)),
            np.zeros(capacity.infosets, np.uint8),
            np.array(capacity, np.int64),
        )

    @classmethod
    def dealt(cls, state: int, priors: Sequence[Array], width: int) -> "Tree":
        """The deal, and nothing after it."""
        tree = cls.blank(Capacity(2, 2 * width, width, 0))
        nodes, sizes = tree.nodes, [np.count_nonzero(prior) for prior in priors]
        nodes["state"], nodes["depth"], nodes["span"] = state, (0, 1), (2, 1)
        nodes["sequences"], nodes["infosets"] = sizes, (0, sizes[0])
        nodes["first_sequence"], tree.sequences.infoset[:] = (0, width), width
        for player, prior in enumerate(priors):
            deal, hands = tree.run(player), np.flatnonzero(prior)
            deal.hand[:], deal.infoset[:] = hands, np.arange(len(hands))
            deal.current[:] = deal.cumulative[:] = deal.usage[:] = prior[hands]
        return tree

    @property
    def size(self) -> Capacity:
        return Capacity(*self.used.tolist())

    @property
    def capacity(self) -> Capacity:
        rows = self.nodes, self.sequences.hand, self.matching, self.opens.regret
        return Capacity(*map(len, rows))

    def run(self, node: int) -> Sequences:
        """Views of a node's sequences."""
        first, size = self.nodes["first_sequence"][node], self.nodes["sequences"][node]
        return Sequences(*(row[first : first + size] for row in self.sequences))

    @property
    def average_weight(self) -> float:
        """The weight of all the iterations in the average strategy: that of its first moves."""
        start, moves = self.nodes[1], np.flatnonzero(self.nodes["depth"][: self.size.nodes] == 2)
        opens = self.opens.cumulative[start["first_open"] :][: start["infosets"] * (len(moves) > 0)]
        runs = [opens, *(self.run(node).cumulative for node in moves.tolist())]
        return float(np.concatenate(runs).sum(dtype=np.float64))

    def discount_average(self, factor: float) -> None:
        """Scale down the past's weight in the average strategy."""
        self.sequences.cumulative[: self.size.sequences] *= factor
        self.opens.cumulative[: self.size.opens] *= factor

    def parts(self) -> dict[str, Array]:
        """Views of all the runs that are in use, under the names that checkpoints store them by."""
        _, sequences, infosets, opens = self.size
        hand, infoset, matching, *floats = self.sequences
        return {
            "who": _together([hand, infoset])[:, :sequences],
            "arrivals": _together(floats)[:, :sequences],
            "opens": _together(self.opens)[:, :opens],
            "arrival_gives": matching[:sequences],
            "actor_gives": self.matching[:infosets],
        }

    def set_depths_and_infosets(self) -> None:
        """Work them out from the nodes' spans and sequences."""
        nodes, numbers = self.nodes, np.arange(len(self.nodes))
        # A node is below each earlier one whose subtree has not ended.
        nodes["depth"] = numbers - np.bincount(numbers + nodes["span"]).cumsum()[:-1]
        above = numbers[:1]
        for depth in range(1, nodes["depth"].max() + 1):
            level = np.flatnonzero(nodes["depth"] == depth)
            parents = above[np.searchsorted(above, level) - 1]
            nodes["infosets"][level], above = nodes["sequences"][parents], level


def _together(rows: Sequence[Array]) -> Array:
    """The array that ``Tree.blank`` cut these rows from. There may be no memory for a copy."""
    return as_strided(rows[0], (len(rows), len(rows[0])), (rows[0].nbytes, rows[0].itemsize))


def aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a line of the cache."""
    length = math.prod(shape) * np.dtype(dtype).itemsize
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
#: How many items ahead of a traversal its arrays are prefetched. It reads more rows at once than a
#: processor follows by itself, and would wait for most of them.
AHEAD = 128


class Scratch(NamedTuple):
    """One thread's working memory, since kernels allocate nothing.

    Each kernel names the rows that it uses. Rows end with a spare vector, which padding points at.
    """

    #: How many hands a row has room for, without its spare vector.
    width: int
    #: [depth, row, hand or infoset]
    floats: Array
    indices: Array
    #: [depth, column]: the node on the path, then more numbers for a kernel's own use.
    path: Array
    #: [move]: the latest node found to have a child for it. Then [group]: an offset into counts.
    marks: Array
    #: [group]: the value by count of its lowest move that has no node, and that move.
    by_count: Array

    @classmethod
    def of(cls, width: int) -> "Scratch":
        return cls(
            width,
            aligned((DEPTH, 5, width + 2 * LANES), np.float32),
            np.zeros((DEPTH, 4, width + LANES), np.uint16),
            np.zeros((DEPTH, 8), np.int64),
            np.zeros(MOVES + GROUPS, np.int32),
            aligned((GROUPS, 2, LANES), np.float32),
        )


@inlined
def descend(tree: Tree, scratch: Scratch, player: int, root: int, is_average: bool) -> int:
    """Set the path down to ``root``, and along it the reach of the opponent's average or current
    strategy. Return its depth.
    """
    here = depth = 0
    while here != root:
        node, reach = at(tree.nodes, here), at(scratch.floats, depth, REACH)
        run, opens = at(tree.sequences, node.first_sequence), at(tree.opens, node.first_open)
        weight = run.cumulative if is_average else run.current
        norm = opens.cumulative_norm if is_average else opens.current_norm
        above = at(scratch.floats, depth - 1, REACH)
        if depth == 0:
            for i in steps(scratch.width, LANES):
                store(reach, i, splat(1) if player == 0 else load(weight, i))
        elif depth & 1 != player:
            for i in steps(node.sequences, LANES):
                store(reach, i, gather(above, run.infoset, i) * load(weight, i))
        else:
            for i in steps(node.infosets, LANES):
                store(reach, i, load(above, i) * load(norm, i))
        at(scratch.path, depth)[0] = here
        depth, here = depth + 1, here + 1
        while here + at(tree.nodes, here).span <= root:
            here += at(tree.nodes, here).span
    return depth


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
