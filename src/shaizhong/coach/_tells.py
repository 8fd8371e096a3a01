"""Each player's habits, over any number of evenings, and the test that tells one from chance."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import exp, lgamma, log
from random import Random
from typing import Final, Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace

from shaizhong import _messages
from shaizhong.bots._estimation import MasterBot, hands_for, suit_of
from shaizhong.coach._figures import figures_for
from shaizhong.coach._opponents import strangers
from shaizhong.coach._review import (
    ProgressTracker,
    is_doubt,
    moves_with_views,
    players_in,
    untracked,
)
from shaizhong.dice import Dice
from shaizhong.games import Action, Call, DaHuaRules, DaHuaView, Move
from shaizhong.games._internal import as_call, lifts_cups, lowest_legal
from shaizhong.notation import Record, Round, replay
from shaizhong.notation._internal import Replay, name_key
from shaizhong.odds._internal import is_bluff

#: What a move may or may not be. A habit is too much or too little of one.
Trait: TypeAlias = Literal["bluff", "first_bluff", "open", "due_open", "follow", "jump"]
_Policy: TypeAlias = Mapping[Move | None, float]
#: One player's spots, by evening and by round.
_Played: TypeAlias = "list[list[Sequence[Spot]]]"

#: An open or a jump is due where sound play makes it this often.
_DUE: Final = 0.5
#: Where a cup was not seen, sound play is averaged over this many likely hands.
_STAND_INS: Final = 8
#: Each die that a hand gives toward its owner's earlier calls makes it e^this times as likely.
_TRUST: Final = 0.2
_MASTER: Final = MasterBot()


Habit: TypeAlias = Literal[
    "never-bluffs", "bluffs-often", "bluffs-first", "opens-early", "opens-late", "follows", "jumps"
]


class _Pattern(NamedTuple):
    trait: Trait
    #: The habit is too much of the trait, and not too little.
    excess: bool
    #: How far the odds of the trait must be from those of sound play.
    least_odds_ratio: float = 2
    #: Two moves that sound play never makes are beyond chance, but are not yet a habit.
    fewest_spots: int = 10


_HABITS: Final[Mapping[Habit, _Pattern]] = {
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
#: With fewer moves than this, to have found no habit says nothing.
_ENOUGH_MOVES: Final = 30


@dataclass(frozen=True)
class Spot:
    """A call, or the challenge that ended the calls."""

    view: DaHuaView
    move: Move
    #: For each trait that could show here: whether it did, and its chance in sound play.
    traits: Mapping[Trait, tuple[bool, float]]

    @cached_property
    def cost(self) -> float:
        """The estimated chance of winning that the move gave up. It needs the player's dice."""
        return figures_for(self.view, strangers(self.view), also=[self.move]).cost(self.move)


@dataclass(frozen=True)
class Evidence:
    """How often a player did something, beside how often a sound player would have."""

    count: int
    #: The moves at which it could have been done.
    spots: int
    #: The count of a sound player in those spots, on average.
    sound: float


@dataclass(frozen=True)
class Tell:
    """A habit, and what shows it."""

    habit: Habit
    evidence: Evidence
    #: The same for each evening, in order.
    evenings: tuple[Evidence, ...]
    #: In a player's own report: the estimated rounds lost by it in every 100 played.
    cost: float | None = None
    #: In a player's own report: the earlier evenings show it, and the later ones do not.
    mended: bool = False

    def message(self, language: str = "en") -> str:
        """The habit and its evidence, in ``en``, ``zh-Hans`` or ``zh-Hant``."""
        if self.mended:
            return _messages.text("tells.mended", language, habit=f"habit.{self.habit}")
        shown = self.evidence
        fields = {"count": shown.count, "spots": shown.spots, "sound": round(shown.sound)}
        return _messages.text(f"tell.{self.habit}", language, **fields)

    def __str__(self) -> str:
        return self.message()


