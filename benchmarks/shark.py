"""How ``shark`` does over evenings of 50 rounds, each begun with no memory.

    python -m benchmarks.shark [PART ...] [--rounds 2000] [--seed 1] [--workers K]

Intervals are 95%. Times are CPU seconds of one process, beside ``master``'s in the same run.
"""

import argparse
import statistics
import time
from random import Random

from benchmarks.bots_unseen_styles import UNSEEN_STYLES
from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import Memory, arena, get_bot
from shaizhong.bots._loading import name_of
from shaizhong.bots._memory import WithMemory
from shaizhong.bots._simulation import play_out
from shaizhong.notation import Entry, Round
from shaizhong.notation._internal import as_seen


def losses(args, among, seats):
    """The share of rounds that shark loses, and half the width of its interval."""
    bots = ["shark", *[among] * (seats - 1)]
    standing = arena(bots, args.rounds, seed=args.seed, workers=args.workers)[0]
    return standing.loss_rate, (standing.ci95[1] - standing.ci95[0]) / 2


def report(args, styles, seats, text):
    found = []
    for style in styles:
        found.append(losses(args, style, seats))
        print(f"| {name_of(style)} | {text(*found[-1])} |", flush=True)
    return found


def mean_of(found):
    # The styles meet the same deals, so their errors are not taken to cancel.
    return [statistics.mean(column) for column in zip(*found, strict=True)]


def won(lost, margin):
    return f"{100 * (1 - lost):.1f}% ± {100 * margin:.1f}"


def shares(lost, margin):
    return f"{4 * lost:.2f} ± {4 * margin:.2f}"


def built_in(args):
    print("| Two players, against | Rounds won |\n|---|---|")
    report(args, ("novice", "odds", "master"), 2, won)


def duels(args):
    print("| Two players, against | Rounds won |\n|---|---|")
    print(f"| Mean | {won(*mean_of(report(args, UNSEEN_STYLES, 2, won)))} |")


def tables(args):
    print("| Four seats, among | Fair shares lost |\n|---|---|")
    print(f"| Mean | {shares(*mean_of(report(args, UNSEEN_STYLES, 4, shares)))} |")


def evening(bot, others, rules, rounds, rng):
    """Plays it with ``bot`` in seat 0, yielding that seat's memory and each round's steps."""
    names = tuple(f"P{seat + 1}" for seat in range(len(others) + 1))
    memory = Memory(names)
    for number in range(rounds):
        game = DaHua.start(len(names), rules, starter=number % len(names))
        steps = list(play_out(game, [WithMemory(bot, memory), *others], rng))
        yield memory, steps
        entries = tuple(Entry(seat, move, dice) for seat, move, dice, _ in steps)
        memory = memory.after(as_seen(Round(rules, names, entries, number % len(names)), 0))


class Timed:
    def __init__(self, name):
        self.bot, self.times = get_bot(name), []

    def choose_with_memory(self, view, rng, memory):
        started = time.process_time()
        move = WithMemory(self.bot, memory).choose(view, rng)
        self.times.append(time.process_time() - started)
        return move


def speed(args):
    print("| Seats | Rounds | Bot | In all | Slowest move |\n|---|---|---|---|---|")
    for seats, evenings in ((2, 20), (4, 2), (12, 1)):
        for name in ("master", "shark"):
            bot, rng, others = Timed(name), Random(args.seed), [get_bot("novice")] * (seats - 1)
            list(evening(bot.bot, others, DaHuaRules(), 1, rng))  # Reads the book and the prior.
            for _ in range(evenings):
                list(evening(bot, others, DaHuaRules(), 50, rng))
            figures = f"{sum(bot.times):.1f} | {max(bot.times):.3f}"
            print(f"| {seats} | {50 * evenings} | {name} | {figures} |", flush=True)


PARTS = {part.__name__: part for part in (built_in, duels, tables, speed)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in args.parts or PARTS:
        PARTS[part](args)
        print()


if __name__ == "__main__":
    main()
