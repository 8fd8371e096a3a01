"""The plain way to play each game: what ``odds`` does, and the move made for an absent player."""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import Final

from shaizhong.games import Action, Call, DaHuaView, HongHeiView, Move, Pick, View
from shaizhong.odds._internal import CallOdds, unseen_ways

#: In Red and Black, a later pick is taken to remove a die with this chance, as most picks do.
_LATER_REMOVAL: Final = 0.5
_PICKS_AHEAD: Final = 12


def is_awaited(view: View) -> bool:
    """Whether play is waiting for this seat, which is more than being free to move."""
    if isinstance(view, DaHuaView) and not view.shaking and view.seat != view.calling.turn:
        return False
    return bool(view.legal_moves)


def odds_for(view: DaHuaView) -> CallOdds:
    """The chance of any call, by the seat's own dice alone."""
    return CallOdds(view.dice or (), view.players, view.rules)


def default_move(view: View) -> Move | None:
    """A move that does not depend on the seat's hidden dice, and so tells nothing of them."""
    if not is_awaited(view):
        return None
    if not isinstance(view, DaHuaView):
        return view.legal_moves[0]
    if view.shaking:
        return Action.ROLL if view.dice is None else Action.KEEP
    rules, players = view.rules, view.players
    shakes = rules.sides ** sum(rules.dice_per_seat(players))
    return _likeliest(view, lambda call: unseen_ways(call, players, rules), shakes)


def good_move(view: View) -> Move | None:
    """What ``odds`` plays, and any bot that has no style of its own for this game."""
    if not is_awaited(view):
        return None
    if isinstance(view, DaHuaView):
        return _good_da_hua_move(view)
    if isinstance(view, HongHeiView):
        return _safest_pick(view)
    return default_move(view)


def _good_da_hua_move(view: DaHuaView) -> Move:
    """Other bots are measured against this play, so it must never change."""
    if view.shaking:
        return Action.ROLL if Action.ROLL in view.legal_moves else Action.KEEP
    if not view.calling.legal_calls:
        return Action.OPEN
    call_odds = odds_for(view)
    return _likeliest(view, call_odds.ways, call_odds.shakes)


def _likeliest(view: DaHuaView, ways: Callable[[Call], int], shakes: int) -> Move:
    """The raise that is true in the most of the ``shakes``, unless opening wins in more."""
    raises, last = view.calling.legal_calls, view.calling.last
    best = max(raises, key=ways, default=None)  # the first of equals, which is the lowest
    if best is None or (last is not None and shakes - ways(last) > ways(best)):
        return Action.OPEN
    return best


def _safest_pick(view: HongHeiView) -> Move:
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
