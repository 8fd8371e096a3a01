"""How ``shark`` does over evenings of 50 rounds, each begun with no memory.

    python -m benchmarks.shark [PART ...] [--evenings 40] [--seed 1]

Intervals are 95%, over evenings.
"""

import argparse
import statistics
from random import Random

from benchmarks.bots_unseen_styles import UNSEEN_STYLES
from shaizhong.bots import get_bot
from shaizhong.bots._loading import load_bot, name_of
from tests.support.remembered_rounds import evening

ROUNDS = 50


def losses(args, style, seats):
    """The share of each evening's rounds that shark lost."""
    shares = []
    for number in range(args.evenings):
        rng = Random(f"{args.seed} {name_of(style)} {seats} {number}")
        others = [load_bot(style) for _ in range(seats - 1)]
        games = evening(get_bot("shark"), others, ROUNDS, rng)
        shares.append(statistics.mean(game.result.loser == 0 for _, game in games))
    return shares


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def margin(values):
    return 2 * statistics.stdev(values) / len(values) ** 0.5


def figure(lost, seats):
    if seats == 2:
        return f"{100 * (1 - statistics.mean(lost)):.1f}% ± {100 * margin(lost):.1f}"
    return f"{seats * statistics.mean(lost):.2f} ± {seats * margin(lost):.2f}"


def report(args, styles, seats):
    found = []
    row(f"{seats} seats", "Rounds won" if seats == 2 else "Fair shares lost")
    for style in styles:
        found.append(losses(args, style, seats))
        row(name_of(style), figure(found[-1], seats))
    if len(found) > 1:
        row("Mean", figure([statistics.mean(each) for each in zip(*found, strict=True)], seats))


def built_in(args):
    report(args, ("novice", "odds", "master"), 2)


def masters(args):
    report(args, ("master",), 4)


def duels(args):
    report(args, UNSEEN_STYLES, 2)


def tables(args):
    report(args, UNSEEN_STYLES, 4)


PARTS = {part.__name__: part for part in (built_in, duels, tables, masters)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--evenings", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in args.parts or PARTS:
        PARTS[part](args)
        print()


if __name__ == "__main__":
    main()