@dataclass(frozen=True)
class Habits:
    """What the records show of one player."""

    rounds: int
    #: The most marked first, or in a player's own report the costliest, and then the mended.
    tells: tuple[Tell, ...]
    #: There are too few moves for the lack of a tell to mean anything.
    too_few_moves: bool
    #: The same of bluffing alone, which shows only in cups that were seen.
    too_few_dice: bool


def tells(
    *records: str | bytes | Record, player: str | None = None, progress: ProgressTracker = untracked
) -> dict[str, Habits]:
    """Each player's habits in the finished rounds of Da Hua. A record is an evening.

    With ``player``, it is that player's own report, which also has each habit's cost. ``progress``
    is as for ``review``.
    """
    replays = list(map(replay, records))
    names = players_in((r for replayed in replays for r in replayed.record.rounds), player)
    reader = None if player is None else names[0]
    return habits_in(list(map(rounds_that_count, replays)), names, reader, progress)


def habits_in(
    evenings: Sequence[Sequence[Round]],
    players: Collection[str],
    reader: str | None = None,
    track: ProgressTracker = untracked,
    find_spots: Callable[[Round, int, bool], Sequence[Spot]] | None = None,
) -> dict[str, Habits]:
    """From each evening's finished rounds. The ``reader`` is the one who gets their own report.

    ``find_spots`` may stand in for ``spots_in``, to keep its results.
    """
    guessed = [set(_unseen_when_opened(rounds)) for rounds in evenings]
    work = [(evening, round_) for evening, rounds in enumerate(evenings) for round_ in rounds]
    played: dict[str, _Played] = {name_key(name): [[] for _ in evenings] for name in players}
    for place in track(range(len(work)), "judging"):
        evening, round_ = work[place]
        for seat, key in enumerate(map(name_key, round_.players)):
            if key in played:
                spots = (find_spots or spots_in)(round_, seat, key in guessed[evening])
                played[key][evening].append(spots)
    return {name: _habits_of(played[name_key(name)], own=name == reader) for name in players}


def _habits_of(played: _Played, *, own: bool) -> Habits:
    rounds = list(chain(*played))
    spots = list(chain(*rounds))
    found = {habit: tell for habit in _HABITS if (tell := _tell_of(habit, played, own=own))}
    if "bluffs-often" in found:
        found.pop("bluffs-first", None)
    return Habits(
        len(rounds),
        tuple(sorted(found.values(), key=_weight, reverse=True)),
        too_few_moves=len(spots) < _ENOUGH_MOVES,
        too_few_dice=sum(bool(spot.view.dice) for spot in spots) < _ENOUGH_MOVES,
    )


def _tell_of(habit: Habit, played: _Played, *, own: bool) -> Tell | None:
    """None if the player does not have the habit, nor in their own report has mended it."""
    pattern = _HABITS[habit]
    evenings = [[s for s in chain(*rounds) if pattern.trait in s.traits] for rounds in played]
    spots = list(chain(*evenings))
    mended = own and _is_mended(pattern, evenings)
    if not (mended or _has_habit(pattern, spots)):
        return None
    cost = None
    if own and any(spot.view.dice for spot in spots):
        seen_rounds = sum(all(spot.view.dice for spot in round_) for round_ in chain(*played))
        cost = 100 * _cost_of(pattern, spots) / max(seen_rounds, 1)
    trend = tuple(_evidence_of(pattern, evening) for evening in evenings)
    return Tell(habit, _evidence_of(pattern, spots), trend, cost, mended)


def _weight(tell: Tell) -> tuple[bool, float, float]:
    excess = abs(tell.evidence.count - tell.evidence.sound) / tell.evidence.spots
    return not tell.mended, tell.cost or 0, excess


def rounds_that_count(replayed: Replay) -> list[Round]:
    return [
        round_
        for round_, game in zip(replayed.record.rounds, replayed.games, strict=True)
        if isinstance(round_.rules, DaHuaRules) and game.over and not round_.void
    ]


