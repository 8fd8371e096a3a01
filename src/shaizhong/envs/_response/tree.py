"""The part of a round that has been explored, and the best response within it.

Off the tree the responder opens, and it makes no move whose answer has not been asked for. So a
node's ``value`` is always what some real strategy wins, and it only rises as the tree grows.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.envs._encoding import MOST_STRAIGHTS, Array
from shaizhong.envs._hands import Hands
from shaizhong.envs._response.asking import Asker
from shaizhong.envs._response.stakes import Stakes
from shaizhong.games import Action, DaHua, Move

#: What both seats see happen: a move, or a straight that is shown and shaken again.
Event: TypeAlias = Move | Dice

#: A move that looks worse than the best by this much of a stake gets 1/e of its attention.
_TEMPERATURE: Final = 0.1
#: How much better than it looks a move may turn out, before any work on it.
_OPTIMISM: Final = 0.3
#: This much attention is shared by all moves, as one that pays only deep down looks bad for long.
_EXPLORATION: Final = 0.25
_BYTES_A_NODE: Final = 4000


@dataclass
class Search:
    """What the nodes of one tree share."""

    stakes: Stakes
    asker: Asker
    #: Roughly what the tree holds.
    bytes: int = 0

    def root(self, unshaken: DaHua) -> "Node":
        game = unshaken
        for seat in (0, 1):
            game = game.apply(seat, Action.ROLL, _stand_in(game, seat))
        return self.node(game, self.stakes.theirs.chances)

    def node(self, game: DaHua, reach: Array) -> "Node":
        """``game`` is what both seats know. Its cups are stand-ins."""
        if game.awaited[0] == self.stakes.responder:
            return (_MyShake if game.shaking else _MyMove)(self, game, reach)
        return (_TheirShake if game.shaking else _TheirMove)(self, game, reach)


class Node(ABC):
    #: [my hand]
    value: Array

    def __init__(
        self, search: Search, game: DaHua, events: Sequence[Event], ends: Array, values: Array
    ) -> None:
        self._search, self._game, self.events = search, game, events
        #: By the place of their events.
        self.children: dict[int, Node] = {}
        #: [event]: how many nodes follow it, or infinity once there is no more to learn there.
        self._work = np.where(ends, np.inf, 0)
        #: [event, my hand]
        self._values = values
        search.bytes += _BYTES_A_NODE + values.nbytes

    @property
    def done(self) -> bool:
        return bool(self._work.min() == np.inf)

    @abstractmethod
    def grow(self, plays: Array) -> None:
        """Add one node below. ``plays`` weighs my hands by how likely they are to come here."""

    def _next_to_work_on(self, importance: Array) -> int:
        """Each event gets work in proportion to its importance."""
        due = np.where(self._work < np.inf, importance / (1 + self._work), -np.inf)
        return int(due.argmax())

    def _work_on(self, at: int, reach: Array, plays: Array) -> Array:
        if at in self.children:
            self.children[at].grow(plays)
        else:
            self.children[at] = self._search.node(_after(self._game, self.events[at]), reach)
        child = self.children[at]
        self._work[at] = np.inf if child.done else self._work[at] + 1
        return child.value


class _TheirTurn(Node):
    """The responder gets the sum over all that the policy does."""

    def _branch(self, reaches: Array, settled: float = 0) -> None:
        self._reaches, self._settled = reaches, settled
        self._at_best = self._search.stakes.most * reaches.sum(axis=1, keepdims=True)
        self._search.bytes += reaches.nbytes
        self.value = settled + self._values.sum(axis=0)

    def grow(self, plays: Array) -> None:
        at = self._next_to_work_on((self._at_best - self._values) @ plays)
        self._values[at] = self._work_on(at, self._reaches[at], plays)
        self.value = self._settled + self._values.sum(axis=0)


class _TheirMove(_TheirTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        stakes, held = search.stakes, np.flatnonzero(reach)
        options = stakes.options(game.calling)
        reaches = np.tile(reach, (len(options.moves), 1))
        if len(options.moves) > 1:
            chances = search.asker.chances(game.view(game.turn), stakes.theirs.cells[held])
            reaches[:, held] *= chances[:, options.actions].T
        made = np.flatnonzero(reaches.any(axis=1))
        values = stakes.values(options.endings[made], reaches[made])
        events = [options.moves[move] for move in made.tolist()]
        super().__init__(search, game, events, options.ends[made], values)
        self._branch(reaches[made])


class _TheirShake(_TheirTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        stakes, hands = search.stakes, search.stakes.theirs
        again = np.zeros(len(reach))
        if len(held := np.flatnonzero(reach * hands.may_reshake)):
            view = _holding(game, hands.dice[held[0]]).view(game.awaited[0])
            chances = search.asker.chances(view, hands.cells[held])
            again[held] = reach[held] * chances[:, search.asker.encoding.action(Action.ROLL)]
        shown, loses = np.flatnonzero(again), _hands_that_lose(game, hands)
        events: list[Event] = [Action.KEEP, *(hands.dice[hand] for hand in shown)]
        reaches = np.vstack((reach - again, np.outer(again[shown], hands.chances * ~loses)))
        values = -stakes.most * np.outer(reaches.sum(axis=1), np.ones(len(stakes.mine.dice)))
        super().__init__(search, game, events, np.zeros(len(events), bool), values)
        self._branch(reaches, settled=again.sum() * hands.chances[loses].sum())


class MyTurn(Node):
    """Each of the responder's hands takes its best event. Until an event has been worked on, its
    values are only a guess at its promise, unless it ends the round.
    """

    def _choose_among(self, reach: Array) -> None:
        self._reach, self._mass = reach, reach.sum()
        ended = self._values[self._work == np.inf]
        self.value = ended.max(axis=0, initial=-self._search.stakes.most * self._mass)

    def best(self, hand: int) -> Event:
        return self.events[int(np.where(self._work > 0, self._values[:, hand], -np.inf).argmax())]

    def grow(self, plays: Array) -> None:
        optimism = _OPTIMISM / np.sqrt(1 + self._work[:, None])
        promise = self._values / self._mass + optimism
        shares = np.exp((promise - promise.max(axis=0)) / _TEMPERATURE)
        shares += _EXPLORATION / len(self.events) * np.isfinite(promise)
        shares *= plays / shares.sum(axis=0)
        at = self._next_to_work_on(shares.sum(axis=1))
        self._values[at] = self._value_of(at, shares[at])
        self.value = np.maximum(self.value, self._values[at])

    def _value_of(self, at: int, plays: Array) -> Array:
        return self._work_on(at, self._reach, plays)


class _MyMove(MyTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        options = search.stakes.options(game.calling)
        if_opened = search.stakes.values(options.endings, reach)
        super().__init__(search, game, options.moves, options.ends, if_opened)
        self._choose_among(reach)


class _MyShake(MyTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        hands = search.stakes.mine
        has_lost = game.reshakes(game.awaited[0]) == MOST_STRAIGHTS - 1
        self._straights = np.flatnonzero(hands.may_reshake & (not has_lost))
        events: list[Event] = [Action.KEEP, *(hands.dice[hand] for hand in self._straights)]
        values = np.full((len(events), len(hands.dice)), -np.inf)
        values[0] = values[np.arange(1, len(events)), self._straights] = 0
        super().__init__(search, game, events, np.zeros(len(events), bool), values)
        self._choose_among(reach)

    def _value_of(self, at: int, plays: Array) -> Array:
        if self.events[at] is Action.KEEP:
            return super()._value_of(at, plays)
        hands = self._search.stakes.mine
        kept = super()._value_of(at, hands.chances)
        shaken = hands.chances @ np.where(_hands_that_lose(self._game, hands), -self._mass, kept)
        return np.where(np.arange(len(kept)) == self._straights[at - 1], shaken, -np.inf)


def _after(game: DaHua, event: Event) -> DaHua:
    seat = game.awaited[0]
    if isinstance(event, tuple):
        return _holding(game, event).apply(seat, Action.ROLL, _stand_in(game, seat))
    return game.apply(seat, event)


def _stand_in(game: DaHua, seat: int) -> Dice:
    return (1,) * game.dice_to_roll(seat)[0]


def _holding(game: DaHua, hand: Dice) -> DaHua:
    """With this hand in the cup of the seat that is to move."""
    cups = (hand if seat == game.awaited[0] else cup for seat, cup in enumerate(game.cups))
    return replace(game, cups=tuple(cups))


def _hands_that_lose(game: DaHua, hands: Hands) -> Array:
    """[hand]: throwing it now would be a third straight."""
    loses: Array = hands.may_reshake & (game.reshakes(game.awaited[0]) == MOST_STRAIGHTS - 2)
    return loses
