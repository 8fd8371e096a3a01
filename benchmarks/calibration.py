"""Whether the coach's estimates come true, for somebody who follows its advice.

    python -m benchmarks.calibration SEATS [--known] [--evenings 100] [--seed 1] [--tuning]

The others are strangers in every round, or with ``--known`` are learned from the evening so far,
and then the first 20 rounds of each evening's 50 are not counted. They play in the styles that
nothing was tuned on: half of the tables in those that change, and half in the fixed ones. Margins
are 95%, over evenings.
"""

import argparse
from collections import defaultdict
from random import Random

import numpy as np

from benchmarks import bots_styles, changing_styles, changing_unseen_styles
from benchmarks.bots_unseen_styles import UNSEEN_STYLES
from shaizhong.bots import get_bot
from shaizhong.bots._estimation import draw, learned_from
from shaizhong.bots._internal import is_awaited
from shaizhong.bots._loading import load_bot
from shaizhong.coach._internal import as_seen, figures_for
from tests.support.remembered_rounds import evening

ROUNDS, WATCHED = 50, 20
UNSEEN = (changing_unseen_styles.STYLES, UNSEEN_STYLES)
TUNING = (
    changing_styles.STYLES,
    ("novice", "bluffer", bots_styles.Parrot, bots_styles.Liar, bots_styles.Sniper),
)


class Advised:
    """Notes the chance that the coach gave each move that it made on its turn."""

    def __init__(self, learns):
        self.learns, self.estimates = learns, []

    def choose_with_memory(self, view, rng, memory):
        if view.shaking or not is_awaited(view):
            return get_bot("master").choose(view, rng)
        models = learned_from(memory, memory.players[view.seat]) if self.learns else {}
        figures = figures_for(view, as_seen(view, memory.players, models))
        move = draw(figures.policy, rng)
        if not self.learns or len(memory.rounds) >= WATCHED:
            self.estimates.append(figures.by_move[move].win)
        return move


def estimates(groups, seats, evenings, seed, *, learns):
    """For each evening, each estimate with whether the round was then not lost."""
    for number in range(evenings):
        rng, bot, pairs = Random(f"{seed} {seats} {number}"), Advised(learns), []
        others = list(map(load_bot, rng.choices(groups[number % 2], k=seats - 1)))
        for _, game in evening(bot, others, ROUNDS, rng):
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
    parser.add_argument("--known", action="store_true")
    parser.add_argument("--evenings", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tuning", action="store_true")
    args = parser.parse_args()
    groups = TUNING if args.tuning else UNSEEN
    report(list(estimates(groups, args.seats, args.evenings, args.seed, learns=args.known)))


if __name__ == "__main__":
    main()
