"""A move that the host can force tells nothing of the dice of a player who is there."""

import pytest

from shaizhong._table import play_clock
from tests.support.bench import Bench
from tests.support.refusal import refused

HANDS = ("22223", "55554", "66663", "11111")


def by_moving_on(bench):
    bench.send("A", "move_on")


def by_a_bot(bench):
    bench.send("A", "hand_to_bot", player=2, bot="reader")
    bench.let_bots_move()


def by_removal(bench):
    bench.send("A", "remove", player=2)
    bench.let_bots_move()


def by_a_shorter_clock(bench):
    bench.send("A", "configure", clock=5)
    bench.now += 5000
    bench.transact(play_clock)


def forced_moves(force, *, online="AB", waited=0, **house):
    moves = set()
    for hand in HANDS:
        bench = Bench(**house)
        bench.connect(*online)
        bench.start("13356", hand)
        bench.play("A 3x2")
        bench.now += waited
        force(bench)
        assert bench.round["moves"][1]["auto"]
        moves.add(bench.round["moves"][1]["move"])
    return moves


@pytest.mark.parametrize("force", [by_moving_on, by_a_bot, by_removal, by_a_shorter_clock])
@pytest.mark.parametrize("clock", [0, 60])
def test_a_player_who_is_here_is_moved_blind(force, clock):
    assert forced_moves(force, waited=19_999, clock=clock) == {"3x3"}


@pytest.mark.parametrize("force", [by_moving_on, by_a_bot, by_removal])
@pytest.mark.parametrize("excuse", [{"waited": 20_000}, {"online": "A"}])
def test_a_player_who_is_away_or_holds_things_up_is_moved_with_their_dice(force, excuse):
    assert len(forced_moves(force, **excuse)) > 1


def test_the_clock_that_a_round_began_with_plays_the_dice():
    def by_the_clock(bench):
        bench.transact(play_clock)

    assert len(forced_moves(by_the_clock, waited=5000, clock=5)) > 1


@pytest.mark.parametrize("meanwhile", [0, 600])
def test_a_clock_that_is_let_out_and_shortened_again_moves_blind(meanwhile):
    def force(bench):
        bench.send("A", "configure", clock=meanwhile)
        by_a_shorter_clock(bench)

    assert forced_moves(force, clock=5) == {"3x3"}


def test_keeping_the_table_waiting_gives_away_only_that_move():
    moves = set()
    for hand in HANDS:
        bench = Bench()
        bench.connect("A", "B")
        bench.start()
        bench.play("A 3x2")
        bench.now += 20_000
        by_a_bot(bench)
        bench.send("A", "void")
        bench.start("13356", hand)
        bench.play("A 3x2")
        bench.let_bots_move()
        moves.add(bench.round["moves"][1]["move"])
    assert moves == {"3x3"}


def test_a_blind_move_opens_a_call_that_is_too_high_for_anybody():
    bench = Bench()
    bench.connect("A", "B")
    bench.start("13356", "66666")
    bench.play("A 7x6")
    bench.send("A", "move_on")
    assert bench.round["moves"][-1]["move"] == "open"


def test_moving_on_for_an_absent_player_leaves_a_present_ones_straight():
    bench = Bench("ABC", rules="club")
    bench.connect("A", "B")
    bench.start("11111", "23456", "22222")
    bench.play("A keep")
    bench.now += 60_000
    bench.send("A", "move_on")
    assert (bench.round["awaited"], bench.round["straights"]) == ([2], [])
    with refused("stale"):
        bench.send("A", "move_on", players=[3])


def test_a_straight_is_kept_unshown_when_its_owner_is_hurried():
    bench = Bench(rules="club")
    bench.connect("A", "B")
    bench.start("11111", "23456")
    bench.send("A", "move_on", players=[2])
    assert (bench.round["awaited"], bench.round["straights"]) == ([1], [])


def after_a_lift(hand="22335", **house):
    bench = Bench(game="honghei", **house)
    bench.connect("A", "B")
    bench.start("22335", "22335")
    bench.load("22335", hand)
    bench.play("A red")
    return bench


def test_the_clock_waits_while_lifted_cups_hide_the_picks():
    bench = Bench(game="honghei", clock=5)
    bench.start()
    assert bench.round["deadline"] - bench.now == 5000
    bench = after_a_lift(clock=5)
    assert bench.round["deadline"] - bench.now == 3500 + 5000


@pytest.mark.parametrize("force", [by_moving_on, by_a_bot])
@pytest.mark.parametrize(("waited", "is_blind"), [(23_499, True), (23_500, False)])
def test_watching_the_cups_lift_is_not_keeping_the_table_waiting(force, waited, is_blind):
    picks = set()
    for hand in HANDS:
        bench = after_a_lift(hand)
        bench.now += waited
        force(bench)
        picks.add(bench.round["lifts"][1]["move"])
    assert (len(picks) == 1) is is_blind


@pytest.mark.parametrize(("waited", "is_blind"), [(24_499, True), (24_500, False)])
def test_watching_the_last_rounds_result_is_not_keeping_the_table_waiting(waited, is_blind):
    moves = set()
    for hand in HANDS:
        bench = Bench()
        bench.connect("A", "B")
        bench.start("22222", "22222")
        bench.play("A 3x2", "B open")
        bench.start("13356", hand)
        bench.now += waited
        by_moving_on(bench)
        moves.add(bench.round["moves"][0]["move"])
    assert (len(moves) == 1) is is_blind