def _unseen_when_opened(rounds: Iterable[Round]) -> Iterator[str]:
    """The players whose cups went unrecorded even when they lifted, as at a real table.

    Only their unseen cups are guessed at. A cup that is unseen just because its round was given up
    is no fair sample of the cups, so the guess would be wrong.
    """
    for round_ in rounds:
        if any(lifts_cups(entry.move) for entry in round_.entries):
            cups = {entry.seat: entry.dice for entry in round_.entries if entry.move is Action.ROLL}
            unseen = (n for seat, n in enumerate(round_.players) if not cups.get(seat))
            yield from map(name_key, unseen)


def _evidence_of(pattern: _Pattern, spots: Sequence[Spot]) -> Evidence:
    seen = [spot.traits[pattern.trait] for spot in spots]
    return Evidence(sum(did for did, _ in seen), len(seen), sum(sound for _, sound in seen))


def _has_habit(pattern: _Pattern, spots: Sequence[Spot]) -> bool:
    """Whether the habit is both marked and beyond chance.

    The test is binomial, at sound play's mean rate. Chances that differ from spot to spot only
    narrow the count's spread, so it errs toward silence.
    """
    if (total := len(spots)) < pattern.fewest_spots:
        return False
    count, sound = _counts(pattern, spots)
    is_marked = count * (total - sound) >= pattern.least_odds_ratio * sound * (total - count)
    margin = sum(_MARGIN if spot.view.dice else _UNSEEN_MARGIN for spot in spots)
    by_chance = _at_least(count, total, (sound + margin) / total)
    return is_marked and by_chance < _FALSE_ALARMS / len(_HABITS)


def _counts(pattern: _Pattern, spots: Sequence[Spot]) -> tuple[int, float]:
    """How many of its spots show the habit, and how many would in sound play."""
    seen = _evidence_of(pattern, spots)
    if pattern.excess:
        return seen.count, seen.sound
    return seen.spots - seen.count, seen.spots - seen.sound


def _is_mended(pattern: _Pattern, evenings: Sequence[Sequence[Spot]]) -> bool:
    """Whether the evenings up to one of them show the habit, and those after it had enough
    chances to, yet are at most a third as far from sound play.
    """

    def excess(spots: Sequence[Spot]) -> float:
        count, sound = _counts(pattern, spots)
        return (count - sound) / len(spots)

    for split in range(1, len(evenings)):
        before, after = list(chain(*evenings[:split])), list(chain(*evenings[split:]))
        is_enough = len(after) >= pattern.fewest_spots and not _has_habit(pattern, after)
        if is_enough and _has_habit(pattern, before) and 3 * excess(after) <= excess(before):
            return True
    return False


def _cost_of(pattern: _Pattern, spots: Sequence[Spot]) -> float:
    """The cost of the seen moves that show the habit, less the share that sound play makes too."""
    trait, excess, *_ = pattern
    shown = (spot for spot in spots if spot.view.dice and spot.traits[trait][0] == excess)
    return sum(abs(excess - spot.traits[trait][1]) * spot.cost for spot in shown)


def _at_least(count: int, trials: int, chance: float) -> float:
    if chance >= 1:
        return 1.0

    def exactly(hits: int) -> float:
        ways = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1)
        return exp(ways + hits * log(chance) + (trials - hits) * log(1 - chance))

    return sum(map(exactly, range(count, trials + 1)))


def spots_in(round_: Round, seat: int, guess_unseen: bool = False) -> tuple[Spot, ...]:
    """The seat's own choices. Those made with an unseen cup count only with ``guess_unseen``."""
    spots = []
    for view, move in _choices(round_, seat):
        if view.dice:
            spots.append(Spot(view, move, _traits(view, move, _MASTER.policy(view))))
        elif guess_unseen and view.calling.turn == seat:
            spots.append(Spot(view, move, _traits(view, move, _average_policy(view))))
    return tuple(spots)


