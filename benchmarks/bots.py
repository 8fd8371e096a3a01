"""How ``master`` and ``card`` do among players with fixed styles.

    python -m benchmarks.bots [PART ...] [--scale 1] [--seed 0] [--workers K]

A loss is given in fair shares, 1/N of the rounds, with half the width of its 95% interval.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from benchmarks import bots_styles as styles
from benchmarks.bots_unseen_styles import UNSEEN_STYLES
from shaizhong import DaHua
from shaizhong.bots import arena, get_bot
from shaizhong.bots._loading import Entrant, name_of
from shaizhong.dice import roll

STYLES: tuple[Entrant, ...] = (
    "novice",
    "bluffer",
    styles.Parrot,
    styles.Liar,
    styles.Squeezer,
    styles.Zealot,
    styles.Cynic,
    styles.Sniper,
)


@dataclass
class Bench:
    scale: float
    seed: int
    workers: int | None

    def share(self, bot: Entrant, among: Entrant, seats: int, rounds: int, rules: str = "") -> str:
        """What one bot loses in fair shares when the other seats hold another."""
        deals = max(round(self.scale * rounds / seats), 1)
        bots = [bot, *[among] * (seats - 1)]
        standing = arena(bots, deals * seats, rules, seed=self.seed, workers=self.workers)[0]
        low, high = standing.ci95
        return f"{seats * standing.loss_rate:.2f} ± {seats * (high - low) / 2:.2f}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def baselines(bench: Bench) -> None:
    head("One bot", "Among", "Rounds", "3 seats", "4 seats", "6 seats")
    for bot, among, rounds in (
        ("master", "odds", 2400),
        ("master", "reader", 1200),
        ("odds", "master", 600),
        ("reader", "odds", 1200),
    ):
        row(bot, among, rounds, *(bench.share(bot, among, seats, rounds) for seats in (3, 4, 6)))


def fixed(bench: Bench) -> None:
    head("Style", "master among three")
    for style in STYLES:
        row(name_of(style), bench.share("master", style, 4, 2000))


def tables(bench: Bench) -> None:
    """At other sizes and under other rules."""
    head("Rules", "Seats", "Among odds", "Among novice")
    others = [(rules, 4) for rules in ("club", "taiwan", "guangdong", "shenzhen", "joker")]
    for rules, seats in [("dahua", 8), ("dahua", 12), *others]:
        row(
            rules, seats, *(bench.share("master", a, seats, 480, rules) for a in ("odds", "novice"))
        )


def duels(bench: Bench) -> None:
    """Two seats, where master plays the book."""
    rivals = ("novice", "bluffer", "odds", "reader")
    head("Against", *rivals)
    row("master", *(bench.share("master", rival, 2, 2000) for rival in rivals))


def bluffs(bench: Bench) -> None:
    """How much a first call gives away."""
    rng = Random(bench.seed)
    head("First calls at four seats", "Holding none", "One", "Two", "Three or more")
    for name in ("odds", "novice", "bluffer", "master"):
        bot, held = get_bot(name), []
        for _ in range(round(1000 * bench.scale)):
            view = DaHua.deal([roll(5, rng) for _ in range(4)]).view(0)
            held.append(min(view.rules.count(view.dice, bot.choose(view, rng)), 3))
        row(name, *(f"{held.count(count) / len(held):.0%}" for count in range(4)))


def card(bench: Bench) -> None:
    """Among each fixed style that nothing was tuned on, and among the engine."""
    head("card among", "3 seats", "4 seats", "6 seats")
    for among, rounds in (*((style, 1200) for style in UNSEEN_STYLES), ("master", 360)):
        row(name_of(among), *(bench.share("card", among, seats, rounds) for seats in (3, 4, 6)))


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (baselines, fixed, tables, duels, bluffs, card)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rounds played")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    bench = Bench(args.scale, args.seed, args.workers)
    for part in args.parts or PARTS:
        PARTS[part](bench)


if __name__ == "__main__":
    main()
