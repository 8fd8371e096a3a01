"""Judging each move of a record on what its player could know, and the lessons to draw."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Final, Literal, TypeAlias

from shaizhong import _messages
from shaizhong.bots._estimation import Figures, Source
from shaizhong.coach._advice import Advice, advice_from
from shaizhong.coach._figures import SLIP, exact_for, figures_for, wants_exact
from shaizhong.coach._opponents import Opponents, strangers
from shaizhong.coach._reasons import CannotCoach, bluffs, is_called_by_others
from shaizhong.games import Action, Call, DaHua, DaHuaRules, DaHuaView, Move, OpenMany, Reversal
from shaizhong.games._internal import game_type_of, lowest_legal
from shaizhong.notation import Entry, Record, Round, replay
from shaizhong.notation._internal import apply_entry, name_key, with_dice_kept
from shaizhong.solver import Book

Grade: TypeAlias = Literal["good", "slip", "mistake", "blunder"]
SkipReason: TypeAlias = Literal["void", "auto", "spoken", "unseen"]
#: A kind of mistake.
Fault: TypeAlias = Literal[
    "opens-early",
    "opens-late",
    "side-bets",
    "jumps",
    "creeps",
    "zhai",
    "follows",
    "bluffs",
    "ignores-calls",
    "wrong-face",
]
#: Goes through the steps of a named stage, and may show how far it has got.
ProgressTracker: TypeAlias = Callable[[Sequence[int], str], Iterable[int]]

_LEAST_COSTS: Final[dict[Grade, float]] = {"blunder": 0.2, "mistake": 0.08, "slip": SLIP}
_MOST_LESSONS: Final = 3


@dataclass(frozen=True)
class _MoveMade:
    #: The round's number, and the move's number in it. Both count from 1.
    round: int
    number: int
    player: str
    move: Move


@dataclass(frozen=True)
class Decision(_MoveMade):
    """A move that can be judged."""

    #: What the player knew before the move.
    view: DaHuaView = field(repr=False, compare=False)
    #: The round's players, by seat.
    names: tuple[str, ...] = field(repr=False, compare=False)


@dataclass(frozen=True)
class JudgedMove(Decision):
    """A move that was made, and what it cost beside the best one."""

    #: Half the value given up: at a stake of 1, the chance of winning lost.
    cost: float
    #: The move to make instead, unless this one is ``good``. None lets the call stand.
    best: Move | None
    source: Source
    _opponents: Opponents = field(repr=False, compare=False)
    _exact: Figures | None = field(repr=False, compare=False)
    _figures: Figures = field(repr=False, compare=False)

    @property
    def grade(self) -> Grade:
        """``good``, ``slip``, ``mistake`` or ``blunder``."""
        return _grade_of(self.cost)

    @property
    def fault(self) -> Fault | None:
        """The kind of mistake that it is, unless it is ``good``."""
        return None if self.grade == "good" else fault_of(self._figures, self.move)

    @cached_property
    def advice(self) -> Advice:
        """The advice before the move, with the move among its choices."""
        return advice_from(self._figures, self._opponents)


@dataclass(frozen=True)
class SkippedMove(_MoveMade):
    """A move that cannot be judged."""

    #: ``void``: its round counts for nothing. ``auto``: the table made it. ``spoken``: the calls
    #: around it were made aloud. ``unseen``: the player's dice were never shown.
    why: SkipReason


@dataclass(frozen=True)
class Lesson:
    """A kind of mistake that one player made, once or more."""

    player: str
    fault: Fault
    #: The moves that show it, the costliest first.
    moves: tuple[JudgedMove, ...]

    @property
    def count(self) -> int:
        return len(self.moves)

    @property
    def cost(self) -> float:
        """Of all its moves together: at a stake of 1, the rounds that they lose on average."""
        return sum(move.cost for move in self.moves)

    @property
    def example(self) -> JudgedMove:
        return self.moves[0]

    @property
    def rules(self) -> str:
        """Those of the puzzles that practise it."""
        return str(self.example.view.rules.at_match_start())

    def message(self, language: str = "en") -> str:
        """How to mend it, in ``en``, ``zh-Hans`` or ``zh-Hant``."""
        return _messages.text(f"fault.{self.fault}.mend", language)


@dataclass(frozen=True)
class Review:
    """A record's moves: those that were judged, and those that could not be."""

    #: In the order of play.
    moves: tuple[JudgedMove, ...]
    skipped: tuple[SkippedMove, ...]

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        """Up to three kinds of mistake, the costliest first."""
        alike = defaultdict(list)
        for move in self.costliest(len(self.moves)):
            assert move.fault is not None
            alike[name_key(move.player), move.fault].append(move)
        found = (
            Lesson(moves[0].player, fault, tuple(moves)) for (_, fault), moves in alike.items()
        )
        return tuple(sorted(found, key=lambda lesson: -lesson.cost)[:_MOST_LESSONS])

    @property
    def scores(self) -> dict[str, float]:
        """Each player's cost per 100 moves. How the dice fell afterwards has no part in it."""
        costs = defaultdict(list)
        for move in self.moves:
            costs[move.player].append(move.cost)
        return {player: 100 * fmean(each) for player, each in costs.items()}

    @property
    def unsolved(self) -> int:
        """How many two-player moves have only an estimate, for want of a solve that settled."""
        return len(_unsolved(self.moves))

    def costliest(self, count: int = 3) -> tuple[JudgedMove, ...]:
        """Up to ``count`` moves that were not good, the worst first."""
        faults = (move for move in self.moves if move.grade != "good")
        return tuple(sorted(faults, key=lambda move: -move.cost)[:count])


