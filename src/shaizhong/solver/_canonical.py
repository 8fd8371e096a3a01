"""One form for all the rules that make the same two-player game, and the numbering of hands."""

from dataclasses import replace
from functools import cache, lru_cache

from shaizhong.dice import Dice, all_hands
from shaizhong.games import DaHuaRules


@lru_cache(maxsize=256)
def canonical_rules(rules: DaHuaRules, starter: int = 0) -> DaHuaRules:
    """The same game for two, with the first caller in seat 0, and with the options that make no
    difference at their defaults.
    """
    dice = rules.dice_per_seat(2)
    first, second = dice[starter], dice[1 - starter]
    rules = replace(
        rules, dice=first if first == second else (first, second), say_fei=False, open="anyone"
    )
    if rules.straight == "plain":
        rules = replace(rules, straight_is="no-pair")
    if rules.wild != "until-zhai":
        rules = replace(rules, zhai=True, to_zhai="raise", fei="plus-two")
    if rules.wild == "always" and rules.opening == "cantonese":
        rules = replace(rules, opening="players+1")
    return rules


def hands_of(rules: DaHuaRules, seat: int) -> dict[Dice, int]:
    """Each sorted hand that a seat can hold, with its number. Books number hands this way."""
    return _numbered(rules.dice_per_seat(2)[seat], rules.sides)


@cache
def _numbered(dice: int, sides: int) -> dict[Dice, int]:
    return {hand: number for number, hand in enumerate(sorted(all_hands(dice, sides)))}
