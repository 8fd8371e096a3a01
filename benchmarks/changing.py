"""How a bot does among bar players who change, over evenings of 50 rounds.

    python -m benchmarks.changing BOT SEATS [--tables 200] [--seed 1] [--tuning]

Each table draws its players from the half of the styles that nothing was tuned on, and plays one
evening in each rotation. The interval is 95%, over tables. Only public names are used, so another
release can be measured by putting its ``src`` on ``PYTHONPATH``.
"""

import argparse
import statistics
from random import Random

from benchmarks import changing_styles, changing_unseen_styles
from shaizhong.bots import arena

ROUNDS = 50


def loss_rates(bot, styles, seats, tables, seed):
    for number in range(tables):
        rng = Random(f"{seed} {seats} {number}")
        first = styles[number % len(styles)]
        rest = [style for style in styles if style is not first]
        others = [first, *rng.sample(rest * (1 + seats // len(styles)), seats - 2)]
        standings = arena([bot, *others], ROUNDS * seats, seed=rng.randrange(10**9), workers=1)
        yield standings[0].loss_rate


def figure(rates, seats):
    mean, margin = statistics.mean(rates), 2 * statistics.stdev(rates) / len(rates) ** 0.5
    if seats == 2:
        return f"wins {100 * (1 - mean):.1f}% ± {100 * margin:.1f}"
    return f"loses {seats * mean:.3f} ± {seats * margin:.3f} of a fair share"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("bot")
    parser.add_argument("seats", type=int)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tuning", action="store_true", help="use the other half of the styles")
    args = parser.parse_args()
    styles = (changing_styles if args.tuning else changing_unseen_styles).STYLES
    rates = list(loss_rates(args.bot, styles, args.seats, args.tables, args.seed))
    print(f"{args.bot} at {args.seats} seats {figure(rates, args.seats)}")


if __name__ == "__main__":
    main()
