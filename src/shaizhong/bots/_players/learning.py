"""Learning each player at a table from its finished rounds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._memory import Memory
from shaizhong.bots._players.observations import Observation, observations_in
from shaizhong.bots._players.policy import PlayerModel
from shaizhong.bots._players.regression import Gaussian, posterior
from shaizhong.notation import Round

#: Of each kind of choice, a player's latest are kept, and each counts this much less than the next.
_MOVES_KEPT: Final = 200
_DISCOUNT: Final = 0.995
#: Friends play somewhat alike, so a prior moves this far toward what the others have shown.
_LIKENESS: Final = 0.4
#: Weights that are unsure predict too sharply. They shrink by 1 / sqrt(1 + this × their doubt).
_CAUTION: Final = 0.15
#: Learning starts afresh every so many rounds, from as many rounds back, so its cost is bounded.
_EPOCH: Final = 100


class Population(NamedTuple):
    """How players differ, as ``python -m scripts.player_prior`` measured it."""

    on_turn: Gaussian
    out_of_turn: Gaussian
    #: How much an error in the weights changes an ordinary move's logits: the Fisher information.
    sensitivity: Array
    styles: Mapping[str, PlayerModel]


@cache
def population() -> Population:
    with files(__package__).joinpath("prior.npz").open("rb") as file, np.load(file) as saved:
        styles = zip(saved["styles"], saved["style_weights"], saved["style_cut_ins"], strict=True)
        return Population(
            Gaussian(saved["mean"], saved["precision"]),
            Gaussian(saved["cut_in_mean"], saved["cut_in_precision"]),
            saved["sensitivity"],
            MappingProxyType(
                {str(n): PlayerModel(tuple(w.tolist()), tuple(c.tolist())) for n, w, c in styles}
            ),
        )


class Evidence(NamedTuple):
    """One player's choices of one kind, and what they say of the weights."""

    seen: tuple[Observation, ...]
    belief: Gaussian

    def plus(self, new: list[Observation], prior: Gaussian) -> "Evidence":
        if not new:
            return self
        seen = (*self.seen, *new)[-_MOVES_KEPT:]
        weights = _DISCOUNT ** np.arange(len(seen))[::-1]
        return Evidence(seen, posterior(prior, seen, weights, self.belief.mean, steps=2))


class Learned(NamedTuple):
    """All that is known of one player."""

    on_turn: Evidence
    out_of_turn: Evidence
    moves_seen: int

    @classmethod
    def of_stranger(cls) -> "Learned":
        usual = population()
        return cls(Evidence((), usual.on_turn), Evidence((), usual.out_of_turn), 0)

    def model(self) -> PlayerModel:
        mean, precision = self.on_turn.belief
        doubt = np.trace(np.linalg.solve(precision, population().sensitivity))
        weights = mean / np.sqrt(1 + _CAUTION * doubt)
        cut_ins = self.out_of_turn.belief.mean
        return PlayerModel(tuple(weights.tolist()), tuple(cut_ins.tolist()), self.moves_seen)


@dataclass(frozen=True)
class _Learning:
    """Gives what is known of each player, by name, after one more round."""

    #: A bot need not learn itself.
    learner: str | None

    def __call__(self, known: Mapping[str, Learned], round_: Round) -> Mapping[str, Learned]:
        seats = [seat for seat, name in enumerate(round_.players) if name != self.learner]
        return _learn(known, round_, list(observations_in(round_, seats)))


def _learn(
    known: Mapping[str, Learned], round_: Round, observations: list[Observation]
) -> Mapping[str, Learned]:
    usual, learned = population(), dict(known)
    for seat in sorted({each.seat for each in observations}):
        name = round_.players[seat]
        before = known.get(name) or Learned.of_stranger()
        on_turn = [each for each in observations if each.seat == seat and each.on_turn]
        out_of_turn = [each for each in observations if each.seat == seat and not each.on_turn]
        friends = [known[other] for other in round_.players if other != name and other in known]
        learned[name] = Learned(
            before.on_turn.plus(on_turn, _toward(usual.on_turn, [f.on_turn for f in friends])),
            before.out_of_turn.plus(out_of_turn, usual.out_of_turn),
            before.moves_seen + len(on_turn),
        )
    return learned


def learned_from(memory: Memory, learner: str | None = None) -> Mapping[str, Learned]:
    """It depends on the rounds alone, however many of them the memory has already been asked of."""
    first = max(len(memory.rounds) // _EPOCH - 1, 0) * _EPOCH
    return memory.fold(_Learning(learner), {}, first=first)


def models_for(memory: Memory, seat: int) -> list[PlayerModel]:
    """What one seat makes of each seat of the round in play."""
    known = learned_from(memory, memory.players[seat])
    return [(known.get(name) or Learned.of_stranger()).model() for name in memory.players]


def read_players(rounds: Iterable[Round]) -> dict[str, PlayerModel]:
    """A model of each player whose dice these rounds show, by name."""
    return {name: each.model() for name, each in learned_from(Memory((), rounds)).items()}


def _toward(prior: Gaussian, friends: list[Evidence]) -> Gaussian:
    if not friends:
        return prior
    # The median, so that one odd player, or a bot, moves nobody's prior far.
    usual = np.median(
        [friend.belief.mean for friend in friends] + [prior.mean] * (len(friends) < 3), axis=0
    )
    return prior._replace(mean=prior.mean + _LIKENESS * (usual - prior.mean))
