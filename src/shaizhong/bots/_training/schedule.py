"""Which tables master trains at, and the loop of playing and learning."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._master.habits import CHOICES, HABIT_FEATURES, LEARNED_KINDS
from shaizhong.bots._master.judgement import JUDGEMENT_FEATURES
from shaizhong.bots._master.network import Mind
from shaizhong.bots._master.table import Table, table_for
from shaizhong.bots._master.talk import KINDS
from shaizhong.bots._training.league import MASTER, Batch
from shaizhong.bots._training.learning import Learner, Memory, new_network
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
_COMPANY: Final = {"odds": 66, "reader": 7, "plain": 16, "tricky": 13, "master": 15, "mixed": 20}
_MIXTURE: Final = (0.08, 0.12, 0.35, 0.3, 0.15)
_SEATS_PER_BATCH: Final = 1200
_REUSE: Final = 8


def new_mind(rng: np.random.Generator) -> Mind:
    habits = new_network((HABIT_FEATURES, 32, LEARNED_KINDS * CHOICES), rng)
    return Mind(habits, new_network((JUDGEMENT_FEATURES, 128, 64, 3), rng))


def train(mind: Mind, batches: int, rate: float, rng: np.random.Generator) -> Iterator[int]:
    """Improve a mind in place, yielding the number of rounds in each batch."""
    judging, judge = Memory(600_000), Learner(mind.judgement)
    watching, watcher = Memory(60_000), Learner(mind.habits)
    for done in range(batches):
        table = table_for(DaHuaRules.parse(_draw(_RULES, rng)), int(_draw(_PLAYERS, rng)))
        kinds, alike = _seat(table, rng)
        # A master's experiments would teach other masters to expect them.
        alone = (kinds == MASTER).sum(axis=1) == 1
        batch = Batch(mind, table, kinds, alike, rng)
        batch.play(np.where(alone, 0.3, 0.1))
        now = rate * (1.01 - done / batches)
        for _ in range(_REUSE * judging.add(batch.lessons.judgement) // 512):
            judge.learn_judgement(judging.sample(512, rng), now)
        for _ in range(2 * watching.add(batch.lessons.habits) // 128):
            watcher.learn_habits(watching.sample(128, rng), 2 * now)
        yield len(kinds)


def _draw(weights: dict[str, int] | dict[int, int], rng: np.random.Generator) -> str:
    shares = np.array(list(weights.values()))
    return str(list(weights)[rng.choice(len(shares), p=shares / shares.sum())])


def _seat(table: Table, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each seat's kind, and the rounds whose seats share one style."""
    rounds = _SEATS_PER_BATCH // table.players
    if table.rules.opening == "any":
        rounds //= 2
    shares = np.array(list(_COMPANY.values()))
    company = rng.choice(len(shares), rounds, p=shares / shares.sum())
    of_company = np.array([KINDS.index(name) if name in KINDS else -1 for name in _COMPANY])[
        company
    ]
    anybody = rng.choice(len(KINDS), (rounds, table.players), p=_MIXTURE)
    kinds = np.where(of_company[:, None] < 0, anybody, of_company[:, None])
    odd_one = np.where(of_company == MASTER, anybody[:, 0], MASTER)
    kinds[np.arange(rounds), rng.integers(table.players, size=rounds)] = odd_one
    return kinds, of_company >= 0