def _choices(round_: Round, seat: int) -> Iterator[tuple[DaHuaView, Move]]:
    """The seat's calls, and its move that ended the calls, where it had a choice."""
    for entry, view in moves_with_views(round_):
        if entry.spoken:
            return
        is_on_turn = entry.seat == view.calling.turn
        had_no_choice = entry.auto or (is_on_turn and not view.calling.legal_calls)
        cuts_in_exact = entry.move is Action.EXACT and not is_on_turn
        if entry.seat == seat and not (had_no_choice or cuts_in_exact):
            yield view, entry.move
        if not isinstance(entry.move, Call):
            return


def _average_policy(view: DaHuaView) -> _Policy:
    average: dict[Move | None, float] = {}
    for hand, times in Counter(_stand_ins(view)).items():
        for move, chance in _MASTER.policy(replace(view, dice=hand)).items():
            average[move] = average.get(move, 0) + chance * times / _STAND_INS
    return average


def _stand_ins(view: DaHuaView) -> list[Dice]:
    """A systematic sample of what the seat may hold, from weak to strong for the last call."""
    assert view.seat is not None
    hands, last = hands_for(view.rules), view.calling.last
    own = [suit_of(m) for by, m in view.history if by == view.seat and isinstance(m, Call)]
    size = view.rules.dice_per_seat(view.players)[view.seat]
    weights = hands.shaken[size] * np.exp(_TRUST * hands.counts[sorted(set(own))].sum(axis=0))
    if view.rules.straight == "reshake":
        weights *= [not view.rules.is_straight(hand) for hand in hands.all]
    # Seeded by the position, so that a record always gives the same report.
    rng = Random(str(view.history))
    order = rng.sample(range(len(weights)), len(weights))
    if last is not None:
        order.sort(key=hands.counts[suit_of(last)].__getitem__)
    cumulative = np.cumsum(weights[order])
    marks = (np.arange(_STAND_INS) + rng.random()) / _STAND_INS * cumulative[-1]
    return [hands.all[order[place]] for place in np.searchsorted(cumulative, marks)]


def _traits(view: DaHuaView, move: Move, policy: _Policy) -> dict[Trait, tuple[bool, float]]:
    traits: dict[Trait, tuple[bool, float]] = {}
    if view.calling.last is not None:
        doubts = sum(chance for each, chance in policy.items() if is_doubt(each))
        traits["open"] = is_doubt(move), min(doubts, 1)
        # Few turns call for an open, so opening late hardly shows among them all.
        if doubts >= _DUE:
            traits["due_open"] = traits["open"]
    calls = {call: chance for call, chance in policy.items() if isinstance(call, Call) and chance}
    # A call is compared with sound calls alone, or opening late would pass for every other habit.
    if isinstance(move, Call) and calls:
        for trait, has_it in _call_traits(view).items():
            sound = sum(chance for call, chance in calls.items() if has_it(call))
            traits[trait] = has_it(move), sound / sum(calls.values())
        # Sound play often jumps, and where it does a jump shows nothing.
        if traits["jump"][1] > _DUE:
            del traits["jump"]
    return traits


def _call_traits(view: DaHuaView) -> dict[Trait, Callable[[Call], bool]]:
    last, hand, lowest = view.calling.last, view.dice, lowest_legal(view.calling)
    tests: dict[Trait, Callable[[Call], bool]] = {"jump": lambda call: as_call(call) not in lowest}
    if last is not None:
        if view.rules.palifico_round:
            return tests  # the face is forced, so it shows nothing
        tests["follow"] = lambda call: call.face == last.face
    if hand:
        tests["bluff"] = lambda call: is_bluff(view.rules, hand, call)
        if all(seat != view.seat for seat, _ in view.history):
            tests["first_bluff"] = tests["bluff"]
    return tests
