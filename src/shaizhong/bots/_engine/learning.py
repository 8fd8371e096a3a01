"""Learning each player at a table from its finished rounds.

The prior is a population: a mixture of Gaussians over a player's weights, one for each kind. The
moves seen are summed up as one Gaussian (Laplace's approximation), which updates each kind.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._engine.observations import Observations, observations_in
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._engine.positions import one_blas_thread
from shaizhong.bots._hands import Array
from shaizhong.bots._memory import Memory
from shaizhong.notation import Round

#: People change, so a round counts this much less than the player's next, and old ones are dropped.
_DISCOUNT: Final = 0.99
_ROUNDS_KEPT: Final = 100
#: Each of a player's first rounds is learned at once. Later ones change less, so at a table, where
#: each has few moves, they wait for others.
_EARLY_ROUNDS: Final = 5
#: Friends play somewhat alike, so the prior moves this far toward what the others have shown.
_LIKENESS: Final = 0.4
#: Weights that are unsure predict too sharply. They shrink by 1 / sqrt(1 + this × their doubt).
_CAUTION: Final = 0.4
#: Learning starts afresh every so many rounds, from as many rounds back, so its cost is bounded.
_EPOCH: Final = 100
_MOST_HALVINGS: Final = 6


class Population(NamedTuple):
    """How players differ, as ``python -m scripts.population`` measured it."""

    #: [kind, feature], [kind], and the precision of the weights within any one kind.
    means: Array
    shares: Array
    precision: Array
    #: How much errors in the weights change an ordinary choice's logits: the Fisher information.
    sensitivity: Array
    #: [choice, feature]: 1 for the features of each of the four choices.
    choices: Array

    def model(self, means: Array, shares: Array, covariance: Array, moves: int) -> PlayerModel:
        """Of a player who is of these kinds, each with this doubt about its weights."""
        mean = shares @ means
        between = (means - mean).T @ ((means - mean) * shares[:, None])
        doubts = (np.stack([covariance, covariance + between]) * self.sensitivity).sum(axis=2)
        each, usual = (1 + _CAUTION * doubts @ self.choices.T) ** -0.5 @ self.choices
        weights, usual = (each * means).astype(np.float32), (usual * mean).astype(np.float32)
        return PlayerModel(weights, shares.astype(np.float32), usual, moves)


class Learned(NamedTuple):
    """All that is known of one player."""

    model: PlayerModel
    #: The likeliest weights, before any caution.
    mean: Array
    #: By round.
    seen: tuple[Observations, ...] = ()
    #: How many of the latest the model has yet to take in.
    waiting: int = 0


class Likelihood:
    """The chance of some rounds' choices, as it depends on the weights."""

    def __init__(self, seen: Sequence[Observations], discount: float = 1) -> None:
        self._features = np.concatenate([each.features for each in seen])
        is_first = np.concatenate([each.is_first for each in seen])
        self._starts, self._choice = is_first.nonzero()[0], is_first.cumsum() - 1
        by_round = discount ** np.arange(len(seen), dtype=np.float32)[::-1]
        self._counts = by_round.repeat([len(each.is_first) for each in seen])[self._starts]

    def _odds(self, weights: Array) -> tuple[Array, Array]:
        """Of each option against the one taken, and each choice's total with that one's 1."""
        odds = np.exp((self._features @ weights.astype(np.float32)).clip(-30, 30))
        return odds, 1 + np.add.reduceat(odds, self._starts)

    def surprise(self, weights: Array) -> float:
        """Minus its log."""
        return float(self._counts @ np.log(self._odds(weights)[1]))

    def slopes(self, weights: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian of the surprise."""
        odds, totals = self._odds(weights)
        chances = odds / totals[self._choice]
        expected = np.add.reduceat(self._features * chances[:, None], self._starts)
        scaled = self._features * np.sqrt(chances * self._counts[self._choice])[:, None]
        hessian = scaled.T @ scaled - (expected.T * self._counts) @ expected
        return self._counts @ expected, hessian


def newton_step(
    prior: Population, likelihood: Likelihood, start: Array
) -> tuple[Array, Array, Array]:
    """Nearer to the posterior than ``start``: each kind's mean and share, and their covariance."""
    gradient, hessian = likelihood.slopes(start)
    covariance = np.linalg.inv(prior.precision + hessian)
    offsets = prior.means - start
    pulls = offsets @ prior.precision
    steps = (pulls - gradient) @ covariance
    fits = ((pulls - gradient) * steps - pulls * offsets).sum(axis=1) / 2
    shares = prior.shares * np.exp(fits - fits.max())
    shares /= shares.sum()

    def loss(step: Array) -> float:
        offset = step - shares @ offsets
        return likelihood.surprise(start + step) + float(offset @ prior.precision @ offset) / 2

    whole = step = shares @ steps
    before = loss(0 * step)
    for _ in range(_MOST_HALVINGS):
        if loss(step) <= before:
            break
        step = step / 2
    return start + steps - whole + step, shares, covariance


with files(__package__).joinpath("population.npz").open("rb") as _file, np.load(_file) as _saved:
    _PRIOR: Final = Population(*(_saved[name] for name in Population._fields))
    _named = zip(_saved["styles"].tolist(), _saved["style_weights"], strict=True)

#: The kinds of player that have names.
STYLES: Final = {name: PlayerModel.of_one_kind(weights) for name, weights in _named}
with one_blas_thread():
    STRANGER: Final = _PRIOR.model(_PRIOR.means, _PRIOR.shares, np.linalg.inv(_PRIOR.precision), 0)
_UNKNOWN: Final = Learned(STRANGER, _PRIOR.shares @ _PRIOR.means)


@dataclass(frozen=True)
class _Learning:
    """Gives what is known of each player, by name, after one more round."""

    #: Nobody need learn themselves.
    learner: str | None

    @one_blas_thread()
    def __call__(self, known: Mapping[str, Learned], round_: Round) -> Mapping[str, Learned]:
        seats = [seat for seat, name in enumerate(round_.players) if name != self.learner]
        learned = dict(known)
        for seat, new in observations_in(round_, seats).items():
            name = round_.players[seat]
            friends = [known[other] for other in round_.players if other != name and other in known]
            learned[name] = _after(known.get(name, _UNKNOWN), new, friends, len(round_.players))
        return learned


def _after(before: Learned, new: Observations, friends: Sequence[Learned], seats: int) -> Learned:
    prior, seen, waiting = _PRIOR, (*before.seen, new)[-_ROUNDS_KEPT:], before.waiting + 1
    if waiting < min(len(seen) / _EARLY_ROUNDS, 2 * seats - 3):
        return before._replace(seen=seen, waiting=waiting)
    if friends:
        # The median, so that one odd player, or a bot, moves nobody's prior far.
        means = [friend.mean for friend in friends] + [_UNKNOWN.mean] * (len(friends) < 3)
        shift = _LIKENESS * (np.median(means, axis=0) - _UNKNOWN.mean)
        prior = prior._replace(means=prior.means + shift)
    kinds, shares, covariance = newton_step(prior, Likelihood(seen, _DISCOUNT), before.mean)
    moves = before.model.moves_seen + sum(each.moves for each in seen[-waiting:])
    return Learned(prior.model(kinds, shares, covariance, moves), shares @ kinds, seen)


def learned_from(memory: Memory, learner: str | None = None) -> dict[str, PlayerModel]:
    """By name. It depends on the rounds alone, however often the memory has been asked before."""
    first = max(len(memory.rounds) // _EPOCH - 1, 0) * _EPOCH
    known: Mapping[str, Learned] = memory.fold(_Learning(learner), {}, first=first)
    return {name: each.model for name, each in known.items()}


def read_players(rounds: Iterable[Round]) -> dict[str, PlayerModel]:
    """A model of each player whose dice these rounds show, by name."""
    return learned_from(Memory((), rounds))
