"""Rounds with cups that are not wholly known, and whose outcome is reported instead of counted."""

from functools import lru_cache
from itertools import combinations_with_replacement

from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove
from shaizhong.games._interface import UNSEEN, checked_dice
from shaizhong.games._moves import Action, Call
from shaizhong.games.dahua._result import Result
from shaizhong.games.dahua._round import STRAIGHTS_THAT_LOSE, DaHua
from shaizhong.games.dahua._rules import DaHuaRules


def shaken(game: DaHua, seat: int, dice: Dice | None, known: Dice) -> DaHua:
    """The round after a shake. If ``dice`` is ``UNSEEN``, ``known`` may be some of them."""
    after = game.apply(seat, Action.ROLL, dice)
    if not known and not game._partly_known:
        return after
    size, sides = game.dice_to_roll(seat)
    cups = dict(game._partly_known)
    if (old := cups.pop(seat, ())) and not any(
        map(game.rules.is_straight, _hands(old, size, sides))
    ):
        raise IllegalMove("not_a_straight")
    if known and not dice:
        cups[seat] = checked_dice(known, min(len(known), size - 1), sides)
    return replace(after, _partly_known=tuple(cups.items()))


def opened(game: DaHua, seat: int) -> DaHua:
    """The round after an open. If a cup is unseen, it has no result until one is ``reported``."""
    if all(game.cups) or game.over or game._shaking:
        return game.apply(seat, Action.OPEN)
    calling = game.calling.apply(seat, Action.OPEN)
    return replace(game, calling=calling, history=(*game.history, (seat, Action.OPEN)))


def awaits_outcome(game: DaHua) -> bool:
    return game.calling.over and game.result is None


def reported(game: DaHua, count: int | None = None, loser: int | None = None) -> DaHua:
    """The round with the outcome that somebody remembers, unless what is known rules it out."""
    result = game.result
    if result is None and not game.calling.over:
        raise IllegalMove("outcome_too_early")
    if count is not None:
        _check_count(game, count)
        counted = game.calling.result(count)
        if result is not None and result.loser != counted.loser:
            raise IllegalMove("count_against_loser", total=count)
        result = counted
    if loser is not None:
        result = result or _lost_by(game, loser)
        if result is None or result.loser != loser:
            raise IllegalMove("cannot_have_lost", seat=loser)
    return replace(game, result=result)


def _check_count(game: DaHua, count: int) -> None:
    if game.calling.ending is not Action.OPEN:
        raise IllegalMove("nothing_counted")
    earlier = game.result.count if game.result else None
    counts = _possible_counts(game) if earlier is None else {earlier}
    if count in counts:
        return
    low, high = min(counts), max(counts)
    if low == high:
        raise IllegalMove("count_is_known", total=count, known=low)
    if low < count < high:
        raise IllegalMove("count_unreachable", total=count)
    raise IllegalMove("count_out_of_range", total=count, low=low, high=high)


def _lost_by(game: DaHua, loser: int) -> Result | None:
    results = map(game.calling.result, _possible_counts(game))
    return next((replace(each, count=None) for each in results if each.loser == loser), None)


def _possible_counts(game: DaHua) -> set[int]:
    call, partly_known, totals = game.calling.last, dict(game._partly_known), {0}
    assert call is not None
    for seat, cup in enumerate(game.cups):
        # A straight on the last shake would have ended the round.
        may_be_straight = game._reshakes(seat) < STRAIGHTS_THAT_LOSE - 1
        known, (size, _) = cup or partly_known.get(seat, UNSEEN), game.dice_to_roll(seat)
        counts = _cup_counts(game.rules, known, size, call.face, call.zhai, may_be_straight)
        totals = {total + count for total in totals for count in counts}
    return totals


@lru_cache(maxsize=1024)
def _cup_counts(
    rules: DaHuaRules, known: Dice, size: int, face: int, zhai: bool, may_be_straight: bool
) -> frozenset[int]:
    return frozenset(
        rules.count(hand, Call(1, face, zhai))
        for hand in _hands(known, size, rules.sides)
        if may_be_straight or not rules.is_straight(hand)
    )


def _hands(known: Dice, size: int, sides: int) -> list[Dice]:
    """Every hand that holds the known dice."""
    rests = combinations_with_replacement(range(1, sides + 1), size - len(known))
    return [known + rest for rest in rests]
