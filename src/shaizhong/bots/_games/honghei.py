"""Red and Black by the odds."""

from functools import lru_cache
from math import prod
from typing import Final

from shaizhong.bots._games import BotPart
from shaizhong.games import Action, HongHeiView, Move, Pick

#: Later picks are taken to remove each die with this chance, as four of the six do.
_LATER_REMOVAL: Final = 0.5
_PICKS_AHEAD: Final = 12


class _HongHeiBots(BotPart[HongHeiView]):
    def good_move(self, view: HongHeiView) -> Move:
        if view.dice is None or view.seat is None:
            return Action.ROLL
        dice, counts = view.dice, view.counts
        others = tuple(sorted(counts[: view.seat] + counts[view.seat + 1 :]))
        return min(Pick, key=lambda pick: _risk(pick.leaves(dice), others, len(pick.faces) / 6))


@lru_cache(maxsize=4096)
def _risk(kept: int, others: tuple[int, ...], removal: float) -> float:
    """The chance of being among the first to run out, after a pick that leaves ``kept`` dice and
    removes each die of the ``others`` with the chance ``removal``.
    """
    risk, out_before = float(not kept), float(not kept)
    for picks in range(_PICKS_AHEAD):
        survival = (1 - _LATER_REMOVAL) ** picks
        others_are_in = prod(1 - (1 - (1 - removal) * survival) ** count for count in others)
        out_by_next = (1 - survival * (1 - _LATER_REMOVAL)) ** kept
        risk += (out_by_next - out_before) * others_are_in
        out_before = out_by_next
    return risk


PART: Final = _HongHeiBots()
