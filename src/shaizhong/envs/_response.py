"""A best response to a policy that can only be asked, grown for as long as there is time.

The tree is the part of a round that has been explored. Off the tree the responder opens, and it
makes no move whose answer has not been asked for. So a node's ``value`` is always what some real
strategy wins, and it only rises as the tree grows. Values are weighted by the policy's *reach*, as
the solver's ``Stakes`` explain.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._estimation import Hands
from shaizhong.dice import Dice
from shaizhong.envs._encoding import MOST_STRAIGHTS, Array, Encoding
from shaizhong.envs._policies import Policy, as_chances, weights_from
from shaizhong.games import Action, DaHua, DaHuaView, Move
from shaizhong.solver._internal import Stakes

#: This many questions, and then this share of them, are put twice to see if the answers hold.
_FIRST_CHECKS, _SHARE_CHECKED = 256, 0.05
#: A noisy policy's chances are taken as the mean of this many answers.
_NOISY_ANSWERS: Final = 8
#: Enough for a float32 network, whose sums may depend on the size of the batch.
_SAME: Final = 1e-4
#: What both seats see happen: a move, or a straight that is shown and shaken again.
Event: TypeAlias = Move | Dice
#: A move that looks worse than the best by this much of a stake gets 1/e of its attention.
_TEMPERATURE: Final = 0.1
#: How much better than it looks a move may turn out, before any work on it.
_OPTIMISM: Final = 0.3
#: This much attention is shared by all moves, as one that pays only deep down looks bad for long.
_EXPLORATION: Final = 0.25
_BYTES_A_NODE: Final = 4000


class Asker:
    """Asks a policy about many hands in one position."""

    def __init__(self, policy: Policy, encoding: Encoding, batched: bool) -> None:
        self._policy, self.encoding, self._batched = policy, encoding, batched
        #: How many observations the policy has been given.
        self.queries = 0
        #: It has given two answers to one observation, so it draws random numbers of its own.
        self.is_noisy = False
        self._checks = 0

    def chances(self, view: DaHuaView, hand_cells: Array) -> Array:
        """[hand, action], with each hand in place of the view's."""
        chances = self.ask(view, hand_cells)
        if self._checks < _FIRST_CHECKS + _SHARE_CHECKED * self.queries and not self.is_noisy:
            self._checks += len(hand_cells)
            self.is_noisy = bool(np.abs(self.ask(view, hand_cells) - chances).max() > _SAME)
        if self.is_noisy:
            more = sum(self.ask(view, hand_cells) for _ in range(_NOISY_ANSWERS - 1))
            return (chances + more) / _NOISY_ANSWERS
        return chances

    def ask(self, view: DaHuaView, hand_cells: Array) -> Array:
        """As ``chances``, from just one answer for each hand."""
        seen, hands = self.encoding.observe(view), len(hand_cells)
        self.encoding.split(seen["observation"])["hand"][:] = 0
        vectors, masks = (
            seen[name][None].repeat(hands, 0) for name in ("observation", "action_mask")
        )
        vectors[np.arange(hands)[:, None], hand_cells] = 1
        self.queries += hands
        questions = [(vectors, masks)] if self._batched else zip(vectors, masks, strict=True)
        weights = [
            weights_from(self._policy, {"observation": vector, "action_mask": mask})
            for vector, mask in questions
        ]
        return as_chances(np.vstack(weights), seen["action_mask"] == 1)


class Options(NamedTuple):
    """The legal moves of one state of the calling."""

    moves: list[Move]
    #: [move]: its action, the state after it, and whether that ends the round.
    actions: Array
    states: Array
    ends: Array


