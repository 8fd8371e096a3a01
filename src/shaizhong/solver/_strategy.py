"""One seat's strategy, as a tree of moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from shaizhong.games import Action, Move, move_from_id

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Strategy:
    """Nodes in depth-first order. Node 0 is the start, and every other is a move by either seat.

    A move by this seat has a run of entries: the hands that make it, in order, and how often.
    With the chance that is left over, and anywhere off the tree, a hand opens.
    """

    #: 0 if it has the first move, so that its moves are at the odd depths.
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

    def path(self, moves: Sequence[Move]) -> list[int]:
        """The start, then the node after each move, for as long as they stay on the tree."""
        nodes = [0]
        for move in moves:
            if (node := self.children(nodes[-1]).get(move.id)) is None:
                break
            nodes.append(node)
        return nodes

    def chances(self, node: int, hands: int) -> Array:
        """[hand]: how often it makes the move that leads to a node."""
        run = slice(self.start[node], self.start[node + 1])
        chances = np.zeros(hands)
        chances[self.hand[run]] = self.chance[run]
        return chances

    def mix(self, moves: Sequence[Move], hands: int) -> dict[Move, Array]:
        """[hand]: how often it makes each move but opening, when it is on turn after these."""
        node = self._node_after(moves)
        children = {} if node is None else self.children(node)
        return {move_from_id(move): self.chances(child, hands) for move, child in children.items()}

    def after(self, moves: Sequence[Move]) -> "Strategy":
        """The strategy for the rest of the round. Off the tree that has nothing but its start."""
        node = self._node_after(moves)
        first, end = (1, 1) if node is None else (node + 1, self.end(node))
        move, depth, size = (
            np.concatenate([column[:1], column[first:end]])
            for column in (self.move, self.depth, self.size)
        )
        depth[1:] -= len(moves)
        run = slice(self.start[first], self.start[end])
        seat = (self.seat + len(moves)) % 2
        return Strategy(seat, move, depth, size, self.hand[run], self.chance[run])

    def _node_after(self, moves: Sequence[Move]) -> int | None:
        path = self.path(moves)
        return path[-1] if len(path) > len(moves) else None


def policy_of(mix: dict[Move, Array], hand: int) -> dict[Move, float]:
    """The moves that one hand makes in a ``Strategy.mix``, opening among them."""
    policy = {move: float(by_hand[hand]) for move, by_hand in mix.items()}
    policy[Action.OPEN] = 1.0 - sum(policy.values())
    return {move: chance for move, chance in policy.items() if chance}
