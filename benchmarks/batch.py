"""Steps a second of ``dahua_v0.batch``, beside OpenSpiel's ``rl_environment``.

    python benchmarks/batch.py

Both play five-dice Liar's Dice at random. A step is one decision in one round, with the
observation and the legal actions for the next. Choosing the actions and starting new rounds are
timed too. They take turns in short slices of CPU time, so a busy machine slows both alike.
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from random import Random

import numpy as np
from open_spiel.python import rl_environment

from shaizhong.envs import dahua_v0

TARGET = 50
OURS, THEIRS = "dahua_v0.batch", "OpenSpiel's rl_environment"


def batch_steps(rules: str, players: int, size: int) -> Iterator[int]:
    batch, rng = dahua_v0.batch(rules, players, size), np.random.default_rng(0)
    now = batch.reset(seed=0)
    while True:
        mask = now.action_mask
        bits = rng.bit_generator.random_raw(mask.size // 4 + 1).view(np.uint16)
        draws = bits[: mask.size].reshape(mask.shape) | 1
        now = batch.step((draws * mask.view(np.uint8)).argmax(axis=1))
        yield size


def aec_steps() -> Iterator[int]:
    env, rng = dahua_v0.env("openspiel"), Random(0)
    env.reset(seed=0)
    while True:
        observation, _, terminated, _, _ = env.last()
        if terminated:
            env.reset()
        else:
            env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
            yield 1


def openspiel_steps() -> Iterator[int]:
    env, rng = rl_environment.Environment("liars_dice", numdice=5), Random(0)
    env.seed(0)
    while True:
        now = env.reset()
        while not now.last():
            legal = now.observations["legal_actions"][now.current_player()]
            now = env.step([rng.choice(legal)])
            yield 1


def rate(steps: Iterator[int], seconds: float) -> float:
    started, taken = time.process_time(), 0
    while (spent := time.process_time() - started) < seconds:
        taken += next(steps)
    return taken / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--slices", type=int, default=20)
    parser.add_argument("--size", type=int, default=2048, help="rounds at once")
    args = parser.parse_args()
    players = {
        THEIRS: openspiel_steps(),
        "dahua_v0.env": aec_steps(),
        OURS: batch_steps("openspiel", 2, args.size),
    }
    for rules, seats in [("guangdong", 2), ("dudo", 4), ("reverse=yes open-many=yes", 6)]:
        players[f"{OURS}, {rules}, {seats} players"] = batch_steps(rules, seats, args.size)
    for steps in players.values():
        next(steps)  # builds its tables
    rates: dict[str, list[float]] = {name: [] for name in players}
    for _ in range(args.slices):
        for name, steps in players.items():
            rates[name].append(rate(steps, 0.2))
    for name, measured in rates.items():
        print(f"{name}: {statistics.fmean(measured):,.0f} steps a second")
    ratio = statistics.fmean(rates[OURS]) / statistics.fmean(rates[THEIRS])
    ratios = [ours / theirs for ours, theirs in zip(rates[OURS], rates[THEIRS], strict=True)]
    low, _, high = statistics.quantiles(ratios, n=4)
    print(f"Ratio: {ratio:.0f} (slices' quartiles {low:.0f} to {high:.0f}; target {TARGET})")
    raise SystemExit(ratio < TARGET)


if __name__ == "__main__":
    main()
