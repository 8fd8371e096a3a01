"""Nothing that a seat or a watcher is given depends on another's hidden dice."""

import pytest

from shaizhong._table import automatic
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


def test_a_record_holds_ones_own_dice_and_what_was_shown():
    bench = Bench(rules="club max-stake=2")
    bench.start("23456", "11166", "55522")
    bench.play("A roll", "A keep", "B keep", "A 3x3", "B pi", "A give up")
    assert "A rolls 23456\nB rolls ?????\nA rolls ?????" in bench.record()
    assert "A rolls 23456\nB rolls 11166\nA rolls ?????" in bench.record("B")


def test_a_bots_pause_does_not_depend_on_its_dice():
    def turn(dice):
        bench = Bench("A", bots=["odds"], rules="club")
        bench.start("11111", dice)
        return automatic.bot_turn(bench.position, 1)

    assert turn("23456") == turn("11166")
