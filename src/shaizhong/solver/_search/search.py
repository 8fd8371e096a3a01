"""Regret matching on a tree that grows where the best responses leave it: a double oracle."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shaizhong.solver._search.crew import Crew
from shaizhong.solver._search.freeze import freeze
from shaizhong.solver._search.regrow import Thresholds, regrow
from shaizhong.solver._search.respond import Wishes, average, respond
from shaizhong.solver._search.sweep import sweep
from shaizhong.solver._search.tables import Tables
from shaizhong.solver._search.tree import Room, Tree
from shaizhong.solver._search.walk import Split
from shaizhong.solver._strategy import Array, Strategy

K: dict[str, float] = dict(
    its=5,
    ip=0,
    alpha=1.5,
    gamma=8,
    forgive=0.5,
    forecast=1,
    lg=1e-5,
    lng=2e-4,
    lh=3e-4,
    hs=0.01,
    cool=0.8,
    k0=1,
    k1=1,
    k2=1,
    pw=0.5,
    kp=0.1,
    ratio=0.33,
    mmax=3,
    mmin=1e-3,
    young=80,
    wk=0.3,
    jumpe=0.3,
)
_NODES_PER_THREAD = 1500
_PIECES_PER_THREAD = 12


@dataclass
class Pace:
    """What a search needs, besides its tree, to carry on."""

    iterations: int = 0
    #: The recent exploitability, in the search's own game. Thresholds are in proportion to it.
    error: float = 1.0
    #: A factor on the thresholds, which falls while missing choices cause too much of the error.
    thrift: float = 1.0
    #: Iterations times nodes, since the game last changed.
    work: int = 1


class Search:
    def __init__(self, tables: Tables, tree: Tree, crew: Crew, pace: Pace | None = None) -> None:
        self.tables, self.tree, self.pace = tables, tree, pace or Pace()
        #: [player][hand]: the best response's value against the other's average strategy.
        self.values: list[Array] = []
        self._crew, self._width = crew, tables.gives.shape[2]
        self._previous = Tree.blank(Room(2, 0, 0, 0))
        self._wishes = Wishes(np.zeros(0, np.uint8), np.zeros((0, 0), np.uint8), np.zeros(0))
        self._divide()
        #: In the search's own game, which may bar some calls: the exploitability, and the middle
        #: of the bracket on player 0's value.
        self.error = self.value = 0.0
        self._check()

    @classmethod
    def start(cls, tables: Tables, priors: Sequence[Array], crew: Crew, state: int = 0) -> "Search":
        return cls(tables, Tree.seedling(state, priors, tables.gives.shape[2]), crew)

    def advance(self) -> int:
        """Grow the tree, learn on it for a few iterations, and find the best responses again.

        Give the number of iterations.
        """
        done = self.pace.iterations
        last = done + max(1, round(K["its"] * ((done + 1) / 200) ** K["ip"]))
        self._regrow(fading=(done / last) ** K["gamma"])
        self._divide()
        for turn in range(done + 1, last + 1) if self.tree.size.nodes > 2 else ():
            keep = turn ** K["alpha"] / (turn ** K["alpha"] + 1)
            weight = (turn / last) ** K["gamma"]
            step = np.array([weight, keep, K["forgive"], K["forecast"]], np.float32)
            for player in (0, 1):
                self._walk(sweep, player, step)
        self.pace.iterations = last
        self.pace.work += (last - done) * self.tree.size.nodes
        self._adjust(self._check())
        return last - done

    def change_game(self, tables: Tables) -> None:
        """Allow other moves. The past counts for less, so that the average soon takes them in."""
        self.tables, pace = tables, self.pace
        iterations = min(pace.iterations, int(K["young"]))
        self.tree.fade(iterations / pace.iterations)
        pace.iterations, pace.work = iterations, int(pace.work * K["wk"]) + 1
        self._check()
        pace.error = max(self.error * K["jumpe"], pace.error)

    def strategy(self, player: int, grain: float, *, previous: bool = False) -> Strategy:
        """A player's average strategy now, or before the latest advance."""
        return freeze(self.tables, self._previous if previous else self.tree, player, grain)

    @property
    def bytes(self) -> int:
        """About the most memory that the next advance can need."""
        size = self.tree.size
        return int(1.15 * (2 * size.bytes + size.nodes * (self._width + 5) + 4 * size.actors))

    def _regrow(self, fading: float) -> None:
        error, thrift = self.pace.error, self.pace.thrift
        g = error * thrift ** K["pw"]
        limits = Thresholds(
            *map(
                float,
                [
                    K["lg"] * g,
                    K["lng"] * error * thrift,
                    K["lh"] * g,
                    K["hs"],
                    K["cool"],
                    fading,
                    K["k0"],
                    K["k1"],
                    K["k2"],
                ],
            )
        )
        old, new, spare = self.tree, self._previous, 1.5
        desk = self._crew.desks[0]
        while not (
            new.capacity.arrivals > 2 * self._width
            and regrow(self.tables, old, new, desk, self._wishes, limits)
        ):
            room = Room(*(int(spare * (size + 40 * self._width)) for size in old.size))
            new = self._previous = Tree.blank(room)
            spare *= 2
        self.tree, self._previous = new, old

    def _divide(self) -> None:
        wanted = 1 + self.tree.size.nodes // _NODES_PER_THREAD
        self._threads = min(len(self._crew.desks), wanted)
        pieces = _PIECES_PER_THREAD * self._threads if self._threads > 1 else 1
        self._split = Split.of(self.tree, pieces, self._width)

    def _walk(self, kernel: Callable[..., None], *arguments: Any) -> None:
        shared = self.tables, self.tree, self._split
        if len(self._split.tops):
            self._split.ticket[0] = 0
            self._crew.run(lambda desk: kernel(*shared, desk, False, *arguments), self._threads)
        kernel(*shared, self._crew.desks[0], True, *arguments)

    def _check(self) -> float:
        """Find the best responses. Give the exploitability by the tree's own choices alone."""
        nodes, _, actors, _ = self.tree.size
        if len(self._wishes.reached) < nodes or len(self._wishes.gain) < actors:
            self._wishes = Wishes(
                np.empty(3 * nodes // 2, np.uint8),
                np.empty((3 * nodes // 2, self._width), np.uint8),
                np.empty(3 * actors // 2, np.float32),
            )
        self._wishes.reached[:nodes] = False
        self._split.ticket[0] = 0
        self._crew.run(lambda desk: average(self.tree, self._split, desk), self._threads)
        self.values, means, inside = [], [], 0.0
        for player in (0, 1):
            self._walk(respond, player, self._wishes)
            by_hand, by_place = self._split.values[-1].astype(np.float64).reshape(2, -1)
            hands, chances = self.tree.deal(player)
            means.append(float(by_hand[hands] @ chances))
            inside += float(by_place[: len(hands)] @ chances) / 2
            self.values.append(by_hand)
        self.error, self.value = (means[0] + means[1]) / 2, (means[0] - means[1]) / 2
        return inside

    def _adjust(self, inside: float) -> None:
        pace, whole = self.pace, self.error
        self.whole, self.inside = whole, inside
        pace.error = max(min(whole, 1.1 * pace.error), 1e-8)
        if pace.iterations > 40:
            balance = K["ratio"] * max(inside, 1e-9) / max(whole - inside, 1e-9)
            thrift = pace.thrift * min(max(balance, 1 / math.e), math.e) ** K["kp"]
            pace.thrift = min(max(thrift, K["mmin"]), K["mmax"])
