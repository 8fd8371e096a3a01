"""Judging a user's policy: against a book, and exactly."""

from itertools import product
from random import Random

import numpy as np
import pytest

from shaizhong import Action, DaHua
from shaizhong.bots import arena
from shaizhong.envs import dahua_v0
from shaizhong.solver import CannotSolve
from tests.support.policies import leaning, uniform
from tests.support.refusal import refused

TINY = "plain dice=1 sides=2"


def best_response(policy, rules, seat):
    """A perfect player's value in one seat, by walking every line of a game of one die each."""
    encoding = dahua_v0.Encoding(rules)

    def value(worlds):
        game = worlds[0][1]
        if game.over:
            return sum(p * (g.scores[seat].won - g.scores[seat].lost) for p, g in worlds)
        values = [
            value([(p * chance(g, move), g.apply(g.turn, move)) for p, g in worlds])
            for move in game.legal_moves(game.turn)
        ]
        return max(values) if game.turn == seat else sum(values)

    def chance(game, move):
        if game.turn == seat:
            return 1
        observation = encoding.observe(game.view(game.turn))
        weights = policy(observation) * observation["action_mask"]
        return weights[encoding.action(move)] / weights.sum()

    deals = [DaHua.deal(cups, rules) for cups in product("12", repeat=2)]
    return sum(value([(1 / 4, g) for g in deals if g.cups[seat] == (own,)]) for own in (1, 2))


@pytest.mark.parametrize("policy", [uniform, leaning])
@pytest.mark.parametrize("rules", [TINY, "opening=any dice=1 sides=2 max-stake=4"])
@pytest.mark.slow
def test_exploitability_equals_a_brute_force_best_response(policy, rules):
    first, second = (best_response(policy, rules, seat) for seat in (0, 1))
    guarantee = dahua_v0.exploitability(policy, rules)
    assert guarantee.value == pytest.approx((-second, first))
    assert guarantee.exploitability == pytest.approx((first + second) / 2)


@pytest.mark.slow
def test_a_game_too_large_for_an_exact_answer_is_refused():
    with pytest.raises(CannotSolve):
        dahua_v0.exploitability(uniform, "dahua")


@pytest.mark.parametrize("rules", ["dahua", "taiwan"])
@pytest.mark.slow
def test_a_random_policy_loses_to_a_shipped_book(rules):
    match = dahua_v0.play_book(uniform, rules, rounds=199, seed=1)
    assert match.rounds == 200
    assert match.ci95[0] < match.value < match.ci95[1] < -0.3
    assert dahua_v0.play_book(uniform, rules, rounds=200, seed=1) == match


def test_rules_without_a_book_are_refused():
    with refused("no_book_to_play"):
        dahua_v0.play_book(uniform, "opening=any dice=6,1 sides=5 fei=double")


@pytest.mark.parametrize(
    ("policy", "code"),
    [
        (lambda observation: 7, "policy_shape"),
        (lambda observation: 1 - observation["action_mask"], "policy_weights"),
        (lambda observation: -observation["action_mask"], "policy_weights"),
        (lambda observation: observation["action_mask"] * np.nan, "policy_weights"),
    ],
)
def test_a_faulty_policy_is_told_what_is_wrong(policy, code):
    with refused(code):
        dahua_v0.PolicyBot(policy).choose(DaHua.deal("12", TINY).view(0), Random(0))


def test_a_policy_sits_in_the_arena():
    def opens_at_once(observation):
        weights = observation["action_mask"].astype(float)
        weights[dahua_v0.Encoding("guangdong", 3).action(Action.OPEN)] *= 1e9
        return weights

    mine, *_ = arena(
        [dahua_v0.PolicyBot(opens_at_once), "odds", "odds"], 60, "guangdong", workers=1
    )
    assert mine.loss_rate > 0.5
