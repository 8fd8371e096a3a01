"""A night that ends by itself."""

import pytest

from shaizhong._table import alarm, play_clock
from tests.support.bench import Bench
from tests.support.refusal import refused

MINUTE = 60_000


def a_loses(bench):
    if not bench.table.in_play:
        bench.start("22334", "22334")
    bench.play("A 9x6", "B open")


def ended_by(bench):
    assert bench.reread() == bench.position
    return bench.view["ended"] and bench.view["night"]["ended_by"]


@pytest.mark.parametrize(
    ("setting", "limit"), [("end_after_rounds", "rounds"), ("end_at_penalties", "penalties")]
)
def test_it_ends_with_the_round_that_reaches_the_limit_and_counts_afresh(setting, limit):
    bench = Bench(**{setting: 2})
    for _ in range(2):
        a_loses(bench)
        bench.send("A", "void")
        a_loses(bench)
        assert not ended_by(bench)
        a_loses(bench)
        assert ended_by(bench) == limit
    assert bench.tally()["A"] == (0, 4)


def test_voiding_the_round_that_ended_it_takes_the_end_back():
    bench = Bench(end_at_penalties=1)
    a_loses(bench)
    bench.send("A", "void")
    assert not bench.view["ended"]


def test_an_evening_begins_after_an_end_that_stands_or_a_long_break():
    bench = Bench(end_after_rounds=2)
    a_loses(bench)
    a_loses(bench)
    bench.send("A", "void")  # it takes the end back
    a_loses(bench)
    a_loses(bench)
    bench.now += 5 * 60 * MINUTE
    a_loses(bench)
    assert bench.history().evening_starts == [1, 4, 5]


def test_time_runs_out_between_rounds_or_waits_for_the_round():
    bench = Bench(end_after_minutes=5)
    assert alarm(bench.position) is None
    a_loses(bench)
    assert alarm(bench.position) == bench.now + 5 * MINUTE
    bench.now += 5 * MINUTE - 1
    bench.transact(play_clock)
    assert not ended_by(bench)
    bench.now += 1
    bench.transact(play_clock)
    assert (ended_by(bench), alarm(bench.position)) == ("minutes", None)

    bench.start("22334", "22334")
    bench.now += 6 * MINUTE
    bench.transact(play_clock)
    assert not ended_by(bench)
    a_loses(bench)
    assert ended_by(bench) == "minutes"


def test_minutes_that_are_set_later_count_from_then():
    bench = Bench()
    a_loses(bench)
    bench.now += 90 * MINUTE
    bench.send("A", "configure", end_after_minutes=30)
    assert bench.view["night"]["time_up_at"] == bench.now + 30 * MINUTE


def test_a_match_is_played_out_first():
    bench = Bench(rules="dudo dice=2", end_after_rounds=1, end_after_minutes=1)
    for dice, ended in [("22", False), ("2", "rounds")]:
        assert alarm(bench.position) is None
        bench.start(dice, "22")
        bench.play("A 1x6", "B open")
        assert ended_by(bench) == ended


@pytest.mark.parametrize("limit", [-1, 1001])
def test_a_limit_out_of_range_is_refused(limit):
    with refused("night_limit_range"):
        Bench().send("A", "configure", end_after_minutes=limit)
