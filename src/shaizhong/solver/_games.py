"""Which two-player game some rules make: a round in one standard form, or a match of rounds.

Without pi a round has two outcomes, and the match's value after each is a constant. So each round
of a match is the plain game for ±1 with those cups, and a book for each round plays the match.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace as replace_struct

from shaizhong.dice import Dice, all_hands
from shaizhong.errors import BadRules, CannotSolve
from shaizhong.games import Calling, DaHuaRules, Match, Result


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
    """For a round of a match, rules under ``lose=stake`` that make the same game, if any do.

    Without pi one player or the other loses one die, so only the chance of winning matters.
    """
    if rules.lose != "die" or rules.max_stake > 1:
        return rules
    cups, calls = rules.dice_per_seat(2), Calling.start(2, rules).ladder.heights
    counted = rules if 5 in cups else replace(rules, straight="plain", five_bonus=False)
    # Few dice lower the opening minimum, perhaps to that of another option.
    openings: list[Any] = [rules.opening, *DaHuaRules.choices("opening")]
    for opening in openings:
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


class State(NamedTuple):
    """Where a match stands between rounds."""

    dice: tuple[int, ...]
    starter: int


class Step(NamedTuple):
    """The round that is played in a state, and the states that it can lead to."""

    #: The round's canonical rules.
    game: DaHuaRules
    #: By the seat that loses: the next state after a duel, and after a third straight.
    after_duel: tuple[State, ...]
    after_straight: tuple[State, ...]


def is_match(rules: DaHuaRules) -> bool:
    """Whether the rules stand for a whole match. With ``dice-left`` they stand for one round."""
    return rules.lose == "die" and not rules.dice_left


def check_solvable(rules: DaHuaRules) -> None:
    check_no_exact_calls(rules)
    if rules.lose == "die" and rules.max_stake > 1:
        raise CannotSolve("match_with_pi")


def canonical_game(rules: DaHuaRules, starter: int = 0) -> DaHuaRules:
    """As ``canonical_rules``, but a match stays a match."""
    if not is_match(rules):
        return canonical_rules(rules, starter)
    first, second = (rules.dice_per_seat(2)[seat] for seat in (starter, 1 - starter))
    dice = first if first == second else (first, second)
    plain = without_idle_options(rules)
    return replace(plain, dice=dice, starter=rules.starter, say_fei=False, open="anyone")


@lru_cache(maxsize=32)
def steps_of(rules: DaHuaRules) -> dict[State, Step]:
    """Every state in which both have dice, each after all those that it leads to.

    Some come up only when a match of more players has come down to two.
    """
    cups = product(*(range(1, full + 1) for full in rules.dice_per_seat(2)))
    states = [State(dice, starter) for dice in sorted(cups, key=sum) for starter in (0, 1)]
    return {state: _step(Match(rules, *state)) for state in states}


def rounds_of(rules: DaHuaRules) -> list[DaHuaRules]:
    """The different games that a match is made of, smallest first."""
    return list(dict.fromkeys(step.game for step in steps_of(rules).values()))


def _step(match: Match) -> Step:
    round_ = match.next_round()

    def after(result: Result) -> State:
        then = match.after(replace_struct(round_, result=result))
        return State(then.dice, then.starter)

    return Step(
        canonical_rules(round_.rules, match.starter),
        tuple(after(Result(loser, 1 - loser, 1, None, "open")) for loser in (0, 1)),
        tuple(after(Result(loser, None, 1, None, "straight")) for loser in (0, 1)),
    )
