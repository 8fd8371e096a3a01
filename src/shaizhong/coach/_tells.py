"""Each player's habits, over any number of evenings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from shaizhong import _messages
from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._habits import HABITS, Evidence, Habit, cost_of, evidence_of, has_habit
from shaizhong.coach._review import ProgressTracker
from shaizhong.coach._spots import Spot, spots_in
from shaizhong.games import Action, DaHuaRules
from shaizhong.games._internal import lifts_cups
from shaizhong.notation import Record, Replay, Round, replay
from shaizhong.notation._internal import name_key

#: With fewer moves than this, to have found no habit says nothing.
_ENOUGH_MOVES: Final = 30


@dataclass(frozen=True)
class Tell:
    """A habit, and what shows it."""

    habit: Habit
    evidence: Evidence
    #: The same for each evening, in order.
    evenings: tuple[Evidence, ...]
    #: In a player's own report: the estimated rounds lost by it in every 100 played.
    cost: float | None = None

    def message(self, language: str = "en") -> str:
        """The habit and its evidence, in ``en``, ``zh-Hans`` or ``zh-Hant``."""
        shown = self.evidence
        fields = {"count": shown.count, "spots": shown.spots, "sound": round(shown.sound)}
        return _messages.text(f"tell.{self.habit}", language, **fields)

    def __str__(self) -> str:
        return self.message()


@dataclass(frozen=True)
class Habits:
    """What the records show of one player."""

    rounds: int
    #: The most marked first, or in a player's own report the costliest.
    tells: tuple[Tell, ...]
    #: There are too few moves for the lack of a tell to mean anything.
    too_few_moves: bool
    #: The same of bluffing alone, which shows only in cups that were seen.
    too_few_dice: bool


class PlayedRound(NamedTuple):
    """One player's part in a round."""

    #: The evening's place among all of them, from 0.
    evening: int
    spots: Sequence[Spot]


def tells(*records: str | bytes | Record, player: str | None = None) -> dict[str, Habits]:
    """Each player's habits in the finished rounds of Da Hua. A record is an evening.

    With ``player``, it is that player's own report, which also has each habit's cost.
    """
    return tells_in(list(map(replay, records)), player, lambda steps, _: steps)


def tells_in(
    replays: Sequence[Replay], player: str | None, track: ProgressTracker
) -> dict[str, Habits]:
    every_round = [round_ for replayed in replays for round_ in replayed.record.rounds]
    da_hua = [round_ for round_ in every_round if isinstance(round_.rules, DaHuaRules)]
    if every_round and not da_hua:
        raise CannotCoach("no_choices_to_review")
    names: dict[str, str] = {}
    for name in (name for round_ in da_hua for name in round_.players):
        names.setdefault(name_key(name), name)
    if player is not None:
        if name_key(player) not in names:
            raise CannotCoach("not_in_record", player=player, players=list(names.values()))
        names = {name_key(player): names[name_key(player)]}

    evenings = [_rounds_that_count(replayed) for replayed in replays]
    guessed = [set(_unseen_when_opened(rounds)) for rounds in evenings]
    work = [(evening, round_) for evening, rounds in enumerate(evenings) for round_ in rounds]
    played: dict[str, list[PlayedRound]] = {key: [] for key in names}
    for place in track(range(len(work)), "judging"):
        evening, round_ = work[place]
        for seat, key in enumerate(map(name_key, round_.players)):
            if key in names:
                spots = spots_in(round_, seat, guess_unseen=key in guessed[evening])
                played[key].append(PlayedRound(evening, spots))
    own = player is not None
    return {name: habits_of(played[key], len(evenings), own=own) for key, name in names.items()}


def habits_of(played: Sequence[PlayedRound], evenings: int, *, own: bool) -> Habits:
    spots = [spot for round_ in played for spot in round_.spots]
    by_evening: list[list[Spot]] = [[] for _ in range(evenings)]
    for round_ in played:
        by_evening[round_.evening] += round_.spots
    seen_rounds = sum(all(spot.view.dice for spot in round_.spots) for round_ in played)

    def tell(habit: Habit) -> Tell:
        cost = cost_of(habit, spots) if own else None
        trend = tuple(evidence_of(habit, evening) for evening in by_evening)
        per_hundred = None if cost is None else 100 * cost / max(seen_rounds, 1)
        return Tell(habit, evidence_of(habit, spots), trend, per_hundred)

    found = [habit for habit in HABITS if has_habit(habit, spots)]
    if "bluffs-often" in found and "bluffs-first" in found:
        found.remove("bluffs-first")
    return Habits(
        len(played),
        tuple(sorted(map(tell, found), key=_weight, reverse=True)),
        too_few_moves=len(spots) < _ENOUGH_MOVES,
        too_few_dice=sum(bool(spot.view.dice) for spot in spots) < _ENOUGH_MOVES,
    )


def _weight(tell: Tell) -> tuple[float, float]:
    return tell.cost or 0, abs(tell.evidence.count - tell.evidence.sound) / tell.evidence.spots


def _rounds_that_count(replayed: Replay) -> list[Round]:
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
