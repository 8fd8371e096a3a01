"""A penalty on the size of the owner's strategy, for searches with large trees.

Many hands are nearly indifferent between several moves. Left alone, CFR mixes them all, and each
needs its own sequences all the way down. So the owner pays ``weight * log(1 + reach / floor)`` for
every sequence, and CFR and its best response see the slope of that at the average strategy. This is
reweighted L1: a sequence that is played often costs next to nothing, and a rare one must earn its
place. The opponent pays nothing, so its best response still gives the bound.
"""

from typing import Any, Final, NamedTuple

import numpy as np

from shaizhong.solver._search.jit import at, inlined, kernel, load, scatter_add, splat, steps, store
from shaizhong.solver._search.tables import LANES
from shaizhong.solver._search.tree import CUMULATIVE, DEPTH, HAND, SEQUENCES, SIZE, SPAN, Tree
from shaizhong.solver._strategy import Array

#: A tree with more nodes than this is large. A smaller one is solved sooner without the penalty.
LARGE_TREE: Final = 400_000
#: The penalty's weight, times the tree's nodes, as a fraction of the error.
_WEIGHT: Final = 0.12
#: Its slope for a sequence that is never played. Any steeper, and new moves are never tried.
STEEPEST: Final = 3e-5


class Penalty(NamedTuple):
    """``weight`` and ``floor`` are in the units of a tree's CUMULATIVE row."""

    #: The player who pays, or -1.
    player: int
    weight: float
    floor: float

    @classmethod
    def on(cls, player: int, tree: Tree, error: float) -> "Penalty":
        weight = _WEIGHT * error / tree.size.nodes * max(tree.average_weight, 1.0)
        return cls(player, weight, weight / STEEPEST)

    def paid(self, tree: Tree) -> float:
        """What the slopes add up to, over the average strategy."""
        if self.player < 0:
            return 0.0
        in_use = _sequences_in_use(tree, self, np.zeros(DEPTH, np.int64))
        return self.weight * in_use / max(tree.average_weight, 1.0)


NO_PENALTY: Final = Penalty(-1, 0.0, 1.0)


@inlined
def charge_sequences(penalty: Any, tree: Any, node: Any, values: Any) -> None:
    """Take the penalty from a move's values, by sequence."""
    for i in steps(node[SIZE], LANES):
        store(values, i, load(values, i) - _slopes(penalty, tree, node, i))


@inlined
def charge_hands(penalty: Any, tree: Any, node: Any, values: Any, width: int) -> None:
    """The same by hand, where those that lack the move pay the most."""
    most = splat(STEEPEST)
    for i in steps(width, LANES):
        store(values, i, load(values, i) - most)
    hand = at(tree.ids, HAND, node[SEQUENCES])
    for i in steps(node[SIZE], LANES):
        scatter_add(values, hand, i, most - _slopes(penalty, tree, node, i))


@inlined
def _slopes(penalty: Any, tree: Any, node: Any, i: int) -> Any:
    reach = load(at(tree.sequences, CUMULATIVE, node[SEQUENCES]), i)
    return splat(penalty.weight) / (reach + splat(penalty.floor))


@kernel
def _sequences_in_use(tree: Tree, penalty: Penalty, ends: Array) -> float:
    """Each of the player's counts as ``reach / (reach + floor)``. ``ends`` is scratch, by depth."""
    depth, total = 0, 0.0
    for here in range(at(tree.nodes, 0)[SPAN]):
        while depth > 0 and here >= ends[depth - 1]:
            depth -= 1
        node = at(tree.nodes, here)
        if depth > 1 and depth & 1 == penalty.player:
            reach = at(tree.sequences, CUMULATIVE, node[SEQUENCES])
            for i in steps(node[SIZE], 1):
                total += reach[i] / (reach[i] + penalty.floor)
        ends[depth], depth = here + node[SPAN], depth + 1
    return total
