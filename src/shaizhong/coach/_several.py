"""The chances behind opening several calls at once."""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from math import prod
from typing import TypeAlias

import numpy as np

from shaizhong.bots._estimation import suit_of
from shaizhong.games import Call, DaHuaView, Move, OpenMany
from shaizhong.solver._internal import MoveFigures

#: Given a seat and a call: at index n, the chance that the cup gives n.
Counts: TypeAlias = Callable[[int, Call], tuple[float, ...]]


def earlier_chances(view: DaHuaView, counts: Counts) -> dict[Call, float]:
    """The chance of each call before the last that could be opened with it."""
    others, chances = [seat for seat in range(view.players) if seat != view.seat], {}
    for _, call in view.calling.standing[1:]:
        total = reduce(np.convolve, (np.array(counts(seat, call)) for seat in others))
        needed = call.quantity - view.rules.count(view.dice or (), call)
        chances[call] = min(float(total[needed:].sum()), 1.0) if needed > 0 else 1.0
    return chances


def by_move_of(
    view: DaHuaView, options: Iterable[MoveFigures], earlier: Mapping[Call, float]
) -> dict[Move | None, MoveFigures]:
    """The bots take several calls as independent, but if 6x3 is false then so is 7x3."""

    def all_false(option: MoveFigures, calls: int) -> float:
        likeliest: dict[int, float] = {}
        for _, call in view.calling.standing[:calls]:
            suit = suit_of(call)
            likeliest[suit] = max(likeliest.get(suit, 0), earlier.get(call, option.true))
        return prod(1 - chance for chance in likeliest.values())

    return {
        o.move: o._replace(win=all_false(o, o.move.calls)) if isinstance(o.move, OpenMany) else o
        for o in options
    }
