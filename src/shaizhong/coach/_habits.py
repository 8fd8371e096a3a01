"""The habits that are looked for, and the test that tells one from chance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, lgamma, log
from typing import Final, Literal, NamedTuple, TypeAlias

from shaizhong.coach._spots import Spot, Trait

Habit: TypeAlias = Literal[
    "never-bluffs", "bluffs-often", "bluffs-first", "opens-early", "opens-late", "follows", "jumps"
]


class _Pattern(NamedTuple):
    trait: Trait
    #: The habit is too much of the trait, and not too little.
    excess: bool
    #: How far the odds of the trait must be from those of sound play.
    least_odds_ratio: float = 2
    #: Two moves that master never makes would pass the test, but are not yet a habit.
    fewest_spots: int = 10


HABITS: Final[Mapping[Habit, _Pattern]] = {
    "never-bluffs": _Pattern("bluff", excess=False, least_odds_ratio=4),
    "bluffs-often": _Pattern("bluff", excess=True),
    "bluffs-first": _Pattern("first_bluff", excess=True),
    "opens-early": _Pattern("open", excess=True),
    "opens-late": _Pattern("due_open", excess=False, fewest_spots=4),
    "follows": _Pattern("follow", excess=True),
    "jumps": _Pattern("jump", excess=True),
}

#: A sound player's chance of any tell is at most this. Each habit gets an equal part of it.
_FALSE_ALARMS: Final = 0.05
#: A rate this near to sound play's is sound. It covers the bias from cups that stay down after
#: giving up, which hides weak hands more than strong ones.
_MARGIN: Final = 0.04
#: The margin where sound play is itself a guess, because the cup was never seen.
_UNSEEN_MARGIN: Final = 0.09


@dataclass(frozen=True)
class Evidence:
    """How often a player did something, beside how often a sound player would have."""

    count: int
    #: The moves at which it could have been done.
    spots: int
    #: The count of a sound player in those spots, on average.
    sound: float


def spots_for(habit: Habit, spots: Sequence[Spot]) -> list[Spot]:
    return [spot for spot in spots if HABITS[habit].trait in spot.traits]


def evidence_of(habit: Habit, spots: Sequence[Spot]) -> Evidence:
    seen = [spot.traits[HABITS[habit].trait] for spot in spots_for(habit, spots)]
    return Evidence(sum(did for did, _ in seen), len(seen), sum(sound for _, sound in seen))


def has_habit(habit: Habit, spots: Sequence[Spot]) -> bool:
    """Whether the habit is both marked and beyond chance.

    The test is binomial, at sound play's mean rate. Chances that differ from spot to spot only
    narrow the count's spread, so it errs toward silence.
    """
    if len(spots := spots_for(habit, spots)) < HABITS[habit].fewest_spots:
        return False
    pattern, evidence, total = HABITS[habit], evidence_of(habit, spots), len(spots)
    count, sound = evidence.count, evidence.sound
    if not pattern.excess:
        count, sound = total - count, total - sound
    if count * (total - sound) < pattern.least_odds_ratio * sound * (total - count):
        return False
    margin = sum(_MARGIN if spot.view.dice else _UNSEEN_MARGIN for spot in spots)
    return _at_least(count, total, (sound + margin) / total) < _FALSE_ALARMS / len(HABITS)


def cost_of(habit: Habit, spots: Sequence[Spot]) -> float | None:
    """The cost of the moves that show the habit, less the share that sound play makes too.

    It is None if none of the player's cups was seen.
    """
    trait, excess, *_ = HABITS[habit]
    if not (seen := [spot for spot in spots_for(habit, spots) if spot.view.dice]):
        return None
    shown = (spot for spot in seen if spot.traits[trait][0] == excess)
    return sum(abs(excess - spot.traits[trait][1]) * spot.cost for spot in shown)


def _at_least(count: int, trials: int, chance: float) -> float:
    if chance >= 1:
        return 1.0

    def exactly(hits: int) -> float:
        ways = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
        return exp(ways + hits * log(chance) + (trials - hits) * log(1 - chance))

    return sum(map(exactly, range(count, trials + 1)))
