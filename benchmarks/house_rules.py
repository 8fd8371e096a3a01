"""How ``master`` and ``shark`` do in matches, and what reversing and opening several gain them.

    python -m benchmarks.house_rules matches [--count 1000] [--seed 1]
    python -m benchmarks.house_rules moves [--count 2000] [--seed 1]

There are four seats. Intervals are 95%.
"""

import argparse
import statistics
from random import Random

from msgspec.structs import replace

from shaizhong import DaHua
from shaizhong.bots import arena, get_bot
from shaizhong.bots._simulation import play_out
from shaizhong.games import OpenMany, Reversal

SEATS = 4
COMPANY = ("odds", "reader", "novice", "bluffer")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def matches(count, seed):
    """Shark plays a fifth as many, and remembers three matches at a time."""
    row("Bot", "Among", "Matches", "Won")
    count = count or 1000
    for name, played in (("master", count), ("shark", max(count // 5, 1))):
        for other in COMPANY[:3]:
            table = [name, *[other] * (SEATS - 1)]
            standing, *_ = arena(table, played, "dudo", seed=seed, evening=3, workers=1)
            least, most = standing.win_ci95
            row(name, other, played, f"{standing.win_rate:.1%} ({least:.1%} to {most:.1%})")


class WithoutNewMoves:
    def __init__(self, bot):
        self._bot = bot

    def choose(self, view, rng):
        kept = tuple(move for move in view.legal_moves if not isinstance(move, Reversal | OpenMany))
        return self._bot.choose(replace(view, legal_moves=kept), rng)


def lead(bot, rules, name):
    """The others' mean penalty less seat 0's own, in one round among a mixed company."""
    rng = Random(name)
    bots = [bot, *(get_bot(rng.choice(COMPANY)) for _ in range(SEATS - 1))]
    cups = [Random(f"{name} cup {seat}") for seat in range(SEATS)]
    *_, (*_, game) = play_out(
        DaHua.start(SEATS, rules, starter=rng.randrange(SEATS)), bots, rng, cups
    )
    own, *others = (score.lost for score in game.scores)
    return statistics.mean(others) - own


def moves(count, seed):
    """Each deal is played with the move and without it."""
    row("Rules", "Lead without", "Gain with")
    bot, deals = get_bot("master"), [f"{seed} {number}" for number in range(count or 2000)]
    for rules in ("reverse=yes", "open-many=yes"):
        without = [lead(WithoutNewMoves(bot), rules, deal) for deal in deals]
        gains = [lead(bot, rules, deal) - was for deal, was in zip(deals, without, strict=True)]
        margin = 2 * statistics.stdev(gains) / len(gains) ** 0.5
        row(
            rules,
            f"{statistics.mean(without):+.3f}",
            f"{statistics.mean(gains):+.3f} ± {margin:.3f}",
        )


def main():
    jobs = {"matches": matches, "moves": moves}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    jobs[arguments.job](arguments.count, arguments.seed)


if __name__ == "__main__":
    main()
