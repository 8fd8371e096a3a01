"""The states of a two-player match, and the round that is played in each.

Without pi a round has two outcomes, and the match's value after each is a constant. So the round is
the plain game for ±1 with those cups, and one book for each round plays the whole match.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace as replace_struct

from shaizhong.games import DaHuaRules, Match, Result
from shaizhong.solver._canonical import canonical_rules, check_no_exact_calls, without_idle_options
from shaizhong.solver._errors import CannotSolve


class State(NamedTuple):
    dice: tuple[int, ...]
    starter: int


class Step(NamedTuple):
    #: The round's canonical rules.
    game: DaHuaRules
    #: By the seat that loses: the next state after a duel, and after a third straight.
    after_duel: tuple[State, ...]
    after_straight: tuple[State, ...]


def is_match(rules: DaHuaRules) -> bool:
    """With ``dice-left`` they stand for one round of a match."""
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


def first_state(rules: DaHuaRules) -> State:
    return State(rules.dice_per_seat(2), 0)


@lru_cache(maxsize=32)
def steps_of(rules: DaHuaRules) -> dict[State, Step]:
    """Every state in which both have dice, each after all those that it leads to.

    Some come up only when a larger match has come down to two.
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
