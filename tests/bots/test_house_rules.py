"""The bots under reversing, opening several, and matches for dice."""

import json
from itertools import product
from random import Random

import numpy as np
import pytest

from shaizhong.bots import arena, get_bot
from shaizhong.bots._engine.stakes import SeatStakes, match_chance
from shaizhong.bots._estimation import STRANGER, estimate, suit_of
from shaizhong.bots._master import book_for
from shaizhong.bots._roster import master_exploitability
from shaizhong.bots._simulation import play_out
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, OpenMany, Reversal
from shaizhong.notation import play
from shaizhong.solver import find_book
from tests.mixes import random_round_rules
from tests.support.terminal import printed


def figures(game, *also, seat=None):
    view = game.view(game.turn if seat is None else seat)
    return estimate(view, [STRANGER] * view.players, also).by_move


def by_recursion(own, others):
    others = [held for held in others if held]
    if not own or not others:
        return float(own > 0)
    fewer = ([*others[:at], held - 1, *others[at + 1 :]] for at, held in enumerate(others))
    return (by_recursion(own - 1, others) + sum(by_recursion(own, each) for each in fewer)) / (
        len(others) + 1
    )


def test_the_chance_of_a_match_is_that_of_its_rounds_played_out():
    for own, *others in [*product((1, 2, 3), repeat=3), (6, 5), (1, 2, 1, 2), (4, 0, 2)]:
        assert match_chance(own, tuple(others)) == pytest.approx(
            by_recursion(own, others), abs=1e-4
        )
    assert match_chance(6, (6,) * 11) == pytest.approx(1 / 12, abs=1e-3)


def test_in_a_match_a_stake_counts_only_as_far_as_the_dice_go():
    view = DaHua.deal(["2", "23456", "345"], "lose=die dice-left=1,5,3").view(0)
    stakes = SeatStakes(view, chances=None)
    assert stakes.worth({0: 1}) == stakes.worth({0: 3}) == -1
    assert stakes.worth({1: 2}) > stakes.worth({1: 1}) > stakes.worth({})


def test_two_impossible_calls_are_both_opened_and_a_true_one_is_left():
    game = DaHua.deal(["23456", "23456", "22333"], "open-many=yes")
    assert figures(play(game, "11x5", "12x5"))[OpenMany(2)].probability > 0.99
    game = DaHua.deal(["23456", "23456", "22222"], "open-many=yes")
    assert figures(play(game, "4x2", "12x5"))[OpenMany(2)].probability == 0


def test_a_call_is_false_whenever_a_lower_one_of_its_face_is():
    game = play(DaHua.deal(["23456", "23456", "22446"], "open-many=yes"), "5x3", "6x3")
    others = estimate(game.view(2), [STRANGER] * 3).counts[:2, suit_of(Call(5, 3))]
    under_five = np.convolve(*others)[:5].sum()
    assert figures(game)[OpenMany(2)].win == pytest.approx(under_five, abs=1e-4)


def test_a_reversal_is_made_with_a_sure_call_and_not_with_a_bluff():
    sure = play(DaHua.deal(["23456", "55555", "22333"], "reverse=yes opening=any"), "2x3")
    assert sum(o.probability for m, o in figures(sure).items() if type(m) is Reversal) > 0.5
    bluff = figures(play(sure, "7x5"), Reversal(9, 6), Call(9, 6))
    assert bluff[Reversal(9, 6)].value < bluff[Call(9, 6)].value
    assert not any(option.probability for move, option in bluff.items() if type(move) is Reversal)


def test_an_exact_call_is_worth_more_to_a_short_cup():
    def exact(rules):
        game = play(DaHua.deal(["3", "4", "33"], f"dudo {rules}"), "3x3")
        return figures(game, seat=2)[EXACT]

    short, full = exact("dice=3 dice-left=1,1,2"), exact("dice=2 dice-left=1,1,2")
    assert short.win == pytest.approx(full.win)
    assert short.value > full.value


def test_master_makes_every_new_move():
    rng, made = Random(1), set()
    for rules, other in (
        ("reverse=yes open-many=yes open=next", "random"),
        ("dudo dice-left=2,1,1,2", "novice"),
    ):
        for starter in range(40):
            bots = [get_bot(each) for each in ("master", other, other, "master")]
            steps = play_out(DaHua.start(4, rules, starter=starter % 4), bots, rng)
            made |= {move if move is EXACT else type(move) for _, move, *_ in steps}
    assert made >= {Reversal, OpenMany, EXACT}


@pytest.mark.parametrize("name", ["odds", "reader"])
def test_the_baselines_use_no_new_move(name):
    rng = Random(2)
    for _ in range(60):
        rules, players = random_round_rules(rng)
        steps = play_out(DaHua.start(players, rules), [get_bot(name)] * players, rng)
        assert {type(move) for _, move, *_ in steps} <= {Call, Action}


@pytest.mark.parametrize("name", ["odds", "reader"])
def test_the_baselines_count_the_actual_cups(name):
    def answer(rules, cups):
        return get_bot(name).choose(play(DaHua.deal(cups, rules), "3x4").view(1), Random(0))

    assert answer("dudo dice-left=1,2,1", ["4", "23", "4"]) is Action.OPEN
    assert answer("dudo dice-left=5,2,5", ["44444", "23", "44444"]) is not Action.OPEN


def test_a_rounds_book_is_no_guarantee_for_a_match():
    assert book_for(DaHua.deal(["13356", "23555"], "lose=die").view(0)) is not None
    assert master_exploitability(DaHuaRules.parse("lose=die")) is None


def test_a_matchs_guarantee_is_its_books():
    whole = find_book("dudo").guarantee.exploitability
    assert master_exploitability(DaHuaRules.parse("dudo")) == pytest.approx(whole)
    for rules in ("dudo dice-left=2,3", "dudo max-stake=2"):
        assert master_exploitability(DaHuaRules.parse(rules)) is None


def test_the_arena_plays_whole_matches():
    rules = "dudo dice=2"
    seats = json.loads(
        printed("arena", "shark", "odds", "novice", "--rules", rules, "--rounds", 6, "--json")
    )["seats"]
    assert sum(seat["win_rate"] for seat in seats) == pytest.approx(1)
    assert all(
        low <= seat["win_rate"] <= high for seat in seats for low, high in [seat["win_ci95"]]
    )
    assert sum(seat["mean_stake_lost"] for seat in seats) >= 4
    assert "Matches won" in printed("arena", "odds", "odds", "--rules", rules, "--rounds", 2)


def test_the_arena_counts_every_duel():
    class OpensAll:
        def choose(self, view, rng):
            if view.seat != view.calling.turn and not view.shaking:
                return None
            many = [move for move in view.legal_moves if isinstance(move, OpenMany)]
            return many[-1] if many else view.legal_moves[0]

    standings = arena([OpensAll()] * 3, 30, "open-many=yes", workers=1)
    assert sum(standing.mean_stake_lost for standing in standings) == pytest.approx(2)
