"""One form for all the rules that make the same two-player game, and the numbering of hands."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from shaizhong.dice import Dice, all_hands
from shaizhong.errors import BadRules
from shaizhong.games import Calling, DaHuaRules
from shaizhong.solver._errors import CannotSolve


@lru_cache(maxsize=1024)
def canonical_rules(rules: DaHuaRules, starter: int = 0) -> DaHuaRules:
    """The same game for two, with the first caller in seat 0, and with the options that make no
    difference at their defaults.

    A round of a match keeps ``lose=die``, unless it is just like a lone round.
    """
    rules = _as_lone_round(without_idle_options(rules))
    first, second = (rules.full_cups(2)[seat] for seat in (starter, 1 - starter))
    left = rules.dice_left[::-1] if starter else rules.dice_left
    dice = first if first == second else (first, second)
    rules = replace(rules, dice=dice, dice_left=left, say_fei=False, open="anyone")
    if rules.straight == "plain":
        rules = replace(rules, straight_is="no-pair")
    if rules.wild != "until-zhai":
        rules = replace(rules, zhai=True, to_zhai="raise", fei="plus-two")
    if rules.wild == "always" and rules.opening == "cantonese":
        rules = replace(rules, opening="players+1")
    if rules.wild == "never" and rules.opening == "players":
        rules = replace(rules, opening="cantonese")
    return rules


def without_idle_options(rules: DaHuaRules) -> DaHuaRules:
    """Without the options that need three players or a next round."""
    Calling.start(2, rules)  # refuses rules that two cannot play
    rules = replace(rules, starter="loser", reverse=False, open_many=False, palifico=False)
    return rules if has_exact_calls(rules) else replace(rules, exact=False)


def has_exact_calls(rules: DaHuaRules) -> bool:
    """Whether two players may say exact. Nothing here can solve or certify such a game: a right
    call wins a die back, so a round has a third outcome, whose worth depends on the match.
    """
    return rules.exact == "always"


def check_no_exact_calls(rules: DaHuaRules) -> None:
    if has_exact_calls(rules):
        raise CannotSolve("exact_for_two")


def _as_lone_round(rules: DaHuaRules) -> DaHuaRules:
    """Rules for a stake with the same cups, calls and counts, if a round for dice has any.

    Without pi one player or the other loses one die, so only the chance of winning matters.
    """
    if rules.lose != "die" or rules.max_stake > 1:
        return rules
    cups, calls = rules.dice_per_seat(2), Calling.start(2, rules).ladder.heights
    counted = rules if 5 in cups else replace(rules, straight="plain", five_bonus=False)
    # Few dice lower the opening minimum, perhaps to that of another option.
    for opening in (rules.opening, *DaHuaRules._CHOICES["opening"]):
        with suppress(BadRules):
            lone = replace(counted, lose="stake", dice=cups, dice_left=(), opening=opening)
            if Calling.start(2, lone).ladder.heights == calls:
                return lone
    return rules


def hands_of(rules: DaHuaRules, seat: int) -> dict[Dice, int]:
    """Each sorted hand that a seat can hold, with its number. Books number hands this way."""
    return _numbered(rules.dice_per_seat(2)[seat], rules.sides)


@cache
def _numbered(dice: int, sides: int) -> dict[Dice, int]:
    return {hand: number for number, hand in enumerate(sorted(all_hands(dice, sides)))}
