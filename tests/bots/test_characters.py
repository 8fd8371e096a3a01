"""The reader keeps to its definition, and the novice and the bluffer to their characters."""

from itertools import product
from math import exp, prod
from random import Random

import pytest

from shaizhong import Action, Call, DaHua
from shaizhong.bots import arena, get_bot
from shaizhong.dice import roll
from shaizhong.notation import play
from tests.mixes import random_play


def chances_by_brute_force(view, calls):
    rules, others = view.rules, [seat for seat in range(view.players) if seat != view.seat]
    sizes, faces = rules.dice_per_seat(view.players), range(1, rules.sides + 1)
    true, total = dict.fromkeys(calls, 0), 0
    for cups in product(*(product(faces, repeat=sizes[seat]) for seat in others)):
        held = dict(zip(others, cups, strict=True))
        weight = prod(exp(rules.count(held[by], call)) for by, call in view.history if by in held)
        total += weight
        for call in calls:
            if sum(rules.count(cup, call) for cup in (view.dice, *cups)) >= call.quantity:
                true[call] += weight
    return {call: round(weight / total, 10) for call, weight in true.items()}


@pytest.mark.parametrize(
    ("rules", "players"), [("dice=2 sides=3", 3), ("joker dice=2,1,1 sides=4", 3), ("dice=3", 2)]
)
def test_reader_keeps_to_its_definition(rules, players):
    rng, moves = Random(3), []
    while len(moves) < 40:
        for *_, game in random_play(DaHua.start(players, rules), rng):
            view = game.view(game.turn)
            last, raises = view.calling.last, view.calling.legal_calls
            if last and raises:
                chances = chances_by_brute_force(view, [last, *raises])
                best = max(raises, key=chances.get)
                moves.append(Action.OPEN if 1 - chances[last] > chances[best] + 1e-9 else best)
                assert get_bot("reader").choose(view, rng) == moves[-1], game
    assert 0 < moves.count(Action.OPEN) < len(moves)


def test_reader_believes_a_call_that_odds_opens():
    view = play(DaHua.deal(["44445", "14446"]), "6x4").view(1)
    assert get_bot("odds").choose(view, Random(0)) is Action.OPEN
    assert get_bot("reader").choose(view, Random(0)) == Call(7, 4)


def first_calls_holding_none(name):
    rng = Random(1)
    views = [DaHua.deal([roll(5, rng)] * 4).view(0) for _ in range(300)]
    held = [view.rules.count(view.dice, get_bot(name).choose(view, rng)) for view in views]
    return held.count(0) / len(held)


def test_the_novice_calls_what_it_holds_and_the_bluffer_often_does_not():
    assert first_calls_holding_none("novice") < 0.03
    assert first_calls_holding_none("bluffer") > 0.25


@pytest.mark.slow
def test_the_novice_is_beatable_but_no_fool():
    assert arena(["novice", "reader", "reader"], 600, workers=1)[0].ci95[0] > 1 / 3
    assert arena(["novice", "random"], 200, workers=1)[0].loss_rate < 0.2


def test_the_bluffer_opens_and_pis_out_of_turn_and_the_novice_waits():
    view = play(DaHua.deal(["13356", "23555", "22446"], "max-stake=2"), "9x3").view(2)

    def moves(name):
        return {get_bot(name).choose(view, Random(seed)) for seed in range(40)}

    assert moves("bluffer") == {None, Action.OPEN, Action.PI}
    assert moves("novice") == {None}
