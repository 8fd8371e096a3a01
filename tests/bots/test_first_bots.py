"""The random and odds bots."""

from collections import Counter
from random import Random

import pytest

from shaizhong import Action, Call, ChuHong, DaHua, ZuiLu
from shaizhong.bots import get_bot
from shaizhong.notation import play
from shaizhong.odds import call_chance
from tests.mixes import random_play, random_rules

both = pytest.mark.parametrize("name", ["random", "odds"])


def choice(name, game, seat=None, seed=0):
    return get_bot(name).choose(game.view(game.turn if seat is None else seat), Random(seed))


def positions(count):
    rng = Random(17)
    for _ in range(count):
        rules, players = random_rules(rng)
        for *_, game in random_play(DaHua.start(players, rules), rng):
            yield game


@both
@pytest.mark.slow
def test_a_bot_moves_legally_when_awaited_and_at_no_other_time(name):
    for seed, game in enumerate(positions(100)):
        for seat in range(game.players):
            move = choice(name, game, seat, seed)
            assert move in (game.legal_moves(seat) if seat in game.awaited else [None]), game


@both
def test_no_bot_calls_wild_below_what_fei_demands(name):
    game = play(DaHua.deal(["22356", "11444"], "fei=double"), "3个4斋")
    moves = {choice(name, game, seed=seed) for seed in range(300)}
    calls = [move for move in moves if isinstance(move, Call)]
    assert min(call.quantity for call in calls if not call.zhai) == 6


@both
def test_after_the_top_call_a_bot_opens(name):
    assert choice(name, play(DaHua.deal(["11111", "11111"]), "10个1")) is Action.OPEN


@both
@pytest.mark.parametrize("game", [ZuiLu.start(), ChuHong.start(throw_for_order=True)])
def test_in_the_old_games_a_bot_throws(name, game):
    assert choice(name, game) is Action.ROLL


def test_random_makes_every_move_about_as_often():
    game = play(DaHua.deal(["13356", "23555"], "max-stake=2"), "10个5")
    bot, rng = get_bot("random"), Random(1)
    counts = Counter(bot.choose(game.view(1), rng) for _ in range(5000))
    assert set(counts) == set(game.legal_moves(1))
    assert all(900 < count < 1100 for count in counts.values())


@pytest.mark.slow
def test_odds_keeps_to_its_definition():
    opens = raises = 0
    for game in positions(60):
        view = game.view(game.turn)
        if view.shaking or not view.calling.legal_calls or game.players > 4:
            continue
        last, calls = view.calling.last, view.calling.legal_calls
        chances = [call_chance(call, view.dice, game.players, game.rules) for call in calls]
        false = 1 - call_chance(last, view.dice, game.players, game.rules) if last else 0
        best = calls[chances.index(max(chances))]
        assert choice("odds", game) == (Action.OPEN if false > max(chances) else best)
        opens, raises = opens + (false > max(chances)), raises + (false <= max(chances))
    assert min(opens, raises) > 20


@pytest.mark.parametrize(
    ("said", "move"), [((), Call(3, 3)), (("3x3",), Call(3, 5)), (("6x4",), Action.OPEN)]
)
def test_odds_in_the_standard_example(said, move):
    assert choice("odds", play(DaHua.deal(["13356", "23555"]), *said)) == move


def test_odds_shakes_straights_again_and_keeps_the_rest():
    game = DaHua.start(2, "club").apply(0, Action.ROLL, "23456").apply(1, Action.ROLL, "22456")
    assert [choice("odds", game, seat) for seat in (0, 1)] == [Action.ROLL, Action.KEEP]


def test_odds_never_starts_a_pi_and_answers_one_by_opening():
    game = play(DaHua.deal(["22446", "22446"], "max-stake=8"), "10x3")
    assert choice("odds", game) is Action.OPEN
    assert choice("odds", play(game, "pi")) is Action.OPEN