class Search:
    """The responder's tree for one seat, and what its nodes share. A policy plays the other."""

    def __init__(self, unshaken: DaHua, responder: int, asker: Asker) -> None:
        rules, cups = unshaken.rules, unshaken.rules.dice_per_seat(2)
        self.responder, self.asker = responder, asker
        self.stakes, self.most = Stakes(rules, responder), rules.max_stake
        self.mine, self.theirs = (
            Hands(rules, (cups[seat],)) for seat in (responder, 1 - responder)
        )
        self.their_cells = asker.encoding._hand_cells(self.theirs.all)
        #: Roughly what the tree holds.
        self.bytes = 0
        self._options: dict[int, Options] = {}
        game = unshaken
        for seat in (0, 1):
            game = game.apply(seat, Action.ROLL, _stand_in(game, seat))
        self.root = self.node(game, self.theirs.chances)

    def options(self, game: DaHua) -> Options:
        state = self.stakes.state_after(move for _, move in game.history)
        if state not in self._options:
            following = self.stakes.following[state]
            self._options[state] = Options(
                list(following),
                np.array([self.asker.encoding.action(move) for move in following]),
                np.array(list(following.values())),
                np.array([not self.stakes.following[then] for then in following.values()]),
            )
        return self._options[state]

    def node(self, game: DaHua, reach: Array) -> "Node":
        """``game`` is what both seats know. Its cups are stand-ins."""
        if game.awaited[0] == self.responder:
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
        self._at_best = self._search.most * reaches.sum(axis=1, keepdims=True)
        self._search.bytes += reaches.nbytes
        self.value = settled + self._values.sum(axis=0)

    def grow(self, plays: Array) -> None:
        at = self._next_to_work_on((self._at_best - self._values) @ plays)
        self._values[at] = self._work_on(at, self._reaches[at], plays)
        self.value = self._settled + self._values.sum(axis=0)


class _TheirMove(_TheirTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        (moves, actions, states, ends), held = search.options(game), np.flatnonzero(reach)
        reaches = np.tile(reach, (len(moves), 1))
        if len(moves) > 1:
            chances = search.asker.chances(game.view(game.turn), search.their_cells[held])
            reaches[:, held] *= chances[:, actions].T
        made = np.flatnonzero(reaches.any(axis=1))
        values = search.stakes.if_stopped(states[made], reaches[made])
        super().__init__(search, game, [moves[at] for at in made.tolist()], ends[made], values)
        self._branch(reaches[made])


class _TheirShake(_TheirTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        hands, again = search.theirs, np.zeros(len(reach))
        if len(held := np.flatnonzero(reach * hands.may_reshake)):
            view = _holding(game, hands.all[held[0]]).view(game.awaited[0])
            chances = search.asker.chances(view, search.their_cells[held])
            again[held] = reach[held] * chances[:, search.asker.encoding.action(Action.ROLL)]
        shown, loses = np.flatnonzero(again), _hands_that_lose(game, hands)
        events: list[Event] = [Action.KEEP, *(hands.all[hand] for hand in shown)]
        reaches = np.vstack((reach - again, np.outer(again[shown], hands.chances * ~loses)))
        values = -search.most * np.outer(reaches.sum(axis=1), np.ones(len(search.mine.all)))
        super().__init__(search, game, events, np.zeros(len(events), bool), values)
        self._branch(reaches, settled=again.sum() * hands.chances[loses].sum())


class MyTurn(Node):
    """Each of the responder's hands takes its best event. Until an event has been worked on, its
    values are only a guess at its promise, unless it ends the round.
    """

    def _choose_among(self, reach: Array) -> None:
        self._reach, self._mass = reach, reach.sum()
        ended = self._values[self._work == np.inf]
        self.value = ended.max(axis=0, initial=-self._search.most * self._mass)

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
        moves, _, states, ends = search.options(game)
        super().__init__(search, game, moves, ends, search.stakes.if_stopped(states, reach))
        self._choose_among(reach)


class _MyShake(MyTurn):
    def __init__(self, search: Search, game: DaHua, reach: Array) -> None:
        hands = search.mine
        has_lost = game.reshakes(game.awaited[0]) == MOST_STRAIGHTS - 1
        self._straights = np.flatnonzero(hands.may_reshake & (not has_lost))
        events: list[Event] = [Action.KEEP, *(hands.all[hand] for hand in self._straights)]
        values = np.full((len(events), len(hands.all)), -np.inf)
        values[0] = values[np.arange(1, len(events)), self._straights] = 0
        super().__init__(search, game, events, np.zeros(len(events), bool), values)
        self._choose_among(reach)

    def _value_of(self, at: int, plays: Array) -> Array:
        if self.events[at] is Action.KEEP:
            return super()._value_of(at, plays)
        hands = self._search.mine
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
