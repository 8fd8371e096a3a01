"""The sequences of moves that the search has found worth keeping, and the hands that make them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from shaizhong.solver._search.tables import LANES
from shaizhong.solver._strategy import Array

# A node's state in the tables, its number of descendants plus one, its number of arrivals, and
# where its three runs start.
STATE, SPAN, SIZE, ARRIVALS, ACTORS, OPENS = range(6)
# Of an arrival: the hand, and its place among the hands that acted.
HAND, PLACE = range(2)
# Of any choice: its regret, its share of the current strategy, and the weighted sum of its reach.
REGRET, SHARE, TOTAL = range(3)
# Of an arrival: how much it has been wanted lately. Cold ones are dropped.
HEAT = 3
# Beside a hand's opening: one over the sum of all its shares at the node, and of all its totals.
PER_SHARE, PER_TOTAL = 3, 4
# Of a tree: how much of each kind of room is in use.
USED_NODES, USED_ARRIVALS, USED_ACTORS, USED_OPENS = range(4)


class Room(NamedTuple):
    """A tree's size, or its capacity."""

    nodes: int
    arrivals: int
    actors: int
    opens: int

    @property
    def bytes(self) -> int:
        return 24 * self.nodes + 21 * self.arrivals + self.actors + 20 * self.opens


class Tree(NamedTuple):
    """Nodes in depth-first order. Each is a move, with three runs padded to whole lanes.

    - Its *arrivals* are the hands that may make the move.
    - Its *actors* are the hands that move next: its parent's arrivals.
    - If it has children, its *opens* are each actor's choice to open. At a leaf they all open.

    Node 0 deals player 0's hands, and node 1, where play starts, deals player 1's. So the
    arrivals at depth ``d`` are player ``d % 2``'s. Padding arrives from places past every hand.
    """

    #: [node, field]
    nodes: Array
    #: [field, arrival]: hands and places, then the numbers that are learnt.
    who: Array
    arrivals: Array
    #: [field, open]
    opens: Array
    #: [arrival] and [actor]: how many the hand gives toward the standing call.
    arrival_gives: Array
    actor_gives: Array
    #: [kind of room]
    used: Array

    @classmethod
    def blank(cls, room: Room) -> "Tree":
        # Rows that are a whole number of pages apart would fight for the same lines of the cache.
        arrivals, opens = (-(-size // 1024) * 1024 + 208 for size in (room.arrivals, room.opens))
        return cls(
            np.zeros((room.nodes, 6), np.int32),
            np.zeros((2, arrivals), np.uint16),
            aligned((4, arrivals), np.float32),
            aligned((5, opens), np.float32),
            np.zeros(arrivals, np.uint8),
            np.zeros(room.actors, np.uint8),
            np.zeros(4, np.int64),
        )

    @classmethod
    def seedling(cls, state: int, priors: Sequence[Array], width: int) -> "Tree":
        """The deal, and nothing after it."""
        room = Room(2, 2 * width, width, 0)
        tree = cls.blank(room)
        tree.used[:] = room
        tree.who[PLACE] = width
        for player, prior in enumerate(priors):
            hands = np.flatnonzero(prior)
            tree.nodes[player] = state, 2 - player, len(hands), player * width, 0, 0
            run = slice(player * width, player * width + len(hands))
            tree.who[:, run] = hands, np.arange(len(hands))
            tree.arrivals[SHARE:, run] = prior[hands]
        return tree

    @property
    def size(self) -> Room:
        return Room(*self.used.tolist())

    def deal(self, player: int) -> tuple[Array, Array]:
        """A player's hands, and their chances."""
        size, first = self.nodes[player, SIZE : ARRIVALS + 1].tolist()
        return self.who[HAND, first : first + size], self.arrivals[SHARE, first : first + size]

    def fade(self, factor: float) -> None:
        self.parts()["arrivals"][TOTAL] *= factor
        self.parts()["opens"][TOTAL] *= factor

    def parts(self) -> dict[str, Array]:
        """Views of what is in use."""
        nodes, arrivals, actors, opens = self.size
        return {
            "used": self.used,
            "nodes": self.nodes[:nodes],
            "who": self.who[:, :arrivals],
            "arrivals": self.arrivals[:, :arrivals],
            "opens": self.opens[:, :opens],
            "arrival_gives": self.arrival_gives[:arrivals],
            "actor_gives": self.actor_gives[:actors],
        }


def aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a line of the cache."""
    length = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(length + 8 * LANES, np.uint8)
    skip = -raw.ctypes.data % (8 * LANES)
    zeros: Array = raw[skip : skip + length].view(dtype).reshape(shape)
    return zeros