def untracked(steps: Sequence[int], _stage: str) -> Iterable[int]:
    return steps


def review(
    record: str | bytes | Record,
    *,
    player: str | None = None,
    solves: int | None = None,
    book: Book | None = None,
    progress: ProgressTracker = untracked,
) -> Review:
    """Judge the Da Hua moves of a record, or only those of one ``player``.

    Two-player positions that are off the book are solved afresh. With ``solves``, only so many
    are, where the move looks costliest, and the rest get an estimate.

    ``progress`` is given each stage's steps and its name, and yields the steps as they are wanted.
    """
    played = replay(record).record
    players_in(played.rounds, player)  # refuses a name that is not there
    return review_of(numbered_rounds(played), player, strangers, progress, solves, book)


def review_of(
    rounds: Iterable[tuple[int, Round]],
    player: str | None,
    opponents_at: Callable[[DaHuaView], Opponents],
    track: ProgressTracker,
    solves: int | None = None,
    book: Book | None = None,
) -> Review:
    decisions, skipped = sift(rounds, player)

    def judge(place: int, effort: float) -> JudgedMove:
        view = decisions[place].view
        opponents = opponents_at(view)
        return judged(decisions[place], opponents, exact_for(view, opponents, book, effort))

    moves = [judge(place, effort=0) for place in track(range(len(decisions)), "judging")]
    wanted = _unsolved(moves)[: None if solves is None else max(solves, 0)]
    for place in track(wanted, "solving"):
        moves[place] = judge(place, effort=1)
    return Review(tuple(moves), tuple(skipped))


def judged(
    decision: Decision, opponents: Opponents, exact: Figures | None, hinted: Figures | None = None
) -> JudgedMove:
    """``hinted`` has the figures of a hint on the position, which may save searching it again."""
    if hinted and decision.move in hinted.by_move:
        figures = hinted
    else:
        figures = figures_for(decision.view, opponents, exact, [decision.move])
    cost = figures.cost(decision.move)
    return JudgedMove(
        **vars(decision),
        cost=cost,
        best=decision.move if _grade_of(cost) == "good" else figures.best,
        source=figures.source,
        _opponents=opponents,
        _exact=exact,
        _figures=figures,
    )


def _unsolved(moves: Sequence[JudgedMove]) -> list[int]:
    """The places of the moves that a fresh solve may judge better, the costliest first."""
    places = (
        place
        for place, move in enumerate(moves)
        if move.source == "estimate" and wants_exact(move.view, move._opponents)
    )
    return sorted(places, key=lambda place: -moves[place].cost)


def _grade_of(cost: float) -> Grade:
    return next((grade for grade, least in _LEAST_COSTS.items() if cost >= least), "good")


