"""One seat's strategy, as a tree of moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Strategy:
    """Nodes in depth-first order. Node 0 is the start, and every other is a move by either seat.

    A move by this seat has a run of entries: the hands that make it, in order, and how often.
    With the chance that is left over, and anywhere off the tree, a hand opens.
    """

    #: 0 for the first caller, whose moves are at the odd depths.
    seat: int
    #: [node]: the move's id, its number in the round, and how many entries it has.
    move: Array
    depth: Array
    size: Array
    #: [entry]
    hand: Array
    chance: Array

    @cached_property
    def start(self) -> Array:
        """[node]: where its entries start. One more item closes the last run."""
        return np.concatenate(([0], np.cumsum(self.size, dtype=np.int32)), dtype=np.int32)

    def end(self, node: int) -> int:
        """The first node after this one's subtree."""
        outside = self.depth[node + 1 :] <= self.depth[node]
        return node + 1 + int(outside.argmax()) if outside.any() else len(self.depth)

    def children(self, node: int) -> dict[int, int]:
        """The nodes that follow this one, by move id."""
        below = self.depth[node + 1 : self.end(node)]
        nodes = node + 1 + np.flatnonzero(below == self.depth[node] + 1)
        return dict(zip(self.move[nodes].tolist(), nodes.tolist(), strict=True))

    def path(self, moves: Iterable[int]) -> Iterator[int]:
        """The start, then the node after each move, for as long as they stay on the tree."""
        node: int | None = 0
        yield 0
        for move in moves:
            if node is None or (node := self.children(node).get(move)) is None:
                return
            yield node

    def chances(self, node: int, hands: int) -> Array:
        """[hand]: how often it makes the move that leads to a node."""
        run = slice(self.start[node], self.start[node + 1])
        chances = np.zeros(hands)
        chances[self.hand[run]] = self.chance[run]
        return chances
