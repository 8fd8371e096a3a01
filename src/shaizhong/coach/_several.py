"""The chances behind opening several calls at once."""

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

import numpy as np

from shaizhong.games import Call, DaHuaView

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
