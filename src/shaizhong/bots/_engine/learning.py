"""Learning each player at a table from its finished rounds.

A round shows some of the choices that its players made, each as the features of its options.

The prior is a population: a mixture of Gaussians over a player's weights, one for each kind. The
moves seen are summed up as one Gaussian (Laplace's approximation), which updates each kind.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from importlib.resources import files
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._engine.features import (
    BEST_RAISE,
    CUTS_IN_BELOW,
    Features,
    Tables,
    features_for,
)
from shaizhong.bots._engine.policy import PlayerModel
from shaizhong.bots._engine.positions import Positions, one_blas_thread
from shaizhong.bots._hands import Array, hands_for
from shaizhong.bots._memory import Memory
from shaizhong.games import EXACT, Action, Call, Calling, DaHuaRules
from shaizhong.games._internal import SHAKES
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


class Observations(NamedTuple):
    """Some choices by one player, with a row for each option that was passed over."""

    #: [row, feature], less the features of the option that was taken.
    features: Array
    #: [row]: whether it is the first of its choice.
    is_first: Array
    #: The turns that they were made in.
    moves: int


class _Turn(NamedTuple):
    """A seat's chance to open, some calls into the round."""

    row: int
    seat: int
    opened: bool


def observations_in(round_: Round, seats: Container[int]) -> dict[int, Observations]:
    """By seat, those that these seats made for themselves, with dice that the round shows."""
    rules, entries = round_.rules, round_.entries
    if not isinstance(rules, DaHuaRules) or round_.void or any(e.spoken for e in entries):
        return {}
    cups = {e.seat: e.dice for e in entries if e.move is Action.ROLL and e.seat in seats}
    hands = {seat: hands_for(rules).index(cup) for seat, cup in cups.items() if cup}
    if not hands:
        return {}

    at, on_turn, out_of_turn = _turns(round_, rules, hands.keys())
    held = np.array([hands.get(seat, 0) for seat in range(at.ruleset.players)])
    features = features_for(at.ruleset)
    free = [turn for turn in on_turn if turn.row and at.may_raise[turn.row].any()]
    found = [
        *_opening(features, features.opens, at, held, free),
        *_opening(features, features.cuts_in, at, held, out_of_turn),
        *_raising(features, at, held, [turn for turn in on_turn if not turn.opened]),
    ]
    if not found:
        return {}
    rows, is_first, by = map(np.concatenate, zip(*found, strict=True))
    return {
        seat: Observations(rows[own], is_first[own], sum(turn.seat == seat for turn in on_turn))
        for seat in hands
        if (own := by == seat).any()
    }


def _turns(
    round_: Round, rules: DaHuaRules, seats: Set[int]
) -> tuple[Positions, list[_Turn], list[_Turn]]:
    """The positions along a round, and the turns that these seats had on turn and out of turn."""
    # Somebody for whom the table had to move may not have been watching.
    watching = sorted(seats - {entry.seat for entry in round_.entries if entry.auto})
    calling = Calling.start(len(round_.players), rules, starter=round_.starter)
    calls, on_turn, out_of_turn = [], [], []
    for row, entry in enumerate(each for each in round_.entries if each.move not in SHAKES):
        seat, move, turn = entry.seat, entry.move, calling.turn
        if move is EXACT:
            break  # The model has no such move, and it is not a doubt of the call.
        if row and rules.open == "anyone":
            # If somebody cut in, the others may just have been slower.
            for other in watching:
                if other not in (turn, calling.caller) and seat in (turn, other):
                    out_of_turn.append(_Turn(row, other, other == seat))
        if seat == turn and seat in seats and not entry.auto:
            on_turn.append(_Turn(row, seat, not isinstance(move, Call)))
        if not isinstance(move, Call):
            break
        calls.append((seat, move))
        calling = calling.after_call(seat, move, calling.reversals)
    return Positions.along(calls, calling), on_turn, out_of_turn


def _opening(
    features: Features, choice: Tables, along: Positions, hands: Array, turns: Sequence[_Turn]
) -> Iterator[tuple[Array, Array, Array]]:
    if turns:
        rows, seats, opened = np.array(turns).T
        at = along.take(rows)
        indexes = features.open_indexes(at, seats)
        held = at.ruleset.hands.counts[at.suit, hands[seats]]
        options = np.arange(2)[:, None] * choice.read(indexes, held)[:, None]
        is_legal = np.ones((len(rows), 2), bool)
        if choice is features.cuts_in:
            is_legal &= features.alone[indexes[0], held][:, None] < CUTS_IN_BELOW
        else:
            options[:, 1, BEST_RAISE] = features.best_raises(at, seats)[at.rows, hands[seats]]
        yield _passed_over(features, choice, options, is_legal, opened, seats)


def _raising(
    features: Features, along: Positions, hands: Array, turns: Sequence[_Turn]
) -> Iterator[tuple[Array, Array, Array]]:
    if turns:
        rows, seats, _ = np.array(turns).T
        at, suits, ruleset = along.take(rows), along.suit[rows + 1], along.ruleset
        counts = ruleset.hands.counts.T[hands[seats]]
        options = features.suits.read(features.suit_indexes(at, seats), counts)
        yield _passed_over(features, features.suits, options, at.may_raise, suits, seats)
        indexes = features.jump_indexes(along, seats, rows, suits)
        options = features.jumps.read(indexes, counts[at.rows, suits, None])
        is_legal = along.by_level(rows, suits) <= ruleset.most
        levels = along.level_made(rows)
        yield _passed_over(features, features.jumps, options, is_legal, levels, seats)


def _passed_over(
    features: Features, choice: Tables, options: Array, is_legal: Array, made: Array, seats: Array
) -> tuple[Array, Array, Array]:
    """The rows of ``Observations`` and their seats, from [choice, option, feature]."""
    is_legal[np.arange(len(made)), made] = False
    choices, others = is_legal.nonzero()
    rows = np.zeros((len(choices), features.cuts_in.columns.stop), np.float32)
    rows[:, choice.columns] = options[choices, others] - options[choices, made[choices]]
    return rows, is_legal.cumsum(axis=1)[is_legal] == 1, seats[choices]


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
