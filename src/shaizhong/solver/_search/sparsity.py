"""A penalty on the size of the owner's strategy, for searches with large trees.

Many hands are nearly indifferent between several moves. Left alone, CFR mixes them all, and each
needs its own sequences all the way down. So the owner pays ``weight * log(1 + reach / floor)`` for
every sequence, and CFR and its best response see the slope of that at the average strategy. This is
reweighted L1: a sequence that is played often costs next to nothing, and a rare one must earn its
place. The opponent pays nothing, so its best response still gives the bound.
"""

from typing import Any, Final, NamedTuple

from shaizhong.solver._search.jit import at, inlined, kernel, load, scatter_add, splat, steps, store
from shaizhong.solver._search.tables import LANES
from shaizhong.solver._search.tree import Tree

#: A tree with more nodes than this is large. A smaller one is solved sooner without the penalty.
LARGE_TREE: Final = 400_000
#: The penalty's weight, times the tree's nodes, as a fraction of the error.
_WEIGHT: Final = 0.12
#: Its slope for a sequence that is never played. Any steeper, and new moves are never tried.
STEEPEST: Final = 3e-5


class Penalty(NamedTuple):
    """``weight`` and ``floor`` are in the units of a tree's ``cumulative`` weights."""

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
        return self.weight * _sequences_in_use(tree, self) / max(tree.average_weight, 1.0)


NO_PENALTY: Final = Penalty(-1, 0.0, 1.0)


@inlined
def charge_sequences(penalty: Penalty, run: Any, sequences: int, values: Any) -> None:
    """Take the penalty from a move's values, by sequence."""
    for i in steps(sequences, LANES):
        store(values, i, load(values, i) - _slopes(penalty, run, i))


@inlined
def charge_hands(penalty: Penalty, run: Any, sequences: int, values: Any, width: int) -> None:
    """The same by hand, where those that lack the move pay the most."""
    most = splat(STEEPEST)
    for i in steps(width, LANES):
        store(values, i, load(values, i) - most)
    for i in steps(sequences, LANES):
        scatter_add(values, run.hand, i, most - _slopes(penalty, run, i))


@inlined
def _slopes(penalty: Penalty, run: Any, i: int) -> Any:
    return splat(penalty.weight) / (load(run.cumulative, i) + splat(penalty.floor))


@kernel
def _sequences_in_use(tree: Tree, penalty: Penalty) -> float:
    """Each of the player's counts as ``reach / (reach + floor)``."""
    total = 0.0
    for node in tree.nodes[2 : tree.nodes[0].span]:
        if node.depth & 1 == penalty.player:
            reach = at(tree.sequences.cumulative, node.first_sequence)
            for i in steps(node.sequences, 1):
                total += reach[i] / (reach[i] + penalty.floor)
    return total
