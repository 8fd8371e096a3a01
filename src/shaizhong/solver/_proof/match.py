"""From the guarantee of each round to that of a whole match, by backward induction."""

from collections.abc import Mapping

from shaizhong.games import DaHuaRules
from shaizhong.solver._book import Guarantee
from shaizhong.solver._match_states import State, first_state, steps_of
from shaizhong.solver._proof.shakes import third_straight


def match_guarantee(rules: DaHuaRules, rounds: Mapping[DaHuaRules, Guarantee]) -> Guarantee:
    """Winning the match is +1, and losing it -1."""
    first, second = (least_values(rules, rounds, seat)[first_state(rules)] for seat in (0, 1))
    return Guarantee((first, -second))


def least_values(
    rules: DaHuaRules, rounds: Mapping[DaHuaRules, Guarantee], seat: int
) -> dict[State, float]:
    """What a seat is sure to get from each state on, if it plays each round from its book."""
    values: dict[State, float] = {}

    def value_of(state: State) -> float:
        return values[state] if all(state.dice) else 1.0 if state.dice[seat] else -1.0

    for state, step in steps_of(rules).items():
        low, high = rounds[step.game].value
        wins = (1 + (low if state.starter == seat else -high)) / 2
        won, lost = value_of(step.after_duel[1 - seat]), value_of(step.after_duel[seat])
        # The opponent can always lose a round on purpose, and will if that serves it.
        value = min(wins * won + (1 - wins) * lost, won)
        # A third straight has no winner, so another seat may start. Count that only if it hurts.
        for loser, (duel, straight) in enumerate(zip(*step[1:], strict=True)):
            at_most = third_straight(step.game, int(loser != state.starter))
            value -= at_most * max(value_of(duel) - value_of(straight), 0)
        values[state] = value
    return values