def fault_of(figures: Figures, made: Move) -> Fault:
    """How a move that was not good differs from the best one."""
    view, best, last = figures.view, figures.best, figures.view.calling.last
    if is_doubt(made) and (best is None or isinstance(best, Call)):
        return "opens-early"
    if isinstance(made, Call) and is_doubt(best):
        return "opens-late"
    if not (isinstance(made, Call) and isinstance(best, Call)):
        return "side-bets"
    if isinstance(made, Reversal) or isinstance(best, Reversal):
        return "side-bets"
    lowest, is_riskier = lowest_legal(view.calling), figures.chance(made) < figures.chance(best)
    if made.zhai != best.zhai and (made.zhai or is_riskier or best in lowest):
        return "zhai"
    if is_riskier and made not in lowest and made.quantity > best.quantity:
        return "jumps"
    if not is_riskier and best not in lowest:
        return "creeps"
    if last and made.face == last.face:
        return "follows"
    if bluffs(view, made) and not bluffs(view, best):
        return "bluffs"
    if is_called_by_others(view, best.face) and not is_called_by_others(view, made.face):
        return "ignores-calls"
    return "wrong-face"


def is_doubt(move: Move | None) -> bool:
    """Whether it says that the last call is false. An exact call says that it is true."""
    return move in (Action.OPEN, Action.PI) or isinstance(move, OpenMany)


def numbered_rounds(record: Record) -> list[tuple[int, Round]]:
    """Those of Da Hua, numbered as ``shaizhong replay`` numbers them."""
    players_in(record.rounds)  # refuses a record of other games alone
    counted = (r for r in record.rounds if r.entries and game_type_of(r.rules).in_rounds)
    return [
        (n, round_) for n, round_ in enumerate(counted, 1) if isinstance(round_.rules, DaHuaRules)
    ]


def players_in(rounds: Iterable[Round], only: str | None = None) -> list[str]:
    """The names of those who play Da Hua, or of ``only`` one of them, each as first spelled."""
    rounds, names = list(rounds), dict[str, str]()
    for round_ in rounds:
        for name in round_.players if isinstance(round_.rules, DaHuaRules) else ():
            names.setdefault(name_key(name), name)
    if rounds and not names:
        raise CannotCoach("no_choices_to_review")
    if only is None:
        return list(names.values())
    if (key := name_key(only)) not in names:
        raise CannotCoach("not_in_record", player=only, players=list(names.values()))
    return [names[key]]


def sift(
    rounds: Iterable[tuple[int, Round]], player: str | None = None
) -> tuple[list[Decision], list[SkippedMove]]:
    """The moves of these numbered rounds of Da Hua that can be judged, and those that cannot."""
    decisions, skipped = [], []
    for number, round_ in rounds:
        for entry, view in moves_with_views(round_):
            name = round_.players[entry.seat]
            if player is not None and name_key(name) != name_key(player):
                continue
            made = number, len(view.history) + 1, name, entry.move
            if why := _skip_reason(round_, entry, view):
                skipped.append(SkippedMove(*made, why))
            else:
                decisions.append(Decision(*made, view, round_.players))
    return decisions, skipped


def moves_with_views(round_: Round) -> Iterator[tuple[Entry, DaHuaView]]:
    """Each call, pi, open and giving up, with its player's view just before it."""
    assert isinstance(round_.rules, DaHuaRules)
    game = DaHua.start(len(round_.players), round_.rules, starter=round_.starter)
    for entry in round_.entries:
        if entry.move not in (Action.ROLL, Action.KEEP):
            game = with_dice_kept(game, round_.players)
            yield entry, game.view(entry.seat)
        after = apply_entry(game, entry, round_.players)
        assert isinstance(after, DaHua)
        game = after


def _skip_reason(round_: Round, entry: Entry, view: DaHuaView) -> SkipReason | None:
    if round_.void:
        return "void"
    if entry.auto:
        return "auto"
    # What else could have been called aloud is unknown. Every answer to a pi is known.
    if entry.spoken or (view.calling.spoken and view.calling.challenger is None):
        return "spoken"
    return None if view.dice else "unseen"
