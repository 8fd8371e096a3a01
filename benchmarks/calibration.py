"""Whether the coach's estimates come true, once it has watched a table for 30 rounds.

    python -m benchmarks.calibration SEATS [--evenings 60] [--seed 1] [--tuning]

``master`` plays the first 30 rounds of each evening, and a player who follows the advice the next
30. The others play in one of the unseen styles, or with ``--tuning`` in styles that may be tuned
on. Margins are 95%, over evenings.
"""

import argparse
from collections import defaultdict
from random import Random

import numpy as np

from benchmarks import bots_styles
from benchmarks.bots_unseen_styles import UNSEEN_STYLES
from benchmarks.people import Person
from shaizhong.bots import get_bot
from shaizhong.bots._challenges import draw
from shaizhong.bots._loading import load_bot, name_of
from shaizhong.bots._players.learning import learned_from
from shaizhong.coach._internal import advice_against, as_seen
from tests.support.remembered_rounds import evening

WATCHED, ADVISED = 30, 30
TUNING_STYLES = (
    *("novice", "bluffer", bots_styles.Parrot, bots_styles.Liar, bots_styles.Sniper),
    *[Person] * 4,
)


class Advised:
    """Notes the chance that the coach gave each move that it made on its turn."""

    def __init__(self):
        self.estimates = []

    def choose_with_memory(self, view, rng, memory):
        if view.shaking or len(memory.rounds) < WATCHED:
            return get_bot("master").choose(view, rng)
        if view.seat != view.calling.turn:
            return None
        models = {name: learned.model() for name, learned in learned_from(memory).items()}
        advice = advice_against(view, as_seen(view, memory.players, models), None)
        move = draw({choice.move: choice.probability for choice in advice.moves}, rng)
        self.estimates.append(advice.choice(move).win)
        return move


def estimates(styles, seats, evenings, seed):
    """For each evening, each estimate with whether the round was then not lost."""
    for place, style in enumerate(styles):
        for number in range(evenings):
            rng, bot, pairs = Random(f"{seed} {place} {name_of(style)} {number}"), Advised(), []
            others = [
                Person.drawn(rng) if style is Person else load_bot(style) for _ in range(seats - 1)
            ]
            for _, game in evening(bot, others, WATCHED + ADVISED, rng):
                pairs += [(win, game.result.loser != 0) for win in bot.estimates]
                bot.estimates.clear()
            yield pairs


def report(evenings):
    bands = defaultdict(lambda: np.zeros((len(evenings), 3)))
    for number, pairs in enumerate(evenings):
        for win, held in pairs:
            bands[min(int(10 * win), 9)][number] += win, held, 1
    print("| Estimated | Turned out | Moves |")
    for _, sums in sorted(bands.items()):
        estimated, held, moves = sums.sum(axis=0)
        errors = sums[:, 1] - sums[:, 0] - (held - estimated) / moves * sums[:, 2]
        margin = 2 * np.sqrt((errors**2).sum()) / moves
        print(
            f"| {estimated / moves:.1%} | {held / moves:.1%} ± {100 * margin:.1f} | {moves:,.0f} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seats", type=int)
    parser.add_argument("--evenings", type=int, default=60, help="of each style")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tuning", action="store_true")
    args = parser.parse_args()
    styles = TUNING_STYLES if args.tuning else UNSEEN_STYLES
    report(list(estimates(styles, args.seats, args.evenings, args.seed)))


if __name__ == "__main__":
    main()
