"""What the other cups probably hold."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Final

from shaizhong.bots._estimation import Figures, suit_of
from shaizhong.coach._reasons import Reason
from shaizhong.games import Call, DaHuaRules, DaHuaView
from shaizhong.odds._internal import cup_counts

#: Holding this many dice more than a fair cup, on average, is worth a "so".
_NOTABLE_EXCESS: Final = 0.25
_PROBABLY: Final = 0.6
_TIMES: Final = ("times.once", "times.twice", "times.more")


@dataclass(frozen=True)
class Cup:
    """Another seat's cup, as the calls so far make it look."""

    seat: int
    #: Whether 1s are counted toward the other faces here, as they are toward the call to beat.
    wild: bool
    #: By face, the chances that the cup holds at least one, at least two, and so on.
    at_least: Mapping[int, tuple[float, ...]]
    reason: Reason


def cups_in(figures: Figures) -> tuple[Cup, ...]:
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


def telling_cups(view: DaHuaView) -> tuple[int, ...]:
    """How many dice each seat holds, or nothing where that goes without saying."""
    sizes = view.rules.dice_per_seat(view.players)
    return sizes if view.rules.lose == "die" or len(set(sizes)) > 1 else ()


def fair_average(view: DaHuaView, seat: int, face: int) -> float:
    """How many of a face the seat's cup would hold on average, if its calls told nothing."""
    size = view.rules.dice_per_seat(view.players)[seat]
    return _fair_average(view.rules, size, _counted_as(view, face))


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
    wild = view.rules.is_wild(_counted_as(view, 2))
    return Cup(seat, wild, at_least, _cup_reason(view, seat, at_least))


def _cup_reason(view: DaHuaView, seat: int, at_least: Mapping[int, tuple[float, ...]]) -> Reason:
    latest_first = (move for mover, move in reversed(view.history) if mover == seat)
    faces = Counter(move.face for move in latest_first if isinstance(move, Call))
    if not faces:
        return Reason("no_calls", {})
    [(face, times)] = faces.most_common(1)
    chances, fields = at_least[face], {"face": face, "times": _TIMES[min(times, len(_TIMES)) - 1]}
    if sum(chances) < fair_average(view, seat, face) + _NOTABLE_EXCESS:
        return Reason("called_but_none" if 1 - chances[0] >= _PROBABLY else "called_only", fields)
    if not (likely := sum(chance >= _PROBABLY for chance in chances)):
        return Reason("called_maybe", fields)
    with_ones = face != 1 and view.rules.is_wild(_counted_as(view, face))
    return Reason("called_wild" if with_ones else "called", fields | {"likely": likely})
