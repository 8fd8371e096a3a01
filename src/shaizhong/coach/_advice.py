"""Advice on one position: the sensible moves, what each is worth, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from shaizhong.bots._estimation import read_players
from shaizhong.coach._cups import Cup, cups_in
from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._figures import (
    Figures,
    Source,
    from_book,
    from_solve,
    is_solvable,
    suits_solver,
)
from shaizhong.coach._forecast import forecast
from shaizhong.coach._move_reasons import reasons_for
from shaizhong.coach._opponents import ENOUGH_MOVES, Opponents, as_seen, of_style, strangers
from shaizhong.coach._reasons import Reason
from shaizhong.games import Call, DaHuaView, Move, OpenMany
from shaizhong.notation import Record, replay
from shaizhong.solver import Book

#: Besides those that are played, this many of the best moves are listed, leaving out any call
#: that is true less often than this.
_RUNNERS_UP: Final = 3
_MIN_TRUE: Final = 0.05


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
    #: Of an estimate: the lowest and highest ``win``, over the kinds of player that those who are
    #: not known might be.
    win_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Advice:
    """The sensible moves in one position, and what the other cups probably hold."""

    view: DaHuaView
    #: Where the figures are from: ``book``, ``solve`` or ``estimate``.
    source: Source
    #: The most often played first.
    moves: tuple[Choice, ...]
    #: From the seat before the viewer's, against the direction of play.
    cups: tuple[Cup, ...]
    #: The other seats whose style or past rounds the figures use.
    known: tuple[int, ...] = ()
    #: Whom the figures are against, and how to read them.
    notes: tuple[Reason, ...] = ()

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
    assert view.seat is not None
    for move in also:
        view.calling.apply(view.seat, move)
    opponents, exact = _opponents(view, against, record, names), None
    if not leaves_book(view, opponents):
        exact = from_book(view, book) or (from_solve(view) if solve else None)
    return advice_against(view, opponents, exact, also)


def leaves_book(view: DaHuaView, opponents: Opponents) -> bool:
    """Whether one opponent is known well enough to be played on their habits."""
    return is_solvable(view) and not opponents.unsure and opponents != of_style(view, "master")


def advice_against(
    view: DaHuaView, opponents: Opponents, exact: Figures | None, also: Sequence[Move] = ()
) -> Advice:
    """From the ``exact`` figures of a book or a solve, or without them by estimate."""
    figures = exact or forecast(view, also, opponents)
    if leaves_book(view, opponents):
        figures = figures._replace(notes=(*figures.notes, Reason("left_book", {})))
    elif exact and opponents.known and opponents.unsure:
        fields = {"count": opponents.models[opponents.known[0]].moves_seen, "enough": ENOUGH_MOVES}
        figures = figures._replace(notes=(*figures.notes, Reason("too_few_moves", fields)))
    elif suits_solver(view) and not is_solvable(view):
        figures = figures._replace(notes=(*figures.notes, Reason("no_numba", {})))
    return advice_from(view, figures, also)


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


def advice_from(view: DaHuaView, figures: Figures, also: Iterable[Move] = ()) -> Advice:
    by_value = sorted(figures.by_move.values(), key=lambda option: -option.value)
    reference = figures.reference_value
    plausible = [o.move for o in by_value if o.value <= reference and o.true > _MIN_TRUE]
    # Among unknown players, the move that is best on average may be too much of a gamble to play.
    tempting = [by_value[0].move] if figures.by_kind else []
    several = [o.move for o in by_value if isinstance(o.move, OpenMany)]
    wanted = {*plausible[:_RUNNERS_UP], *tempting, *several[:1], *also}
    choices = [
        Choice(
            **o._asdict(),
            cost=figures.cost(o.move),
            reasons=reasons_for(view, figures, o.move),
            win_range=figures.win_range(o.move) if figures.by_kind or figures.known else None,
        )
        for o in by_value
        if o.probability or o.move in wanted or not isinstance(o.move, Call | OpenMany)
    ]
    choices.sort(key=lambda choice: -choice.probability)
    cups, notes = cups_in(view, figures), figures.notes
    if view.rules.lose == "die":
        notes = (*notes, Reason("this_round", {}))
    return Advice(view, figures.source, tuple(choices), cups, figures.known, notes)
