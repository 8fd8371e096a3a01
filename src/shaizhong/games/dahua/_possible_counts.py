"""What cups that are not wholly known could hold toward the calls that were opened."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import add
from typing import Final, TypeAlias

from shaizhong.dice import Dice
from shaizhong.games._interface import UNSEEN
from shaizhong.games._moves import Call
from shaizhong.games.dahua._round import STRAIGHTS_THAT_LOSE, DaHua
from shaizhong.games.dahua._rules import DaHuaRules

#: One count for each of several calls.
_Counts: TypeAlias = tuple[int, ...]
#: A dozen unknown cups can add up in millions of ways. After this many, they get the benefit of
#: the doubt.
_MOST_TRIED: Final = 30_000


def possible_counts(game: DaHua, call: Call) -> set[int]:
    totals = {0}
    for cup in _counts_by_cup(game, [_kind(call)]):
        totals = {total + count for total in totals for (count,) in cup}
    return totals


def may_hold_together(game: DaHua, wanted: Sequence[tuple[Call, set[int]]]) -> bool:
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


def hands_holding(known: Dice, size: int, sides: int) -> list[Dice]:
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
        for hand in hands_holding(known, size, rules.sides)
        if may_be_straight or not rules.is_straight(hand)
    )
