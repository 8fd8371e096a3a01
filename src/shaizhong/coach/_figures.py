"""The figures behind all advice, in one shape whether from a book, a fresh solve or an estimate."""

from collections.abc import Iterable, Mapping
from typing import Final, Literal, NamedTuple, TypeAlias

from shaizhong.bots._master.estimate import estimate
from shaizhong.games import Call, DaHuaView, Move
from shaizhong.solver import Book

Source: TypeAlias = Literal["book", "solve", "estimate"]

#: Moves whose values are this close are equally good, as far as the figures can tell.
_TIE: Final = 0.01


class Prospect(NamedTuple):
    probability: float
    win: float
    value: float
    true: float
    #: For a call, the chance that it is opened at once, where that is known.
    opened: float | None = None


class Figures(NamedTuple):
    source: Source
    #: A move of None lets the call stand, out of turn.
    prospects: Mapping[Move | None, Prospect]
    #: By seat, then face: at index n, the chance that the cup gives n. See ``counted_as``.
    counts: Mapping[int, Mapping[int, tuple[float, ...]]]

    def cost(self, move: Move | None) -> float:
        return (max(p.value for p in self.prospects.values()) - self.prospects[move].value) / 2

    @property
    def best(self) -> Move | None:
        """Of the moves that are as good as any, the one most often played."""
        top = max(p.value for p in self.prospects.values())
        tied = {move: p for move, p in self.prospects.items() if p.value >= top - _TIE}
        return max(tied, key=lambda move: (tied[move].probability, tied[move].value))


def counted_as(view: DaHuaView, face: int) -> Call:
    """A call of this face that counts 1s as the call to beat does."""
    last = view.calling.last
    zhai = face == 1 or (last is not None and last.zhai)
    return Call(1, face, zhai and view.rules.wild == "until-zhai")


def is_solvable(view: DaHuaView) -> bool:
    return view.players == 2 and not view.calling.spoken


def from_book(view: DaHuaView, book: Book | None = None) -> Figures | None:
    return None


def afresh(view: DaHuaView, book: Book | None = None) -> Figures | None:
    return None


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
