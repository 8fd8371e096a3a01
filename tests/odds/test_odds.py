"""The odds against plain enumeration through the referee."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest

from shaizhong import Action, Call, ChuHong, DaHua, DaHuaRules, ShaizhongError, ZuiLu
from shaizhong.dice import all_hands, roll
from shaizhong.games import Calling, parse_rules
from shaizhong.odds import call_chance, expected_throw, expected_turn, kind_chances, throw_chances
from tests.mixes import random_round_rules


def throws(count, sides=6):
    return product(range(1, sides + 1), repeat=count)


def opened_count(cups, rules, call):
    return DaHua.deal(cups, rules).heard(0, call).apply(1, Action.OPEN).result.count


def test_a_calls_chance_is_the_share_of_shakes_in_which_the_referee_upholds_it():
    rng, tried = Random(11), 0
    while tried < 40:
        rules, players = random_round_rules(rng)
        mine, *others = rules.dice_per_seat(players)
        shakes = rules.sides ** sum(others)
        if shakes > 6**5:
            continue
        tried += 1
        hand, call = (
            roll(mine, rng, rules.sides),
            rng.choice(Calling.start(players, rules).legal_calls),
        )
        counts = Counter()
        for cups in product(*(all_hands(size, rules.sides).items() for size in others)):
            ways = 1
            for _, cup_ways in cups:
                ways *= cup_ways
            counts[opened_count([hand, *(cup for cup, _ in cups)], rules, call)] += ways
        for quantity in range(1, max(counts) + 3):
            true = sum(ways for count, ways in counts.items() if count >= quantity)
            asked = Call(quantity, call.face, call.zhai)
            assert call_chance(asked, hand, players, rules) == Fraction(true, shakes), rules


def test_bonuses_and_straights_add_up_over_several_cups():
    rules, call = DaHuaRules.parse("shenzhen"), Call(9, 3)
    gives = Counter(opened_count([cup, "22445"], rules, call) for cup in throws(5))
    true = sum(gives[one] * gives[two] for one, two in product(gives, gives) if 3 + one + two >= 9)
    assert call_chance(call, "13356", 3, rules) == Fraction(true, 6**10)


@pytest.mark.parametrize(
    ("call", "held", "each"),
    [(Call(21, 3), 3, Fraction(1, 3)), (Call(11, 3, True), 2, Fraction(1, 6))],
)
def test_a_full_table_follows_the_binomial(call, held, each):
    needed = range(call.quantity - held, 56)
    expected = sum(comb(55, n) * each**n * (1 - each) ** (55 - n) for n in needed)
    assert call_chance(call, "13356", 12) == expected


def test_a_call_of_1s_counts_each_once():
    assert call_chance(Call(3, 1), "11344", 2, "joker") == 1 - Fraction(5, 6) ** 5


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ((Call(3, 3), "1335"), "dice_count"),
        ((Call(3, 3), "13356", 13), "player_count"),
        ((Call(3, 5), "11", 2, "plain dice=2 sides=4"), "no_such_face"),
    ],
)
def test_bad_questions_are_refused(arguments, code):
    with pytest.raises(ShaizhongError) as caught:
        call_chance(*arguments)
    assert caught.value.code == code


# A game, the throw that sets a mark in it, and that mark.
POSITIONS = [
    (ZuiLu.start(), None, None),
    (ZuiLu.start(), "22214", 5),
    *(
        (ChuHong.start(2, f"{reading} ante=1000"), throw, mark)
        for reading in ("modern", "manual")
        for throw, mark in [(None, None), ("4225", 9), ("4155", 11)]
    ),
]


@pytest.mark.parametrize(("game", "throw", "mark"), POSITIONS)
def test_expected_results_match_playing_every_throw(game, throw, mark):
    game = game.throw(throw) if throw else game
    after = [game.throw(dice) for dice in throws(game.dice_to_roll(0)[0])]
    again = Counter(g.mark and g.mark.points for g in after if g.turn == game.turn)
    kinds = Counter(g.last.throw.kind for g in after)
    assert kind_chances(game.rules) == {kind: Fraction(n, len(after)) for kind, n in kinds.items()}
    for side in ("won", "lost"):
        once = Fraction(sum(getattr(g.scores[game.turn], side) for g in after), len(after))
        assert getattr(expected_throw(game.rules, mark), side) == once
        # A turn is worth its first throw, and then whatever turn that throw leaves to play.
        rest = sum(n * getattr(expected_turn(game.rules, m), side) for m, n in again.items())
        assert getattr(expected_turn(game.rules, mark), side) == once + rest / len(after)


@pytest.mark.parametrize(("game", "dice"), [("zuilu", 5), ("chuhong", 4)])
def test_each_throws_chance(game, dice):
    ways = Counter(tuple(sorted(throw)) for throw in throws(dice))
    chances = throw_chances(parse_rules(game))
    assert {throw.dice: chance * 6**dice for throw, chance in chances.items()} == ways


def test_a_mark_must_be_a_contest_throws_points():
    with pytest.raises(ShaizhongError, match="from 9 to 12"):
        expected_turn(parse_rules("chuhong"), 13)


def test_a_call_given_as_text_is_pointed_to_the_reader():
    with pytest.raises(TypeError, match="read_move"):
        call_chance("4x3", "13356")
