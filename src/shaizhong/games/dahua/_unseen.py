"""Rounds with cups that are not wholly known, and whose outcome is reported instead of counted."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import add
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove
from shaizhong.games._interface import UNSEEN, Step, checked_dice
from shaizhong.games._moves import EXACT, Action, Call, lifts_cups
from shaizhong.games.dahua._calling import Calling
from shaizhong.games.dahua._round import STRAIGHTS_THAT_LOSE, DaHua
from shaizhong.games.dahua._rules import DaHuaRules


class Report(Struct, frozen=True):
    """What somebody remembers of one duel: its count, or who lost or won it."""

    count: int | None = None
    #: The seat that lost, unless it is said to have ``won``.
    seat: int | None = None
    won: bool = False
    stake: int | None = None
    #: The face that was counted, if that is said: "there were five 3s".
    face: int | None = None
    #: Duel 0 is the one over the last call.
    duel: int = 0


def after_step(game: DaHua, step: Step, known: Dice) -> DaHua:
    """The round after a move. Once an unseen cup has lifted, the result must be ``reported``."""
    seat, move = step.seat, step.move
    if move is Action.ROLL:
        return _shaken(game, seat, step.dice, known)
    if not lifts_cups(move) or all(game.cups) or game.over or game.shaking:
        return game.apply(seat, move)
    calling = game.calling.apply(seat, move)
    return replace(game, calling=calling, history=(*game.history, (seat, move)))


def _shaken(game: DaHua, seat: int, dice: Dice | None, known: Dice) -> DaHua:
    """The round after a shake. If ``dice`` is ``UNSEEN``, ``known`` may be some of them."""
    after = game.apply(seat, Action.ROLL, dice)
    if not known and not game._partly_known:
        return after
    size, sides = game.dice_to_roll(seat)
    cups = dict(game._partly_known)
    if (old := cups.pop(seat, ())) and not any(
        map(game.rules.is_straight, _hands_holding(old, size, sides))
    ):
        raise IllegalMove("not_a_straight")
    if known and not dice:
        cups[seat] = checked_dice(known, min(len(known), size - 1), sides)
    return replace(after, _partly_known=tuple(cups.items()))


def awaits_outcome(game: DaHua) -> bool:
    return game.calling.over and game.result is None


def reported(game: DaHua, reports: Sequence[Report], names: Sequence[str]) -> DaHua:
    """The round with all that is remembered of its outcome, unless what is known rules that out.

    Unseen cups have no result until each duel has a report. Refusals speak of players by name.
    """
    if not (game.over or game.calling.over):
        raise IllegalMove("outcome_too_early")
    reports = [_as_a_loss(game, each, names) if each.won else each for each in reports]
    if lifts_cups(game.calling.ending):
        game = _counted(game, reports, names)
    else:
        _check_uncounted(game, reports, names)
    for report in reports:
        if report.face and report.face != (call := game.calling.standing[report.duel][1]).face:
            raise IllegalMove("count_of_other_face", call=str(call), face=report.face)
        if game.result and report.stake not in (None, paid := game.result.duels[report.duel].stake):
            raise IllegalMove("other_stake", given=report.stake, stake=paid)
    return game


def _as_a_loss(game: DaHua, win: Report, names: Sequence[str]) -> Report:
    if game.calling.ending is EXACT:
        raise IllegalMove("exact_has_no_winner")
    rivals = {*game.calling.callers[win.duel : win.duel + 1], game.calling.challenger}
    if win.seat is not None and win.seat not in rivals:
        raise IllegalMove("not_in_the_duel", player=names[win.seat])
    [loser] = rivals - {win.seat}
    return replace(win, seat=loser, won=False)


def _cannot_have_lost(game: DaHua, seat: int, names: Sequence[str]) -> IllegalMove:
    took_part = seat in (*game.calling.callers, game.calling.challenger)
    code = "did_not_lose" if took_part or not game.history else "not_in_the_duel"
    return IllegalMove(code, player=names[seat])


def _counted(game: DaHua, reports: Sequence[Report], names: Sequence[str]) -> DaHua:
    calling = game.calling
    calls = [call for _, call in calling.standing]
    if any(report.duel >= len(calls) for report in reports):
        raise IllegalMove("too_many_outcomes", duels=len(calls))
    by_duel = [[each for each in reports if each.duel == duel] for duel in range(len(calls))]
    fitting = [_fitting_counts(game, duel, told, names) for duel, told in enumerate(by_duel)]
    if all(game.cups):
        return game
    if not all(by_duel):
        return replace(game, result=None)
    if len(calls) > 1 and not _may_hold_together(game, list(zip(calls, fitting, strict=True))):
        raise IllegalMove("outcomes_disagree")
    count, *earlier = map(min, fitting)
    result = calling.result(count, earlier)
    counted = [any(each.count is not None for each in told) for told in by_duel]
    first, *rest = (
        duel if is_counted else replace(duel, count=None)
        for duel, is_counted in zip(result.duels, counted, strict=True)
    )
    return replace(game, result=replace(result, count=first.count, earlier=tuple(rest)))


def _check_uncounted(game: DaHua, reports: Sequence[Report], names: Sequence[str]) -> None:
    for report in reports:
        if report.count is not None:
            raise IllegalMove("nothing_counted")
        if report.seat is not None and not game.scores[report.seat].lost:
            raise _cannot_have_lost(game, report.seat, names)


def _fitting_counts(
    game: DaHua, duel: int, reports: Sequence[Report], names: Sequence[str]
) -> set[int]:
    """The counts that agree with the known dice and with all that is said of one duel."""
    possible = fitting = _possible_counts(game, game.calling.standing[duel][1])
    for report in reports:
        if report.count is not None:
            _check_count(report.count, possible)
            if report.count not in fitting:
                is_exact = game.calling.ending is EXACT
                code = "count_makes_it_exact" if is_exact else "count_against_loser"
                raise IllegalMove(code, total=report.count)
            possible = fitting = {report.count}
        if report.seat is not None:
            fitting = {n for n in fitting if _loser_with(game.calling, duel, n) == report.seat}
            if not fitting:
                raise _cannot_have_lost(game, report.seat, names)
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


#: One count for each of several calls.
_Counts: TypeAlias = tuple[int, ...]
#: A dozen unknown cups can add up in millions of ways. After trying this many, the reports are
#: accepted.
_MOST_TRIED: Final = 30_000


def _possible_counts(game: DaHua, call: Call) -> set[int]:
    totals = {0}
    for cup in _counts_by_cup(game, [_kind(call)]):
        totals = {total + count for total in totals for (count,) in cup}
    return totals


def _may_hold_together(game: DaHua, wanted: Sequence[tuple[Call, set[int]]]) -> bool:
    """Whether one set of dice could give each call one of the counts that are wanted for it."""
    by_kind: dict[Call, set[int]] = {}
    for call, counts in wanted:
        by_kind[_kind(call)] = by_kind.get(_kind(call), counts) & counts
    if not all(by_kind.values()):
        return False
    # The counts' sum is followed too, which soon shows when they need more dice than there are.
    cups = [[(*held, sum(held)) for held in cup] for cup in _counts_by_cup(game, list(by_kind))]
    sums = range(sum(map(min, by_kind.values())), sum(map(max, by_kind.values())) + 1)
    # For each count by itself, the totals before each cup that can still end as wanted.
    on_course = [[*by_kind.values(), set(sums)]]
    for cup in reversed(cups):
        steps = zip(on_course[0], map(set, zip(*cup, strict=True)), strict=True)
        on_course.insert(0, [{end - n for end in ends for n in held} for ends, held in steps])
    to_try = [(0, (0,) * len(on_course[0]))]
    seen, tried = set(to_try), 0
    while to_try:
        at, totals = to_try.pop()
        if at == len(cups) or tried > _MOST_TRIED:
            return True
        tried += len(cups[at])
        for held in cups[at]:
            step = at + 1, tuple(map(add, totals, held))
            if step not in seen and all(map(set.__contains__, on_course[at + 1], step[1])):
                seen.add(step)
                to_try.append(step)
    return False


def _hands_holding(known: Dice, size: int, sides: int) -> list[Dice]:
    rests = combinations_with_replacement(range(1, sides + 1), size - len(known))
    return [known + rest for rest in rests]


def _kind(call: Call) -> Call:
    return Call(1, call.face, call.zhai)


def _counts_by_cup(game: DaHua, kinds: Sequence[Call]) -> list[frozenset[_Counts]]:
    partly_known, cups = dict(game._partly_known), []
    for seat, cup in enumerate(game.cups):
        # A straight on the last shake would have ended the round.
        may_be_straight = game.reshakes(seat) < STRAIGHTS_THAT_LOSE - 1
        known, (size, _) = cup or partly_known.get(seat, UNSEEN), game.dice_to_roll(seat)
        cups.append(_cup_counts(game.rules, known, size, tuple(kinds), may_be_straight))
    return cups


@lru_cache(maxsize=1024)
def _cup_counts(
    rules: DaHuaRules, known: Dice, size: int, kinds: tuple[Call, ...], may_be_straight: bool
) -> frozenset[_Counts]:
    return frozenset(
        tuple(rules.count(hand, kind) for kind in kinds)
        for hand in _hands_holding(known, size, rules.sides)
        if may_be_straight or not rules.is_straight(hand)
    )
