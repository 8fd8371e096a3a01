"""Regret matching on a tree that grows where the best responses leave it: a double oracle."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np

from shaizhong.solver._search.best_response import Wishes, average, respond
from shaizhong.solver._search.cfr import sweep
from shaizhong.solver._search.quantize import freeze
from shaizhong.solver._search.rebuild import Thresholds, regrow
from shaizhong.solver._search.tables import Tables
from shaizhong.solver._search.thread_pool import ThreadPool
from shaizhong.solver._search.traversal import Split
from shaizhong.solver._search.tree import Room, Tree
from shaizhong.solver._strategy import Array, Strategy

# All of these were tuned by experiment on the five-dice presets.
_ITERATIONS_PER_GROWTH: Final = 6
# Discounted CFR's alpha and gamma, the part of negative regret kept, and the forecast's weight.
_ALPHA, _GAMMA, _FORGIVE, _FORECAST = 1.5, 10, 0.5, 0.5
# Thresholds, as parts of the error.
_GAIN, _NODE_GAIN, _HEAT = 5e-6, 2e-4, 1e-4
# What a player's best response should gain by leaving the tree, as a part of the error inside
# it. A hole in the strategy being made costs in full. A move that it lacks costs only a fifth of
# what it seems to, since the move would be answered, and each one needs a subtree of answers.
_SLACK_FOR_BOTH, _SLACK_OF_OPPONENT, _SLACK_OF_OWNER, _LACKING = 0.33, 0.15, 2.0, 0.2
# Past this many iterations there is little left to learn on a given tree, so the owner's slack
# shrinks.
_MATURE: Final = 150
# How fast thrift follows the slack, from which iteration, and within which bounds.
_STEERING, _STEERED_FROM, _THRIFT_RANGE = 0.1, 40, (0.02, 3.0)
# A mature search goes in spells, each this many times as long as all before, and rests its owner
# for this part of each.
_SPELL, _REST = 1.6, 0.4
_NEVER: Final = 1e9
# While the error is large, a long memory only slows the learning of new choices. A search acts
# as if it had done at most this many iterations, over the root of its error.
_OLDEST: Final = 50
# The age that a search goes back to when its game changes.
_YOUNG: Final = 80

_NO_TREE: Final = Tree.blank(Room(0, 0, 0, 0))
_NODES_PER_THREAD: Final = 1500
_PIECES_PER_THREAD: Final = 12


@dataclass
class Schedule:
    """What a search needs, besides its tree, to carry on."""

    iterations: int = 0
    #: The recent error. Thresholds are in proportion to it.
    error: float = 1.0
    #: [player]: a factor on its thresholds, which falls while it gains too much off the tree.
    thrift: list[float] = field(default_factory=lambda: [1.0, 1.0])
    #: Iterations times nodes.
    work: int = 1


class Search:
    """Makes a strategy for its ``owner``, or for both players if that is None."""

    def __init__(
        self, tables: Tables, tree: Tree, pool: ThreadPool, owner: int | None, schedule: Schedule
    ) -> None:
        self.tables, self.tree, self.owner, self.schedule = tables, tree, owner, schedule
        #: [player][hand]: the best response's value against the other's average strategy.
        self.values: list[Array] = []
        #: Estimates for the search's own game, which may bar some calls: what the strategy loses
        #: by not being perfect, and player 0's value.
        self.error = self.value = 0.0
        self._pool, self._width = pool, tables.gives.shape[2]
        self._previous = _NO_TREE
        self._wishes = Wishes(np.zeros(0, np.uint8), np.zeros((0, 0), np.uint8), np.zeros(0))
        self._divide()
        self._check()

    @classmethod
    def start(
        cls,
        tables: Tables,
        priors: Sequence[Array],
        pool: ThreadPool,
        *,
        owner: int | None = None,
        state: int = 0,
    ) -> "Search":
        tree = Tree.seedling(state, priors, tables.gives.shape[2])
        return cls(tables, tree, pool, owner, Schedule())

    def advance(self) -> int:
        """Grow the tree, learn on it, and find the best responses again. Count the iterations."""
        schedule, old = self.schedule, self.tree
        done = min(schedule.iterations, int(_OLDEST / math.sqrt(schedule.error)))
        last = done + _ITERATIONS_PER_GROWTH
        try:
            self._regrow(fading=(done / last) ** _GAMMA)
            for turn in range(done + 1, last + 1) if self.tree.size.nodes > 2 else ():
                keep = turn**_ALPHA / (turn**_ALPHA + 1)
                step = np.array([(turn / last) ** _GAMMA, keep, _FORGIVE, _FORECAST], np.float32)
                for player in (0, 1):
                    self._walk(sweep, player, step)
            errors = self._check()
        except MemoryError:
            # The old tree is whole, and dropping the new one leaves room to save it.
            self.tree, self._previous = old, _NO_TREE
            raise
        schedule.iterations += last - done
        schedule.work += (last - done) * self.tree.size.nodes
        self._steer(*errors)
        return last - done

    def change_game(self, tables: Tables, owner: int | None) -> None:
        """Allow other moves. The past counts for less, so that the average soon takes them in."""
        self.tables, self.owner, schedule = tables, owner, self.schedule
        iterations = min(schedule.iterations, _YOUNG)
        self.tree.fade(iterations / schedule.iterations)
        schedule.iterations, schedule.work = iterations, schedule.work // 3 + 1
        self._check()
        schedule.error = max(self.error / 3, schedule.error)

    def strategy(self, player: int, grain: float, *, previous: bool = False) -> Strategy:
        """A player's average strategy now, or before the latest advance."""
        return freeze(self.tables, self._previous if previous else self.tree, player, grain)

    @property
    def bytes(self) -> int:
        """About the most memory that the next advance can need."""
        size = self.tree.size
        return int(1.25 * (2 * size.bytes + size.nodes * (self._width + 5) + 4 * size.actors))

    @property
    def _resting(self) -> int | None:
        """The owner, while it gets no new nodes. Each one opens holes that take a while to close,
        so its guarantee is at its best after a rest.
        """
        spell = math.log(max(self.schedule.iterations / _MATURE, 1), _SPELL) % 1
        return self.owner if spell > 1 - _REST else None

    def _regrow(self, fading: float) -> None:
        error = self.schedule.error
        scale = error * math.sqrt(min(self.schedule.thrift))
        first, second = (
            _NEVER if player == self._resting else _NODE_GAIN * error * self.schedule.thrift[player]
            for player in (0, 1)
        )
        limits = Thresholds(_GAIN * scale, (first, second), _HEAT * scale, fading)
        old, headroom = self.tree, 1.4
        while not (
            self._previous is not _NO_TREE
            and regrow(self.tables, old, self._previous, self._pool.desks[0], self._wishes, limits)
        ):
            self._previous = _NO_TREE  # first free the one that is too small
            self._previous = Tree.blank(
                Room(*(int(headroom * (size + 40 * self._width)) for size in old.size))
            )
            headroom *= 2
        self.tree, self._previous = self._previous, old
        self._divide()

    def _divide(self) -> None:
        wanted = 1 + self.tree.size.nodes // _NODES_PER_THREAD
        self._threads = min(len(self._pool.desks), wanted)
        pieces = _PIECES_PER_THREAD * self._threads if self._threads > 1 else 1
        self._split = Split.of(self.tree, pieces, self._width)

    def _walk(self, kernel: Callable[..., None], *arguments: Any) -> None:
        shared = self.tables, self.tree, self._split
        if len(self._split.tops):
            self._split.ticket[0] = 0
            self._pool.run(lambda desk: kernel(*shared, desk, False, *arguments), self._threads)
        kernel(*shared, self._pool.desks[0], True, *arguments)

    def _check(self) -> tuple[float, list[float]]:
        """Find the best responses. Give the error by the tree's own choices alone, and what each
        player gains besides by leaving them.
        """
        nodes, _, actors, _ = self.tree.size
        if len(self._wishes.reached) < nodes or len(self._wishes.gain) < actors:
            self._wishes = Wishes(
                np.empty(4 * nodes // 3, np.uint8),
                np.empty((4 * nodes // 3, self._width), np.uint8),
                np.empty(4 * actors // 3, np.float32),
            )
        self._wishes.reached[:nodes] = False
        self._split.ticket[0] = 0
        self._pool.run(lambda desk: average(self.tree, self._split, desk), self._threads)
        values, best, inside = [], [], []
        for player in (0, 1):
            self._walk(respond, player, self._wishes)
            by_hand, by_place = self._split.values[-1].astype(np.float64).reshape(2, -1)
            hands, chances = self.tree.deal(player)
            values.append(by_hand)
            best.append(float(by_hand[hands] @ chances))
            inside.append(float(by_place[: len(hands)] @ chances))
        slack = [best[player] - inside[player] for player in (0, 1)]
        self.values, error = values, sum(inside) / 2
        if self.owner is None:
            self.error, self.value = sum(best) / 2, (best[0] - best[1]) / 2
        else:
            self.error = error + slack[1 - self.owner] + _LACKING * slack[self.owner]
            self.value = best[0] - self.error if self.owner else self.error - best[1]
        return error, slack

    def _steer(self, inside: float, slack: list[float]) -> None:
        schedule = self.schedule
        schedule.error = max(min(self.error, 1.1 * schedule.error), 1e-8)
        for player in (
            (0, 1) if schedule.iterations > _STEERED_FROM and self._resting is None else ()
        ):
            owners = max(_SLACK_OF_OWNER * min(_MATURE / schedule.iterations, 1), _SLACK_FOR_BOTH)
            aim = owners if player == self.owner else _SLACK_OF_OPPONENT
            aim = _SLACK_FOR_BOTH if self.owner is None else aim
            balance = aim * max(inside, 1e-9) / max(slack[player], 1e-9)
            thrift = schedule.thrift[player] * _within(balance, 1 / math.e, math.e) ** _STEERING
            schedule.thrift[player] = _within(thrift, *_THRIFT_RANGE)


def _within(number: float, least: float, most: float) -> float:
    return min(max(number, least), most)
