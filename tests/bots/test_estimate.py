"""The full-table method: what it believes, and what it makes of each move."""

from random import Random

import numpy as np
import pytest

from shaizhong import Action, Call, DaHua
from shaizhong.bots import arena, get_bot
from shaizhong.bots._base import lowest_raises
from shaizhong.bots._hands import suit_of
from shaizhong.bots._master.belief_update import belief_after_calls
from shaizhong.bots._master.bot import FullTableBot
from shaizhong.bots._master.estimate import estimate
from shaizhong.bots._master.networks import shipped_networks
from shaizhong.bots._master.opponent_model import likelihoods
from shaizhong.bots._master.precomputed import precomputed_for, tail_chance
from shaizhong.bots._master.public_belief import KINDS
from shaizhong.dice import all_hands, roll
from shaizhong.notation import play
from shaizhong.odds import call_chance
from tests.mixes import random_play, random_rules

CUPS = ["13356", "23555", "22446", "11234", "66652", "44413"] * 2


def after(*said, players=3, rules="", seat=None):
    game = play(DaHua.deal(CUPS[:players], rules), *said)
    return game.view(game.turn if seat is None else seat)


def options(view, also=()):
    return {option.move: option for option in estimate(view, also).options}


def mean(counts):
    return sum(count * chance for count, chance in enumerate(counts))


def test_every_figure_is_a_probability_under_any_options():
    rng, checked = Random(8), 0
    while checked < 300:
        rules, players = random_rules(rng)
        for *_, game in random_play(DaHua.start(players, rules), rng):
            view = game.view(rng.choice([game.turn, rng.randrange(players)]))
            if view.shaking or not view.legal_moves:
                continue
            odd_move, other = rng.choice(view.legal_moves), (view.seat + 1) % players
            estimated, checked = estimate(view, [odd_move]), checked + 1
            moves = [option.move for option in estimated.options]
            assert len(set(moves)) == len(moves)
            assert {odd_move} <= set(moves) <= {None, *view.legal_moves}
            assert sum(option.probability for option in estimated.options) == pytest.approx(1)
            assert all(0 <= o.win <= 1 and 0 <= o.true <= 1 for o in estimated.options), game
            hands, size = estimated.hands(other), rules.dice_per_seat(players)[other]
            assert hands.keys() == all_hands(size, rules.sides).keys()
            assert sum(hands.values()) == pytest.approx(1, abs=1e-4)
            call = Call(1, rules.sides)
            given = sum(chance * rules.count(hand, call) for hand, chance in hands.items())
            assert mean(estimated.counts(other, call)) == pytest.approx(given, abs=1e-4)


def test_cups_add_up_to_the_exact_odds():
    rng = Random(2)
    for _ in range(40):
        rules, players = random_rules(rng)
        game = DaHua.deal([roll(n, rng, rules.sides) for n in rules.dice_per_seat(players)], rules)
        call, hand = rng.choice(game.calling.legal_calls), game.cups[0]
        needed = np.array(call.quantity - rules.count(hand, call))
        chance = tail_chance(precomputed_for(rules, players).odds[0], 0, suit_of(call), needed)
        assert chance == pytest.approx(float(call_chance(call, hand, players, rules)), abs=1e-9)


@pytest.mark.parametrize("name", ["odds", "reader"])
@pytest.mark.parametrize("rules", ["dahua", "shenzhen"])
def test_it_knows_with_which_hands_a_baseline_makes_a_call(name, rules):
    said, hands = ("5x3", "5x5", "6x3"), precomputed_for(after(rules=rules).rules, 3).hands.all
    games = [play(DaHua.deal([hand, *CUPS[1:3]], rules), *said) for hand in hands]
    moves = [get_bot(name).choose(game.view(0), Random(0)) for game in games]
    public = belief_after_calls(games[0].view(0))
    for call in lowest_raises(games[0].view(0)):
        batch = np.array([suit_of(call)]), np.array([call.quantity])
        chances = likelihoods(shipped_networks().opponent_model, public, *batch)[
            0, KINDS.index(name)
        ]
        assert (chances > 0.5).tolist() == [move == call for move in moves]


