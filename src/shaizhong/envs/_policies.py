"""Judging a policy that was trained in the environment."""

import statistics
from collections.abc import Callable
from math import sqrt
from random import Random
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from shaizhong.bots import Bot
from shaizhong.bots._estimation import draw
from shaizhong.bots._internal import play_out
from shaizhong.envs._encoding import Array, Observation, encoding_for, rewards_of
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games import DaHua, DaHuaRules, DaHuaView, Move, View
from shaizhong.solver import Book, Guarantee, find_book

#: From an observation to a weight for each action.
Policy: TypeAlias = Callable[[Observation], ArrayLike]


class PolicyBot:
    """A bot that draws its moves from a policy, to sit in the arena or at any table."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def choose(self, view: View, rng: Random) -> Move | None:
        if not isinstance(view, DaHuaView):
            raise BadRules("view_of_another_game")
        if view.dice is None:
            return next(iter(view.legal_moves), None)  # the environment makes the first shake
        return draw(_chances(self._policy, view), rng) if view.legal_moves else None


class Match(Struct, frozen=True):
    """How a policy did against a book."""

    rounds: int
    #: The policy's mean reward a round.
    value: float
    #: The 95% interval of ``value``.
    ci95: tuple[float, float]


def play_book(
    policy: Policy, rules: DaHuaRules | str = "", *, rounds: int = 10_000, seed: int = 0
) -> Match:
    """Play a two-player policy against the book for these rules.

    Each deal is played twice, with the seats changed, so an odd ``rounds`` is rounded up.
    """
    rules = DaHuaRules.parse(rules)
    if (book := find_book(rules)) is None:
        raise BadRules("no_book_to_play", rules=str(rules))
    if rounds < 4:
        raise BadRules("too_few_rounds", least=4)
    seated: list[Bot] = [PolicyBot(policy), _BookBot(book)]
    rng = Random(seed)
    pairs = []
    for deal in range((rounds + 1) // 2):
        total = 0.0
        for seat, bots in enumerate((seated, seated[::-1])):
            cups = [Random(f"{seed} {deal} {cup}") for cup in range(2)]
            *_, (_, _, _, game) = play_out(DaHua.start(2, rules), bots, rng, cups)
            assert game.result is not None
            total += rewards_of(game.result, 2)[seat]
        pairs.append(total / 2)
    mean, margin = statistics.fmean(pairs), 1.96 * statistics.stdev(pairs) / sqrt(len(pairs))
    return Match(2 * len(pairs), mean, (mean - margin, mean + margin))


def exploitability(policy: Policy, rules: DaHuaRules | str) -> Guarantee:
    """The exact result of a perfect opponent against a two-player policy, in a small game."""
    from shaizhong import solver

    def by_view(view: DaHuaView) -> dict[Move, float]:
        return {move: chance for move, chance in _chances(policy, view).items() if move}

    return solver.exploitability(by_view, DaHuaRules.parse(rules))


class _BookBot:
    def __init__(self, book: Book) -> None:
        self._book = book

    def choose(self, view: View, rng: Random) -> Move | None:
        assert isinstance(view, DaHuaView)
        return draw(self._book.policy(view), rng)


def _chances(policy: Policy, view: DaHuaView) -> dict[Move | None, float]:
    encoding = encoding_for(view.rules, view.players)
    observation = encoding.observe(view)
    is_legal = observation["action_mask"] == 1
    chances = as_chances(weights_from(policy, observation), is_legal)
    return {encoding.moves[at]: float(chances[at]) for at in np.flatnonzero(chances).tolist()}


def weights_from(policy: Policy, observation: Observation) -> Array:
    """The policy's answer to one observation, or to a batch of them."""
    wanted = observation["action_mask"].shape
    weights = np.array(policy(observation), dtype=np.float64)
    if weights.shape == wanted:
        return weights
    if len(wanted) > 1:
        raise IllegalMove("policy_batch_shape", shape=str(weights.shape), wanted=str(wanted))
    raise IllegalMove("policy_shape", shape=str(weights.shape), actions=wanted[0])


def as_chances(weights: Array, is_legal: Array) -> Array:
    """The weights of the legal actions, scaled to add up to 1."""
    weights = np.where(is_legal, weights, 0)
    totals = weights.sum(axis=-1, keepdims=True)
    if not (np.isfinite(totals).all() and totals.min() > 0 and weights.min() >= 0):
        raise IllegalMove("policy_weights")
    chances: Array = weights / totals
    return chances
