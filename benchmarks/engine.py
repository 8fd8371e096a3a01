"""What the engine costs in CPU time: a move beside the last release's, a review, and a puzzle.

    python -m benchmarks.engine [PART ...]

For ``moves``, this code and the release take turns in short runs, so that both meet the same load.
A move's cost includes the bot's learning, and its thinking out of turn.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from benchmarks.changing_styles import STYLES
from benchmarks.release import LATEST, released_python
from shaizhong import DaHuaRules
from shaizhong.bots import get_bot
from shaizhong.bots._internal import WithMemory, is_awaited
from shaizhong.coach import puzzle, review
from shaizhong.notation import Record
from tests.support.remembered_rounds import evening

TURNS = 8
TIMED = (("shark", 2), ("shark", 4), ("master", 4), ("shark", 12))
MIXES = (*DaHuaRules.PRESETS, "dice=6 opening=any", "guangdong reverse=yes open-many=yes")


class Timed:
    def __init__(self, name):
        self.bot, self.seconds, self.moves = get_bot(name), 0.0, 0

    def choose_with_memory(self, view, rng, memory):
        started = time.process_time()
        move = WithMemory(self.bot, memory).choose(view, rng)
        self.seconds += time.process_time() - started
        self.moves += not view.shaking and is_awaited(view)
        return move


def print_cost_of_a_move(name, seats, seed):
    bot, rng = Timed(name), Random(seed)
    others = [style() for style in rng.choices(STYLES, k=seats - 1)]
    list(evening(bot.bot, others, 3, rng))  # Reads the book and the population.
    for _ in range(2):
        list(evening(bot, others, 50, rng))
    print(1000 * bot.seconds / bot.moves)


def moves():
    print(f"| Bot | Seats | ms a move | Under {LATEST} | Ratio, with its 95% margin |")
    pythons = [sys.executable], released_python(LATEST)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    root = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})"
    for name, seats in TIMED:
        now, before = [], []
        for seed in range(TURNS):
            job = (
                f"{root}; import benchmarks.engine as e; e.print_cost_of_a_move{name, seats, seed}"
            )
            for python, costs in zip(pythons, (now, before), strict=True):
                costs.append(float(subprocess.check_output([*python, "-c", job], env=environment)))
        ratios = [new / old for new, old in zip(now, before, strict=True)]
        ratio = f"{statistics.mean(ratios):.2f} ± {2.4 * statistics.stdev(ratios) / TURNS**0.5:.2f}"
        means = (f"{statistics.mean(costs):.1f}" for costs in (now, before))
        print("|", " | ".join([name, str(seats), *means, ratio]), "|", flush=True)


def reviews():
    for seed in range(3):
        rng = Random(seed)
        first, *others = (style() for style in rng.sample(STYLES, 5))
        *_, (memory, _) = evening(first, others, 50, rng)
        started = time.process_time()
        judged = review(Record(memory.rounds))
        assert all(move.advice for move in judged.costliest())
        took = time.process_time() - started
        print(f"50 rounds at five seats, {len(judged.moves)} moves: {took:.1f} s")


def puzzles():
    took = {}
    puzzle(seed=0)  # Loads the solver's kernels.
    for rules in MIXES:
        for seats in (2, 3, 5, 8, 12):
            for seed in range(4):
                started = time.process_time()
                puzzle(rules, seed=seed, players=seats)
                took[rules, seats, seed] = time.process_time() - started
    slowest = max(took, key=took.get)
    median = statistics.median(took.values())
    print(f"{len(took)} puzzles: median {median:.2f} s, slowest {took[slowest]:.2f} s {slowest}")


def main():
    parts = {part.__name__: part for part in (moves, reviews, puzzles)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    asked = parser.parse_args().parts
    if unknown := set(asked) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in asked or parts:
        parts[part]()


if __name__ == "__main__":
    main()
