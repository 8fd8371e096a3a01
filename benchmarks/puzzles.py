"""Whether the puzzle rating ranks players, whether difficulty is true, and what a puzzle costs.

    python -m benchmarks.puzzles [--puzzles N] [--seed S]

A career is 100 tries, each at the untried puzzle nearest to the rating so far, and its rating is
the mean over the last 50. Each career draws its own resample of the puzzles, so the range of the
careers covers the luck of the puzzles as well as that of the tries.
"""

import argparse
import time
from collections import Counter
from random import Random
from statistics import fmean, median, quantiles

from benchmarks.people import Person, Reckoner
from shaizhong import Call
from shaizhong.bots import get_bot
from shaizhong.bots._arena import interval
from shaizhong.coach import puzzle
from shaizhong.coach._internal import FIRST_RATING

SEATS = (3, 4, 5, 6)
CAREERS, TRIES, SAMPLES = 200, 100, 8
BANDS = (1000, 1300, 1600)


def pick(bot, posed, rng):
    """Its move, or the nearest of the calls on offer to one that is not."""
    move = bot.choose(posed.view, rng)
    if move in posed.choices or not isinstance(move, Call):
        return move
    calls = [each for each in posed.choices if isinstance(each, Call)]
    rng.shuffle(calls)
    return min(calls, key=lambda c: (c.face != move.face, abs(c.quantity - move.quantity)))


def career(picks, rng):
    """``picks`` pairs each puzzle with a sample of the player's choices in it."""
    left, ratings = rng.choices(picks, k=len(picks)), [FIRST_RATING]
    for _ in range(min(TRIES, len(picks))):
        gaps = [abs(posed.difficulty - ratings[-1]) for posed, _ in left]
        posed, choices = left.pop(gaps.index(min(gaps)))
        ratings.append(posed.rating_after(ratings[-1], rng.choice(choices)))
    return fmean(ratings[len(ratings) // 2 :])


def solved(picks):
    groups = Counter((choices.count(posed.answer), len(choices)) for posed, choices in picks)
    share = fmean(choices.count(posed.answer) / len(choices) for posed, choices in picks)
    low, high = interval(groups)
    return f"{share:.0%} ({low:.0%} to {high:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--puzzles", type=int, default=240)
    parser.add_argument("--seed", type=int, default=50_000)
    options = parser.parse_args()
    rng, puzzles, seconds = Random(options.seed), [], []
    for number in range(options.puzzles):
        began = time.process_time()
        puzzles.append(puzzle(seed=options.seed + number, players=SEATS[number % len(SEATS)]))
        seconds.append(time.process_time() - began)
    print(f"CPU for a puzzle: median {median(seconds):.2f} s, longest {max(seconds):.2f} s")

    for name in ("novice", "card", "master"):
        picks = [(p, [pick(get_bot(name), p, rng) for _ in range(SAMPLES)]) for p in puzzles]
        ratings = [career(picks, rng) for _ in range(CAREERS)]
        low, *_, high = quantiles(ratings, n=40)
        print(
            f"{name}: rating {fmean(ratings):.0f} ({low:.0f} to {high:.0f}), solves {solved(picks)}"
        )

    people = [rng.choice((Person, Reckoner, Reckoner)).drawn(rng) for _ in range(30)]
    for low in BANDS:
        band = [posed for posed in puzzles if low <= posed.difficulty < low + 300]
        picks = [(posed, [pick(person, posed, rng) for person in people]) for posed in band]
        print(f"Difficulty {low} to {low + 299}: {len(band)} puzzles, styles solve {solved(picks)}")


if __name__ == "__main__":
    main()
