"""Advice on one position: the sensible moves, what each is worth, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from shaizhong.coach._cups import Cup, cups_in
from shaizhong.coach._errors import CannotCoach
from shaizhong.coach._figures import Figures, Source, estimated, from_book, from_solve
from shaizhong.coach._reasons import Reason, reasons_for
from shaizhong.games import Call, DaHuaView, Move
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
    #: The chance of not losing the round.
    win: float
    #: +1 for not losing and −1 for losing, at a stake of 1.
    value: float
    #: Half the value that it gives up beside the best move on offer.
    cost: float
    #: The chance that the call made, or else the call that stands, is true.
    true: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Advice:
    """The sensible moves in one position, and what the other cups probably hold."""

    view: DaHuaView
    #: Where the figures are from: ``book``, ``solve`` or ``estimate``.
    source: Source
    #: The most often played first.
    moves: tuple[Choice, ...]
    #: From the seat before the viewer's, backwards round the table.
    cups: tuple[Cup, ...]

    def choice(self, move: Move | None) -> Choice:
        """The one of ``moves`` that is this move. Raises KeyError if it is not among them."""
        return {choice.move: choice for choice in self.moves}[move]


def advise(
    view: DaHuaView, *, also: Iterable[Move] = (), solve: bool = True, book: Book | None = None
) -> Advice:
    """What the view's seat should do now. The moves in ``also`` are judged, sensible or not.

    Off the book, a position of two players is solved afresh, unless ``solve`` is false.
    """
    also = tuple(also)
    check_may_speak(view)
    assert view.seat is not None
    for move in also:
        view.calling.apply(view.seat, move)
    figures = from_book(view, book) or (solve and from_solve(view)) or estimated(view, also)
    return advice_from(view, figures, also)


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
    wanted = {*plausible[:_RUNNERS_UP], *also}
    choices = [
        Choice(**o._asdict(), cost=figures.cost(o.move), reasons=reasons_for(view, figures, o.move))
        for o in by_value
        if o.probability or o.move in wanted or not isinstance(o.move, Call)
    ]
    choices.sort(key=lambda choice: -choice.probability)
    return Advice(view, figures.source, tuple(choices), cups_in(view, figures))