def test_calling_a_face_twice_shows_more_of_it():
    fives = Call(1, 5)
    once = mean(estimate(after("4x5")).counts(0, fives))
    twice = mean(estimate(after("4x5", "4x6", "5x2", "5x5")).counts(0, fives))
    assert 5 / 3 < once < twice


def test_a_jump_shows_that_a_seat_is_no_baseline():
    plain, jumping = (estimate(after(call)).kinds(0) for call in ("4x5", "6x5"))
    assert plain["odds"] + plain["reader"] > 0.3
    assert jumping["odds"] + jumping["reader"] < 0.05


@pytest.mark.parametrize(
    ("players", "call"), [(2, "8x5"), (2, "10x4"), (3, "12x6"), (6, "22x2 zhai"), (12, "45x5")]
)
def test_an_absurd_call_is_opened_and_not_believed(players, call):
    view = after(call, players=players)
    best = estimate(view).options[0]
    assert (best.move, best.probability) == (Action.OPEN, pytest.approx(1))
    assert best.win > 0.8
    assert mean(estimate(view).counts(0, view.calling.last)) < 3.6


@pytest.mark.parametrize(
    ("players", "call"), [(2, Call(9, 2)), (4, Call(17, 4)), (12, Call(50, 2))]
)
def test_an_absurd_call_of_ones_own_is_judged_and_never_made(players, call):
    option = options(after(players=players), [call])[call]
    assert option.probability == 0
    assert option.win < 0.15


def test_what_its_own_dice_settle_is_certain():
    proved = options(after("3x5", players=2))[Action.OPEN]
    assert (proved.win, proved.probability) == (0, 0)
    assert options(after("6x4", players=2))[Action.OPEN].win == 1


def test_out_of_turn_it_lets_a_likely_call_stand_and_may_open_a_hopeless_one():
    assert options(after("5x4", players=4, seat=2))[None].probability == 1
    assert options(after("14x3", players=4, seat=2))[Action.OPEN].win > 0.97


def test_it_pis_a_hopeless_call_and_gives_up_a_hopeless_duel():
    def best(*said):
        return estimate(after(*said, rules="max-stake=4")).options[0].move

    assert best("12x4") is Action.PI
    assert best("12x4", "pi") is Action.GIVE_UP
    assert best("4x3", "pi") is Action.PI


@pytest.mark.parametrize(("straight_is", "again"), [("no-pair", True), ("all-different", False)])
def test_it_risks_a_third_straight_only_where_that_is_rare(straight_is, again):
    game = DaHua.start(3, f"straight=reshake straight-is={straight_is}")
    moves = []
    for _ in range(2):
        game = game.apply(0, Action.ROLL, "23456")
        moves.append(get_bot("master").choose(game.view(0), Random(0)))
    assert moves == [Action.ROLL, Action.ROLL if again else Action.KEEP]


def test_a_round_of_hundreds_of_calls_is_still_read():
    game = DaHua.deal(CUPS, "opening=any")
    for _ in range(300):
        game = game.apply(game.turn, game.calling.legal_calls[0])
    assert estimate(game.view(game.turn)).options[0].move is Action.OPEN


def test_a_seat_with_nothing_to_say_has_no_estimate():
    with pytest.raises(ValueError, match="may now speak"):
        estimate(after("4x5", seat=0))


def test_a_first_call_does_not_give_the_hand_away():
    hands, none, most = all_hands(5, 6), 0, 0
    for hand, ways in hands.items():
        view = DaHua.deal([hand, *CUPS[:3]]).view(0)
        for call, chance in FullTableBot().policy(view).items():
            none += ways * chance * (view.rules.count(hand, call) == 0) / 6**5
            most += ways * chance * (view.rules.count(hand, call) >= 2) / 6**5
    assert min(none, most) > 0.1


@pytest.mark.parametrize(("among", "rounds"), [("odds", 300), ("reader", 150), ("novice", 240)])
def test_the_shipped_weights_beat_the_other_bots(among, rounds):
    assert arena(["master", among, among], rounds, workers=1)[0].ci95[1] < 0.85 / 3
