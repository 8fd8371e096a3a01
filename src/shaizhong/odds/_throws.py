"""The odds of Zui Lü and Chu Hong."""

from fractions import Fraction
from typing import TypeAlias

from msgspec import Struct

from shaizhong.dice import all_hands
from shaizhong.errors import IllegalMove
from shaizhong.games import ChuHongRules, Mark, ZuiLuRules, start_game
from shaizhong.games._internal import Kind, Throw

BowlRules: TypeAlias = ZuiLuRules | ChuHongRules


class Expected(Struct, frozen=True):
    """What the thrower wins and loses on average, if any pot can always pay."""

    won: Fraction
    lost: Fraction

    @property
    def net(self) -> Fraction:
        return self.won - self.lost


def throw_chances(rules: BowlRules) -> dict[Throw, Fraction]:
    """Every throw of a game, with its chance."""
    count, _ = start_game(rules, 2).dice_to_roll(0)
    return {rules.score(dice): Fraction(ways, 6**count) for dice, ways in all_hands(count).items()}


def kind_chances(rules: BowlRules) -> dict[Kind, Fraction]:
    """The chance that a throw is a ``win``, a ``lose``, a ``contest`` or ``void``."""
    kinds: tuple[Kind, ...] = ("win", "lose", "contest", "void")
    chances = dict.fromkeys(kinds, Fraction())
    for throw, chance in throw_chances(rules).items():
        chances[throw.kind] += chance
    return chances


def expected_throw(rules: BowlRules, mark: int | None = None) -> Expected:
    """The average result of one throw. ``mark`` is the points of a contest throw to beat."""
    rival = checked_mark(rules, mark)
    won = lost = Fraction()
    for throw, chance in throw_chances(rules).items():
        outcome = rules.outcome(throw, rival)
        won += chance * outcome.won
        lost += chance * outcome.lost
    return Expected(won, lost)


def expected_turn(rules: BowlRules, mark: int | None = None) -> Expected:
    """The average result of a whole turn, with all the further throws that it earns."""
    rival = checked_mark(rules, mark)
    repeats = clears_mark = Fraction()
    for throw, chance in throw_chances(rules).items():
        outcome = rules.outcome(throw, rival)
        if not outcome.again:
            continue
        if isinstance(rules, ChuHongRules) and rules.mark_after(outcome, rival) != rival:
            clears_mark += chance
        else:
            repeats += chance
    first = expected_throw(rules, mark)
    won, lost = first.won, first.lost
    if clears_mark:
        rest = expected_turn(rules)
        won, lost = won + clears_mark * rest.won, lost + clears_mark * rest.lost
    # A repeat puts the thrower back where the turn began, so the series is geometric.
    return Expected(won / (1 - repeats), lost / (1 - repeats))


def checked_mark(rules: BowlRules, points: int | None) -> Mark | None:
    """Another seat's contest throw of so many points."""
    if points is None:
        return None
    possible = {throw.points for throw in throw_chances(rules) if throw.points is not None}
    if points not in possible:
        raise IllegalMove("no_such_mark", mark=points, low=min(possible), high=max(possible))
    return Mark(1, points)
