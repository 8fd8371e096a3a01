"""The figures behind all advice, in one shape whether from a book, a fresh solve or an estimate."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Final, Literal, NamedTuple, TypeAlias

import numpy as np

from shaizhong.bots._estimation import SUITS, estimate, hands_for, suit_of
from shaizhong.games import Action, Call, DaHuaView, Move
from shaizhong.solver import Book

if TYPE_CHECKING:
    from shaizhong.solver._analysis import Analysis

Source: TypeAlias = Literal["book", "solve", "estimate"]

#: Moves whose values are this close are equally good, as far as the figures can tell.
_TIE: Final = 0.01
#: A short solve has not finished weeding out moves that are this rare, or give up this much value.
_RARE: Final = 0.01
_WEAK: Final = 0.06
_ENDINGS: Final = (Action.OPEN, Action.GIVE_UP)


class Prospect(NamedTuple):
    probability: float
    win: float
    value: float
    true: float


class Figures(NamedTuple):
    """All the numbers for one position, before any are chosen or put into words."""

    source: Source
    #: A move of None lets the call stand, out of turn.
    prospects: Mapping[Move | None, Prospect]
    #: By seat, then face: at index n, the chance that the cup gives n. See ``counted_as``.
    counts: Mapping[int, Mapping[int, tuple[float, ...]]]

    @property
    def reference_moves(self) -> dict[Move | None, Prospect]:
        """The moves that others are measured against: those played, and those that end the round.

        In an exact solution no other is worth more. One that seems to be has only found a flaw in
        a line that was hardly looked at, and would be bad advice.
        """
        return {m: p for m, p in self.prospects.items() if p.probability or m in _ENDINGS}

    @property
    def reference_value(self) -> float:
        return max(prospect.value for prospect in self.reference_moves.values())

    def cost(self, move: Move | None) -> float:
        return max(self.reference_value - self.prospects[move].value, 0.0) / 2

    @property
    def best(self) -> Move | None:
        """Of the moves that are as good as any, the one most often played."""
        least = self.reference_value - _TIE
        tied = {move: p for move, p in self.reference_moves.items() if p.value >= least}
        return max(tied, key=lambda move: (tied[move].probability, tied[move].value))


def counted_as(view: DaHuaView, face: int) -> Call:
    """A call of this face that counts 1s as the call to beat does."""
    last = view.calling.last
    zhai = face == 1 or (last is not None and last.zhai)
    return Call(1, face, zhai and view.rules.wild == "until-zhai")


def is_solvable(view: DaHuaView) -> bool:
    return view.players == 2 and not view.calling.spoken


def from_book(view: DaHuaView, book: Book | None = None) -> Figures | None:
    """None if there is no book, or the position is off it."""
    if not is_solvable(view):
        return None
    from shaizhong.solver import _analysis  # Numba is slow to import

    analysis = _analysis.from_book(view, book)
    return _analysed(view, analysis) if analysis else None


def from_solve(view: DaHuaView) -> Figures | None:
    """None unless there are two players."""
    if not is_solvable(view):
        return None
    from shaizhong.solver import _analysis

    return _analysed(view, _analysis.solve_position(view))


def estimated(view: DaHuaView, also: Iterable[Move] = ()) -> Figures:
    guess = estimate(view, also)
    prospects = {o.move: Prospect(o.probability, o.win, o.value, o.true) for o in guess.options}
    faces = range(1, view.rules.sides + 1)
    counts = {
        seat: {face: guess.counts(seat, counted_as(view, face)) for face in faces}
        for seat in range(view.players)
        if seat != view.seat
    }
    return Figures("estimate", prospects, counts)


def _analysed(view: DaHuaView, analysis: "Analysis") -> Figures:
    assert view.seat is not None
    hands = hands_for(view.rules)
    belief = np.array([analysis.belief.get(hand, 0.0) for hand in hands.all])
    counts = (belief @ hands.gives).reshape(SUITS, hands.depth)

    def chance(call: Call) -> float:
        needed = call.quantity - view.rules.count(view.dice or (), call)
        return min(float(counts[suit_of(call), needed:].sum()), 1.0) if needed > 0 else 1.0

    played = _played(analysis)
    total = sum(played.values())
    prospects: dict[Move | None, Prospect] = {}
    for option in analysis.options:
        call = option.move if isinstance(option.move, Call) else view.calling.last
        assert call is not None
        # Sums of floats must not turn a certainty into a chance.
        win, value = max(0.0, round(option.win, 12)), round(option.value, 12)
        probability = played.get(option.move, 0) / total
        prospects[option.move] = Prospect(probability, min(win, 1.0), value, chance(call))
    by_face = {
        face: tuple(counts[suit_of(counted_as(view, face))].tolist())
        for face in range(1, view.rules.sides + 1)
    }
    return Figures(analysis.source, prospects, {1 - view.seat: by_face})


def _played(analysis: "Analysis") -> dict[Move, float]:
    options = [option for option in analysis.options if option.probability > 0]
    if analysis.source == "solve":
        usual = max(option.probability for option in options)
        options = [option for option in options if option.probability >= min(_RARE, usual)]
        options = [option for option in options if option.value > options[0].value - _WEAK]
    return {option.move: option.probability for option in options}
