"""How near to perfect play the coach is with two players, in the positions that bar styles reach.

    python -m benchmarks.two_players [PRESET ...] [--positions 400] [--seed 1] [--tuning]

Pairs of styles play evenings of 50 rounds, and positions are drawn evenly from all their turns.
Each gets the stored figures, or else the book's, or else a fresh solve's. The interval is 95%.
Times are CPU time on one thread, once the solver is compiled and the book is open.
"""

import argparse
import time
from random import Random
from statistics import mean, median
from typing import NamedTuple

from benchmarks import bots_styles, bots_unseen_styles, changing_styles, changing_unseen_styles
from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import arena
from shaizhong.solver import _analysis
from shaizhong.solver._internal import from_hints

PRESETS = ("dahua", "taiwan", "club", "guangdong")
UNSEEN = (*bots_unseen_styles.UNSEEN_STYLES, *changing_unseen_styles.STYLES)
FIXED = ("Parrot", "Liar", "Squeezer", "Zealot", "Cynic", "Sniper")
TUNING = (*(getattr(bots_styles, name) for name in FIXED), *changing_styles.STYLES)
#: Enough that few of the positions drawn share an evening.
EVENINGS = 100
WITHIN = 0.02


class Answer(NamedTuple):
    error: float
    seconds: float
    is_fresh: bool


class Watched:
    """Plays as a style does, and passes on each view in which it is on turn."""

    def __init__(self, style, note):
        self._bot, self._note = style(), note

    def choose(self, view, rng):
        return self._bot.choose(view, rng)

    def choose_with_memory(self, view, rng, memory):
        if not view.shaking and view.seat == view.calling.turn:
            self._note(view)
        if hasattr(self._bot, "choose_with_memory"):
            return self._bot.choose_with_memory(view, rng, memory)
        return self.choose(view, rng)


def drawn_views(preset, styles, count, seed):
    rng, views = Random(f"{seed} {preset}"), []
    # In a match for dice, the arena counts matches of about seven rounds.
    length = 7 if DaHuaRules.parse(preset).lose == "die" else 50
    for _ in range(EVENINGS):
        pair = [Watched(rng.choice(styles), views.append) for _ in range(2)]
        arena(pair, length, preset, seed=rng.randrange(10**9), workers=1)
    return rng.sample(views, count)


def answered(view):
    _analysis._fresh_figures.cache_clear()
    started = time.process_time()
    known = from_hints(view) or _analysis.from_book(view)
    analysis = known or _analysis.solve_position(view)
    return Answer(analysis.from_here, time.process_time() - started, known is None)


def share_within(answers):
    """With Wilson's interval."""
    count, share = len(answers), mean(answer.error <= WITHIN for answer in answers)
    pull = 1.96**2 / count
    middle, margin = share + pull / 2, (pull * share * (1 - share) + pull**2 / 4) ** 0.5
    low, high = ((middle + side * margin) / (1 + pull) for side in (-1, 1))
    return f"{share:.1%} ({low:.1%} to {high:.1%})"


def summary(answers):
    seconds = [answer.seconds for answer in answers]
    return (
        f"{len(answers):4} positions, {share_within(answers)} within {WITHIN}, "
        f"worst {max(answer.error for answer in answers):.3f}; "
        f"median {median(seconds):.3f} s, mean {mean(seconds):.2f} s, longest {max(seconds):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("presets", nargs="*", default=PRESETS, metavar="PRESET")
    parser.add_argument("--positions", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tuning", action="store_true", help="use the styles that were tuned on")
    args = parser.parse_args()
    for preset in args.presets:
        start = DaHua.deal(["13356", "22446"], preset)
        _analysis.from_book(start.view(0))
        _analysis.solve_position(start.view(0), effort=0.01)
        views = drawn_views(preset, TUNING if args.tuning else UNSEEN, args.positions, args.seed)
        answers = list(map(answered, views))
        print(f"{preset:10} all  {summary(answers)}")
        if fresh := [answer for answer in answers if answer.is_fresh]:
            print(f"{'':10} fresh{summary(fresh)}", flush=True)


if __name__ == "__main__":
    main()
