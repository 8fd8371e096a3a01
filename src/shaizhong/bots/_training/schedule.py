"""Which tables master trains at, and the loop of playing and learning."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._master.evaluation import EVALUATOR_FEATURES
from shaizhong.bots._master.networks import Networks
from shaizhong.bots._master.opponent_model import CHOICES, LEARNED_KINDS, OPPONENT_FEATURES
from shaizhong.bots._master.precomputed import Precomputed, precomputed_for
from shaizhong.bots._master.public_belief import KINDS
from shaizhong.bots._training.learning import ReplayBuffer, Trainer, new_network
from shaizhong.bots._training.self_play import MASTER, SelfPlayBatch
from shaizhong.games import DaHuaRules

_PLAYERS: Final = {2: 12, 3: 33, 4: 24, 5: 8, 6: 15, 7: 2, 8: 2, 10: 2, 12: 2}
_RULES: Final = {
    "dahua": 44,
    "dahua open=next": 4,
    "club": 7,
    "taiwan": 8,
    "guangdong": 9,
    "shenzhen": 8,
    "joker": 3,
    "plain": 2,
    "openspiel": 1,
    "dahua opening=any": 2,
    "dahua to-zhai=half fei=double": 3,
    "dahua to-zhai=same fei=never five-bonus=yes": 2,
    "dahua to-zhai=one-fewer ones=low straight=zero": 2,
    "dahua dice=3 opening=any": 2,
    "dahua dice=6 opening=cantonese": 1,
    "joker dice=1": 1,
    "dahua dice=2 sides=4": 1,
}
#: One master among seats of one kind; one seat of any kind among masters; or any mixture.
_LINEUPS: Final = {"odds": 66, "reader": 7, "plain": 16, "tricky": 13, "master": 15, "mixed": 20}
_MIXTURE: Final = (0.08, 0.12, 0.35, 0.3, 0.15)
_SEATS_PER_BATCH: Final = 1200
_REPLAY_RATIO: Final = 8


def new_networks(rng: np.random.Generator) -> Networks:
    opponent_model = new_network((OPPONENT_FEATURES, 32, LEARNED_KINDS * CHOICES), rng)
    return Networks(opponent_model, new_network((EVALUATOR_FEATURES, 128, 64, 3), rng))


def train(networks: Networks, batches: int, rate: float, rng: np.random.Generator) -> Iterator[int]:
    """Train the networks in place, yielding the number of rounds in each batch."""
    evaluator_buffer, evaluator_trainer = ReplayBuffer(600_000), Trainer(networks.evaluator)
    opponent_buffer, opponent_trainer = ReplayBuffer(60_000), Trainer(networks.opponent_model)
    for done in range(batches):
        precomputed = precomputed_for(
            DaHuaRules.parse(_draw(_RULES, rng)), int(_draw(_PLAYERS, rng))
        )
        kinds, alike = _seat(precomputed, rng)
        # A master's exploratory moves would teach other masters to expect them.
        alone = (kinds == MASTER).sum(axis=1) == 1
        batch = SelfPlayBatch(networks, precomputed, kinds, alike, rng)
        batch.play(np.where(alone, 0.3, 0.1))
        now = rate * (1.01 - done / batches)
        for _ in range(_REPLAY_RATIO * evaluator_buffer.add(batch.samples.evaluator) // 512):
            evaluator_trainer.step_evaluator(evaluator_buffer.sample(512, rng), now)
        for _ in range(2 * opponent_buffer.add(batch.samples.opponent_model) // 128):
            opponent_trainer.step_opponent_model(opponent_buffer.sample(128, rng), 2 * now)
        yield len(kinds)


def _draw(weights: dict[str, int] | dict[int, int], rng: np.random.Generator) -> str:
    shares = np.array(list(weights.values()))
    return str(list(weights)[rng.choice(len(shares), p=shares / shares.sum())])


def _seat(precomputed: Precomputed, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each seat's kind, and the rounds whose seats share one style."""
    rounds = _SEATS_PER_BATCH // precomputed.players
    if precomputed.rules.opening == "any":
        rounds //= 2
    shares = np.array(list(_LINEUPS.values()))
    lineup = rng.choice(len(shares), rounds, p=shares / shares.sum())
    lineup_kinds = np.array([KINDS.index(name) if name in KINDS else -1 for name in _LINEUPS])[
        lineup
    ]
    anybody = rng.choice(len(KINDS), (rounds, precomputed.players), p=_MIXTURE)
    kinds = np.where(lineup_kinds[:, None] < 0, anybody, lineup_kinds[:, None])
    odd_one = np.where(lineup_kinds == MASTER, anybody[:, 0], MASTER)
    kinds[np.arange(rounds), rng.integers(precomputed.players, size=rounds)] = odd_one
    return kinds, lineup_kinds >= 0
