"""Nothing that a seat or a watcher is given depends on another's hidden dice."""

import pytest

from shaizhong._table import bot_turn
from tests.support.bench import Bench

SCRIPTS = {
    "in play": ("dahua", ["A 3x3", "B 3x5"]),
    "a straight that is kept": ("club", ["A keep", "B keep", "A 3x3"]),
    "given up": ("max-stake=2", ["A 3x3", "B pi", "A give up"]),
    "a third straight": ("club", ["A roll", "A roll"]),
}


def everything_shown(rules, moves, hidden):
    bench = Bench(rules=rules, clock=30)
    shown = []
    bench.start("23456", hidden, "23456", "23456")
    for step in [*moves, "end"]:
        shown += [bench.view, bench.you("A"), bench.you("watcher")]
        shown += [bench.record("A"), bench.record()]
        bench.send("A", "end") if step == "end" else bench.play(step)
    return [*shown, bench.view, bench.record("A")]


@pytest.mark.parametrize("script", SCRIPTS)
def test_changing_another_cup_changes_nothing(script):
    rules, moves = SCRIPTS[script]
    assert everything_shown(rules, moves, "23456") == everything_shown(rules, moves, "11166")


CROWD_SCRIPTS = {
    "reversed": ("reverse=yes open-many=yes", ["A 4x3", "B 6x3 reverse", "A 7x3"]),
    "exact may be said": ("dudo", ["A 2x3", "B 2x1"]),
    "given up in a match": ("dudo max-stake=2", ["A 2x3", "C pi", "A give up"]),
}


@pytest.mark.parametrize("script", CROWD_SCRIPTS)
def test_changing_a_third_cup_changes_nothing(script):
    rules, moves = CROWD_SCRIPTS[script]

    def shown(hidden):
        bench = Bench("ABC", rules=rules, clock=30)
        bench.start("23456", "22334", hidden)
        for move in moves:
            bench.play(move)
            yield bench.view, bench.you("A"), bench.you("B"), bench.record("A")

    assert list(shown("33333")) == list(shown("24566"))


def test_a_player_who_is_out_learns_no_more_than_a_watcher():
    def shown(*hidden):
        bench = Bench("ABC", rules="dudo dice=1")
        bench.start("2", "3", "4")
        bench.play("A 3x6", "B open")
        bench.start(*hidden)
        bench.play("B 1x2")
        assert bench.you("A") | {"player": None} == bench.you("watcher")
        return bench.view, bench.you("A"), bench.record("A")

    assert shown("2", "2") == shown("5", "6")


def test_a_record_holds_ones_own_dice_and_what_was_shown():
    bench = Bench(rules="club max-stake=2")
    bench.start("23456", "11166", "55522")
    bench.play("A roll", "A keep", "B keep", "A 3x3", "B pi", "A give up")
    assert "A rolls 23456\nB rolls ?????\nA rolls ?????" in bench.record()
    assert "A rolls 23456\nB rolls 11166\nA rolls ?????" in bench.record("B")


def test_a_bots_pause_does_not_tell_whether_it_would_say_exact():
    def turn(dice):
        bench = Bench("AB", bots=["master"], rules="dudo")
        bench.send("A", "reorder", players=[1, 3, 2])
        bench.start("23456", "23456", dice)
        bench.play("A 5x3")
        return bot_turn(bench.position, 1)

    assert turn("33345") == turn("24566") is not None


def test_a_bots_pause_does_not_depend_on_its_dice():
    def turn(dice):
        bench = Bench("A", bots=["odds"], rules="club")
        bench.start("11111", dice)
        return bot_turn(bench.position, 1)

    assert turn("23456") == turn("11166")
