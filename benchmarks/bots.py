"""How strong and how quick the bots are. Exits with 1 if a target is missed.

    python benchmarks/bots.py [PART ...] [--scale 1] [--seed 0] [--workers K]

A loss is given in fair shares, 1/N of the rounds, with half the width of its 95% interval.
Times are CPU seconds of one process, so that a busy machine changes them little.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

import bots_styles as styles

from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import Bot, arena, get_bot
from shaizhong.bots._base import lowest_raises
from shaizhong.bots._loading import Entrant, name_of
from shaizhong.bots._master import belief_update, precomputed
from shaizhong.bots._master.bot import FullTableBot
from shaizhong.bots._master.estimate import estimate
from shaizhong.bots._simulation import play_out
from shaizhong.dice import roll

HELD_OUT: tuple[Entrant, ...] = (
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
    missed: list[str] = field(default_factory=list)

    def share(
        self, bot: Entrant, among: Entrant, seats: int, rounds: int, rules: str = ""
    ) -> tuple[float, str]:
        """What one bot loses in fair shares when the other seats hold another, and its text."""
        deals = max(round(self.scale * rounds / seats), 1)
        bots = [bot, *[among] * (seats - 1)]
        standing = arena(bots, deals * seats, rules, seed=self.seed, workers=self.workers)[0]
        share, (low, high) = seats * standing.loss_rate, standing.ci95
        return share, f"{share:.2f} ± {seats * (high - low) / 2:.2f}"

    def check(self, name: str, met: bool) -> str:
        if not met:
            self.missed.append(name)
        return "" if met else " MISSED"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def baselines(bench: Bench) -> None:
    head("One bot", "Among", "Rounds", "3 seats", "4 seats", "6 seats", "Target")
    for bot, among, rounds, least, most in (
        ("master", "odds", 6000, 0, 0.45),
        ("master", "reader", 1200, 0, 0.85),
        ("odds", "master", 600, 1, 0),
        ("reader", "master", 600, 1, 0),
        ("reader", "odds", 1200, 0, 0),
        ("bluffer", "odds", 1200, 0, 0),
        ("novice", "odds", 1200, 0, 0),
    ):
        cells = []
        for seats in (3, 4, 6):
            share, text = bench.share(bot, among, seats, rounds)
            met = least <= share <= (most or seats)
            cells.append(text + bench.check(f"{bot} among {among} at {seats}", met))
        target = f"at most {most}" if most else f"at least {least}" if least else ""
        row(bot, among, rounds, *cells, target)


def unseen(bench: Bench) -> None:
    """Styles that master has never met: how it does among them, and they among masters."""
    head("Style", "reader among three", "master among three", "It among two masters")
    for style in HELD_OUT:
        matches = (
            ("reader", style, 4, 1000),
            ("master", style, 4, 1000),
            (style, "master", 3, 600),
        )
        row(name_of(style), *(bench.share(*match)[1] for match in matches))


def methods(bench: Bench) -> None:
    """What each half of the method adds, at four seats."""
    company: tuple[Entrant, ...] = ("odds", "reader", "bluffer")
    head("Method", *(f"Among {name_of(among)}" for among in company))
    for bot in ("odds", "reader", styles.Believer, "master"):
        row(name_of(bot), *(bench.share(bot, among, 4, 1000)[1] for among in company))


def tables(bench: Bench) -> None:
    """The full-table method at other sizes and under other rules."""
    head("Rules", "Seats", "Among odds", "Among novice")
    others = [(rules, 4) for rules in ("club", "taiwan", "guangdong", "shenzhen", "joker")]
    for rules, seats in [("dahua", 2), ("dahua", 8), ("dahua", 12), *others]:
        shares = (bench.share(FullTableBot, a, seats, 480, rules)[1] for a in ("odds", "novice"))
        row(rules, seats, *shares)


def duels(bench: Bench) -> None:
    """Two seats, where master plays the book if there is one."""
    rivals: tuple[Entrant, ...] = ("novice", "bluffer", "odds", "reader", FullTableBot)
    head("Against", *map(name_of, rivals))
    row("master", *(bench.share("master", rival, 2, 2000)[1] for rival in rivals))


def honesty(bench: Bench) -> None:
    """Whether the chances of not losing come true, and how much a first call gives away."""
    rng, bins = Random(bench.seed), [[] for _ in range(5)]
    master, rivals = FullTableBot(), [get_bot(s) if isinstance(s, str) else s() for s in HELD_OUT]
    for _ in range(round(1500 * bench.scale)):
        seats = rng.choice([2, 3, 4, 6])
        game, promised = DaHua.start(seats, starter=rng.randrange(seats)), []
        bots: list[Bot] = [master, *rng.choices(rivals, k=seats - 1)]
        for seat, move, _, after in play_out(game, bots, rng):
            if seat == 0 and not game.view(0).shaking:
                promised += [o.win for o in estimate(game.view(0)).options if o.move == move]
            game = after
        for win in promised:
            bins[min(int(win * 5), 4)].append((win, not game.scores[0].lost))
    head("Chance of not losing, as estimated", "As it turned out", "Moves")
    for pairs in filter(None, bins):
        row(*(f"{statistics.mean(column):.0%}" for column in zip(*pairs, strict=True)), len(pairs))

    head("First calls at four seats", "Holding none", "One", "Two", "Three or more")
    for name in ("odds", "novice", "bluffer", "master"):
        bot, held = get_bot(name), []
        for _ in range(round(1000 * bench.scale)):
            view = DaHua.deal([roll(5, rng) for _ in range(4)]).view(0)
            held.append(min(view.rules.count(view.dice, bot.choose(view, rng)), 3))
        row(name, *(f"{held.count(count) / len(held):.0%}" for count in range(4)))


def speed(bench: Bench) -> None:
    head("Job", "CPU seconds", "Target")
    for among in ("odds", "reader"):
        started = time.process_time()
        arena(["master", among, among, among], 2000, seed=bench.seed, workers=1)
        took = time.process_time() - started
        met = bench.check(f"arena among {among}", took < 60)
        row(f"2,000 rounds, master and three {among}", f"{took:.1f}{met}", "under 60")
    for cold in (False, True):
        times = list(move_times(Random(bench.seed), cold=cold))
        met = bench.check("slowest move", max(times) < 0.2)
        name = f"A move by master at 12 seats{', caches emptied' * cold}: median, slowest"
        row(name, f"{statistics.median(times):.3f}, {max(times):.3f}{met}", "under 0.2")


def move_times(rng: Random, *, cold: bool) -> Iterator[float]:
    """All through the longest rounds that there are: each call is the lowest raise."""
    master = get_bot("master")
    for text in (*DaHuaRules.PRESETS, "dice=6 opening=any", "dice=1,2,3,4,5,6,1,2,3,4,5,6"):
        rules = DaHuaRules.parse(text)
        game = DaHua.deal([roll(dice, rng) for dice in rules.dice_per_seat(12)], rules)
        while raises := lowest_raises(view := game.view(game.turn)):
            if len(game.history) % 64 == 63 if cold else len(game.history) < 100:
                if cold:
                    belief_update._after_calls.cache_clear()
                    precomputed.precomputed_for.cache_clear()
                    precomputed.hands_for.cache_clear()
                started = time.process_time()
                master.choose(view, rng)
                yield time.process_time() - started
            game = game.apply(game.turn, raises[0])


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (baselines, unseen, methods, tables, duels, honesty, speed)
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
    raise SystemExit(f"Missed: {'; '.join(bench.missed)}" if bench.missed else 0)


if __name__ == "__main__":
    main()
