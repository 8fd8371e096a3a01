"""Advice on one position: what the others hold, what each move is worth, and why."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Final

import numpy as np

from shaizhong.bots._estimation import Figures, Source, read_players, suit_of, wins_by_table
from shaizhong.coach._figures import Scale, exact_for, figures_for, scale_of, suits_solver
from shaizhong.coach._opponents import ENOUGH_MOVES, Opponents, as_seen, of_style, strangers
from shaizhong.coach._reasons import CannotCoach, Reason, headline_for, reasons_for
from shaizhong.games import Call, DaHuaRules, DaHuaView, Move
from shaizhong.notation import Record, replay
from shaizhong.odds._internal import cup_counts
from shaizhong.solver import Book
from shaizhong.solver._internal import numba_is_installed

#: A call is a sign of strength if its cup holds this many more than a fair cup, on average.
_NOTABLE_EXCESS: Final = 0.25
_PROBABLY: Final = 0.6
_TIMES: Final = ("times.once", "times.twice", "times.more")
#: A ``win_range`` is taken over this many samples of the kinds of player that the others may be.
_TABLES: Final = 20


@dataclass(frozen=True)
class Cup:
    """Another seat's cup, as the calls so far make it look."""

    seat: int
    #: Whether 1s are counted toward the other faces here, as they are toward the call to beat.
    wild: bool
    #: By face, the chances that the cup holds at least one, at least two, and so on.
    at_least: Mapping[int, tuple[float, ...]]
    #: By face, how many it would hold on average if its calls told nothing.
    fair: Mapping[int, float]
    reason: Reason


@dataclass(frozen=True)
class Choice:
    """One thing that the seat may do. A ``move`` of None lets the call stand, out of turn."""

    move: Move | None
    #: How often to do it.
    probability: float
    #: The chance of not losing the round: of losing no duel, or of an exact call's being right.
    win: float
    #: +1 for not losing and −1 for losing, at a stake of 1. In a match it follows the chance of
    #: winning the match: −1 for losing a die, and +1 on average for another player's losing one.
    value: float
    #: Half the value that it gives up beside the best move on offer.
    cost: float
    #: The chance that the call made, or else the call that stands, is true.
    true: float
    reasons: tuple[Reason, ...]
    _ranges: "_WinRanges" = field(repr=False, compare=False)

    @property
    def win_range(self) -> tuple[float, float] | None:
        """Of an estimate: the middle 80% of ``win``, over the kinds of player that the others may
        be. It takes twenty times as long as the advice did, so it is worked out when first read.
        """
        return self._ranges.by_move.get(self.move)


@dataclass(frozen=True)
class Advice:
    """The sensible moves in one position, and what the other cups probably hold."""

    view: DaHuaView
    #: Where the figures are from: ``book``, ``solve`` or ``estimate``.
    source: Source
    #: What to do and why, in one plain sentence.
    headline: Reason
    #: The most often played first.
    moves: tuple[Choice, ...]
    #: From the seat before the viewer's, against the direction of play.
    cups: tuple[Cup, ...]
    #: The other seats whose style or past rounds the figures use.
    known: tuple[int, ...]
    #: Whom the figures are against, and how to read them.
    notes: tuple[Reason, ...]

    @property
    def scale(self) -> Scale:
        """What a value weighs: ``win`` alone, the ``stake`` too, or the whole ``match``."""
        return scale_of(self.view)

    @property
    def cup_sizes(self) -> tuple[int, ...]:
        """How many dice each seat holds. It is empty unless this is a match, or the cups differ."""
        sizes = self.view.rules.dice_per_seat(self.view.players)
        return sizes if self.view.rules.lose == "die" or len(set(sizes)) > 1 else ()

    @property
    def telling_cups(self) -> list[Cup]:
        """Those of the last three seats to have called."""
        return [cup for cup in self.cups if cup.reason.code != "no_calls"][:3]

    def choice(self, move: Move | None) -> Choice:
        """The one of ``moves`` that is this move. Raises KeyError if it is not among them."""
        return {choice.move: choice for choice in self.moves}[move]


def advise(
    view: DaHuaView,
    *,
    also: Iterable[Move] = (),
    solve: bool = True,
    book: Book | None = None,
    against: str | None = None,
    record: str | bytes | Record | None = None,
    names: Sequence[str | None] = (),
) -> Advice:
    """What the view's seat should do now. The moves in ``also`` are judged, sensible or not.

    Off the book, a position of two players is solved afresh, unless ``solve`` is false.

    The others are strangers, unless all play the style ``against``, or a ``record`` shows how they
    play. Then ``names`` says who is in each seat, with None for anybody who is not in it.
    """
    also = tuple(also)
    check_may_speak(view)
    for move in also:
        view.calling.apply(view.seat or 0, move)  # raises if it is illegal
    opponents = _opponents(view, against, record, names)
    exact = exact_for(view, opponents, book, effort=1 if solve else 0)
    return advice_from(figures_for(view, opponents, exact, also), opponents)


def _opponents(
    view: DaHuaView,
    style: str | None,
    record: str | bytes | Record | None,
    names: Sequence[str | None],
) -> Opponents:
    if record is None:
        return strangers(view) if style is None else of_style(view, style)
    if style is not None:
        raise CannotCoach("style_or_record")
    rounds = (record if isinstance(record, Record) else replay(record).record).rounds
    return as_seen(view, names, read_players(rounds))


