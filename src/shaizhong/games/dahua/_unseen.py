"""Rounds with cups that are not wholly known, and whose outcome is reported instead of counted."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove
from shaizhong.games._interface import checked_dice
from shaizhong.games._moves import EXACT, Action, Move, lifts_cups
from shaizhong.games.dahua._calling import Calling
from shaizhong.games.dahua._possible_counts import hands_holding, may_hold_together, possible_counts
from shaizhong.games.dahua._result import Result
from shaizhong.games.dahua._round import DaHua


class Report(Struct, frozen=True):
    """What somebody remembers of one duel. Duel 0 is the one over the last call."""

    duel: int
    count: int | None = None
    loser: int | None = None


def shaken(game: DaHua, seat: int, dice: Dice | None, known: Dice) -> DaHua:
    """The round after a shake. If ``dice`` is ``UNSEEN``, ``known`` may be some of them."""
    after = game.apply(seat, Action.ROLL, dice)
    if not known and not game._partly_known:
        return after
    size, sides = game.dice_to_roll(seat)
    cups = dict(game._partly_known)
    if (old := cups.pop(seat, ())) and not any(
        map(game.rules.is_straight, hands_holding(old, size, sides))
    ):
        raise IllegalMove("not_a_straight")
    if known and not dice:
        cups[seat] = checked_dice(known, min(len(known), size - 1), sides)
    return replace(after, _partly_known=tuple(cups.items()))


def opened(game: DaHua, seat: int, move: Move = Action.OPEN) -> DaHua:
    """After a move that lifts the cups. If one is unseen, the result must be ``reported``."""
    if all(game.cups) or game.over or game.shaking:
        return game.apply(seat, move)
    calling = game.calling.apply(seat, move)
    return replace(game, calling=calling, history=(*game.history, (seat, move)))


def awaits_outcome(game: DaHua) -> bool:
    return game.calling.over and game.result is None


def reported(game: DaHua, reports: Sequence[Report]) -> DaHua:
    """The round with all that is remembered of its outcome, unless what is known rules that out.

    Unseen cups have no result until each duel has a report.
    """
    calling = game.calling
    if not lifts_cups(calling.ending):
        _check_uncounted(game.result, reports)
        return game
    calls = [call for _, call in calling.standing]
    if any(report.duel >= len(calls) for report in reports):
        raise IllegalMove("too_many_outcomes", duels=len(calls))
    by_duel = [[each for each in reports if each.duel == duel] for duel in range(len(calls))]
    fitting = [_fitting_counts(game, duel, told) for duel, told in enumerate(by_duel)]
    if all(game.cups):
        return game
    if not all(by_duel):
        return replace(game, result=None)
    if len(calls) > 1 and not may_hold_together(game, list(zip(calls, fitting, strict=True))):
        raise IllegalMove("outcomes_disagree")
    count, *earlier = map(min, fitting)
    result = calling.result(count, earlier)
    counted = [any(each.count is not None for each in told) for told in by_duel]
    first, *rest = (
        duel if is_counted else replace(duel, count=None)
        for duel, is_counted in zip(result.duels, counted, strict=True)
    )
    return replace(game, result=replace(result, count=first.count, earlier=tuple(rest)))


def _check_uncounted(result: Result | None, reports: Sequence[Report]) -> None:
    if result is None:
        raise IllegalMove("outcome_too_early")
    for report in reports:
        if report.count is not None:
            raise IllegalMove("nothing_counted")
        if report.loser not in (None, result.loser):
            raise IllegalMove("cannot_have_lost", seat=report.loser)


def _fitting_counts(game: DaHua, duel: int, reports: Sequence[Report]) -> set[int]:
    """The counts that agree with the known dice and with all that is said of one duel."""
    possible = fitting = possible_counts(game, game.calling.standing[duel][1])
    for report in reports:
        if report.count is not None:
            _check_count(report.count, possible)
            if report.count not in fitting:
                is_exact = game.calling.ending is EXACT
                code = "count_makes_it_exact" if is_exact else "count_against_loser"
                raise IllegalMove(code, total=report.count)
            possible = fitting = {report.count}
        if report.loser is not None:
            fitting = {n for n in fitting if _loser_with(game.calling, duel, n) == report.loser}
            if not fitting:
                raise IllegalMove("cannot_have_lost", seat=report.loser)
    return fitting


def _loser_with(calling: Calling, duel: int, count: int) -> int | None:
    return calling.result(count, [count] * (len(calling.standing) - 1)).duels[duel].loser


def _check_count(count: int, possible: set[int]) -> None:
    if count in possible:
        return
    low, high = min(possible), max(possible)
    if low == high:
        raise IllegalMove("count_is_known", total=count, known=low)
    if low < count < high:
        raise IllegalMove("count_unreachable", total=count)
    raise IllegalMove("count_out_of_range", total=count, low=low, high=high)