def check_may_speak(view: DaHuaView) -> None:
    if view.seat is None or not view.dice:
        raise CannotCoach("advice_needs_dice")
    if view.shaking:
        raise CannotCoach("advice_too_early")
    if not view.legal_moves:
        raise CannotCoach("no_move_to_advise")


def advice_from(figures: Figures, opponents: Opponents) -> Advice:
    """The figures, put into words."""
    ranges = _WinRanges(figures, opponents)
    choices = [
        Choice(
            **option._asdict(),
            cost=figures.cost(move),
            reasons=reasons_for(figures, move),
            _ranges=ranges,
        )
        for move, option in figures.by_move.items()
    ]
    return Advice(
        view=figures.view,
        source=figures.source,
        headline=headline_for(figures),
        moves=tuple(sorted(choices, key=lambda choice: (-choice.probability, -choice.value))),
        cups=_cups(figures),
        known=opponents.known if figures.source == "estimate" else (),
        notes=tuple(_notes(figures, opponents)),
    )


@dataclass
class _WinRanges:
    figures: Figures
    opponents: Opponents

    @cached_property
    def by_move(self) -> dict[Move | None, tuple[float, float]]:
        if self.figures.source != "estimate":
            return {}
        view, models = self.figures.view, self.opponents.models
        wins = {move: option.win for move, option in self.figures.by_move.items()}
        if all(len(model.shares) == 1 for seat, model in enumerate(models) if seat != view.seat):
            return {move: (win, win) for move, win in wins.items()}
        ranges = {}
        for move, by_table in wins_by_table(view, models, list(wins), _TABLES).items():
            low, high = np.quantile(by_table, [0.1, 0.9]).round(6).tolist()
            ranges[move] = min(low, wins[move]), max(high, wins[move])
        return ranges


def _notes(figures: Figures, opponents: Opponents) -> Iterator[Reason]:
    """Whom the figures are against, and how to read them."""
    view = figures.view
    if figures.source == "estimate":
        yield from opponents.notes or [Reason("against_strangers", {})]
        if suits_solver(view) and not numba_is_installed():
            yield Reason("no_numba", {})
        elif suits_solver(view) and opponents.habits_known:
            yield Reason("left_book", {})
    else:
        if figures.gap:
            yield Reason("rough", {"gap": figures.gap})
        if seen := max(model.moves_seen for model in opponents.models):
            yield Reason("too_few_moves", {"count": seen, "enough": ENOUGH_MOVES})
    if view.rules.lose == "die":
        yield Reason("this_round", {})


def _cups(figures: Figures) -> tuple[Cup, ...]:
    """From the seat before the viewer's, against the direction of play."""
    view = figures.view
    assert view.seat is not None
    back = -view.calling.direction
    seats = ((view.seat + step * back) % view.players for step in range(1, view.players))
    return tuple(_cup(figures, seat) for seat in seats)


def _counted_as(view: DaHuaView, face: int) -> Call:
    """A call of this face that counts 1s as the call to beat does."""
    last = view.calling.last
    zhai = face == 1 or (last is not None and last.zhai)
    return Call(1, face, zhai and view.rules.wild == "until-zhai")


@lru_cache(maxsize=1024)
def _fair_average(rules: DaHuaRules, size: int, call: Call) -> float:
    counts = cup_counts(rules, size, call.face, call.zhai)
    return sum(min(count, size) * ways for count, ways in counts.items()) / counts.total()


def _cup(figures: Figures, seat: int) -> Cup:
    view = figures.view
    size, faces = view.rules.dice_per_seat(view.players)[seat], range(1, view.rules.sides + 1)
    counts = {
        face: figures.counts[seat, suit_of(_counted_as(view, face))].tolist() for face in faces
    }
    at_least = {
        face: tuple(min(chance, 1.0) for chance in accumulate(chances[:0:-1]))[::-1][:size]
        for face, chances in counts.items()
    }
    fair = {face: _fair_average(view.rules, size, _counted_as(view, face)) for face in faces}
    wild = view.rules.is_wild(_counted_as(view, 2))
    return Cup(seat, wild, at_least, fair, _cup_reason(view, seat, at_least, fair))


def _cup_reason(
    view: DaHuaView, seat: int, at_least: Mapping[int, tuple[float, ...]], fair: Mapping[int, float]
) -> Reason:
    latest_first = (move for mover, move in reversed(view.history) if mover == seat)
    faces = Counter(move.face for move in latest_first if isinstance(move, Call))
    if not faces:
        return Reason("no_calls", {})
    [(face, times)] = faces.most_common(1)
    chances, fields = at_least[face], {"face": face, "times": _TIMES[min(times, len(_TIMES)) - 1]}
    if sum(chances) < fair[face] + _NOTABLE_EXCESS:
        return Reason("called_but_none" if 1 - chances[0] >= _PROBABLY else "called_only", fields)
    if not (likely := sum(chance >= _PROBABLY for chance in chances)):
        return Reason("called_maybe", fields)
    with_ones = face != 1 and view.rules.is_wild(_counted_as(view, face))
    return Reason("called_wild" if with_ones else "called", fields | {"likely": likely})
