"""What the tally, the starter and the clock must get right over an evening."""

import pytest

from shaizhong._table import play_clock
from shaizhong.notation import replay
from tests.support.bench import Bench
from tests.support.refusal import refused

HOUR = 3_600_000


def b_loses(bench):
    bench.start("13356", "23555")
    bench.play(*["B 3x2"] * (bench.round["starter"] == 2), "A 3x3", "B open")


@pytest.mark.parametrize(
    ("stake", "gave_up", "last", "tally"),
    [
        (2, False, "A: open", {"A": (0, 2), "B": (0, 0), "C": (2, 0)}),
        (2, True, "A: give up", {"A": (0, 1), "B": (0, 0), "C": (1, 0)}),
        (4, True, "C: give up", {"A": (2, 0), "B": (0, 0), "C": (0, 2)}),
    ],
)
def test_a_caller_enters_the_pi_that_they_answered(stake, gave_up, last, tally):
    bench = Bench("ABC", rules="max-stake=4", spoken=True)
    bench.start("22334", "22334", "22334")
    said = {"caller": 1, "challenger": 3, "call": "5x6", "stake": stake, "gave_up": gave_up}
    with refused("not_your_challenge"):
        bench.send("B", "open_spoken", **said)
    bench.send("A", "open_spoken", **said)
    assert (bench.tally(), bench.record().splitlines()[-1]) == (tally, last)


def test_a_finished_round_keeps_its_unit():
    bench = Bench()
    b_loses(bench)
    assert bench.view["tally_by_unit"] == {}
    bench.send("A", "configure", unit="sips")
    assert bench.round["unit"] == "points"
    b_loses(bench)
    b_loses(bench)
    lost = [
        (each["unit"], each["rows"][1]["lost"]) for each in bench.view["tally_by_unit"]["dahua"]
    ]
    assert (lost, bench.tally()["B"]) == ([("points", 1), ("sips", 2)], (0, 3))
    bench.send("A", "configure", unit="cups")
    bench.send("A", "void")
    assert [each["rows"][1]["lost"] for each in bench.view["tally_by_unit"]["dahua"]] == [1, 1]


def test_players_and_pot_add_up_to_nothing_with_the_antes():
    bench = Bench(game="chuhong", rules="turns=1")
    bench.start("4", "1", "4444", "1144")
    bench.play("A roll", "B roll", "A roll", "B roll")
    nets = [row["won"] - row["lost"] - row["ante"] for row in bench.view["tally"]["chuhong"]]
    assert (bench.round["ante"], sum(nets) + bench.round["pot"]) == (10, 0)


@pytest.mark.parametrize("game", ["zuilu", "chuhong"])
def test_a_game_that_ends_before_the_first_throw_is_void(game):
    bench = Bench(game=game)
    bench.start()
    bench.send("A", "end")
    assert (bench.round["void"], bench.view["tally"]) == (True, {})


def test_cups_that_are_already_won_keep_their_unit():
    bench = Bench(game="zuilu", unit="sips")
    bench.start("1", "6", "12345")
    bench.play("A roll", "B roll", "A roll")
    bench.send("A", "configure", unit="cups")
    assert bench.round["unit"] == "sips"


def test_voiding_a_result_gives_the_first_call_back_until_it_is_made():
    bench = Bench()
    b_loses(bench)
    bench.start("13356", "23555")
    bench.send("A", "void", round=1)
    assert (bench.round["starter"], bench.round["awaited"]) == (1, [1])
    assert (bench.you("A")["dice"], bench.reread()) == ([1, 3, 3, 5, 6], bench.position)
    bench.play("A 3x3", "B open")
    assert replay(bench.record()).totals["B"].lost == 1
    bench.start()
    bench.play("B 3x2")
    bench.send("A", "void", round=2)
    assert (bench.round["starter"], bench.round["awaited"]) == (2, [1])


def test_a_reshake_winds_only_the_shakers_clock():
    bench = Bench(rules="club", clock=10)
    bench.start("23456", "11111", "33333")
    deadline = bench.round["deadline"]
    bench.now += 9000
    bench.play("A roll")
    assert bench.round["deadline"] == deadline
    bench.now += 1000
    bench.transact(play_clock)
    assert (bench.round["awaited"], bench.round["deadline"]) == ([1], deadline + 9000)


def test_the_clock_waits_for_the_reveal():
    bench = Bench(clock=5)
    b_loses(bench)
    bench.start()
    assert bench.round["deadline"] == bench.now + 4500 + 5000


def test_one_tap_throws_for_the_whole_order_and_the_next_game_can_keep_it():
    bench = Bench("ABCDEFGHIJKL", game="chuhong", rules="turns=1")
    with refused("no_order_to_keep"):
        bench.send("A", "start", round=1, keep_order=True)
    bench.start()
    bench.send("C", "throw_for_order")
    order = [player for (player,) in bench.round["order"]]
    assert (bench.round["phase"], sorted(order)) == ("throwing", list(range(1, 13)))
    with refused("stale"):
        bench.send("C", "throw_for_order")
    bench.send("A", "end")
    bench.send("B", "leave")
    bench.send("M", "join", name="M")
    bench.send("A", "start", round=2, keep_order=True)
    kept = [player for player in order if player != 2] + [13]
    assert (bench.round["phase"], bench.round["order"]) == ("throwing", [[p] for p in kept])
    bench.send("A", "move_on")
    assert replay(bench.record()).games[1].last.seat == 0


def test_turns_are_refused_with_the_tables_own_range():
    with refused("option_range") as error:
        Bench(game="zuilu", rules="turns=0")
    assert (error.value.fields["low"], error.value.fields["high"]) == (1, 100)


def losses(tallies):
    return [[row["lost"] for row in tally["rows"]] for tally in tallies]


@pytest.mark.parametrize("ended", [True, False])
def test_a_second_evenings_summary_covers_tonight_and_the_tally_carries_on(ended):
    bench = Bench()
    b_loses(bench)
    b_loses(bench)
    if ended:
        bench.send("A", "end")
        assert losses(bench.view["summary"]) == [[0, 2]]
    else:
        bench.now += 20 * HOUR
    b_loses(bench)
    assert (bench.table.evening.first_round, bench.view["summary"]) == (3, None)
    bench.now += 10 * HOUR
    bench.send("A", "end")
    assert (losses(bench.view["summary"]), losses(bench.view["tallies"])) == ([[0, 1]], [[0, 3]])


def test_a_tables_past_knows_each_evening_that_began_after_an_end_or_a_long_break():
    bench = Bench()
    b_loses(bench)
    bench.now += 3 * HOUR
    b_loses(bench)
    bench.send("A", "end")
    b_loses(bench)
    bench.now += 5 * HOUR
    b_loses(bench)
    assert bench.history().evening_starts == [1, 3, 4]


def test_a_round_that_is_taken_up_after_a_long_break_begins_the_evening():
    bench = Bench()
    b_loses(bench)
    bench.start("13356", "23555")
    bench.now += 20 * HOUR
    bench.play("B 3x2")
    bench.send("A", "void", round=1)
    bench.play("A 3x3", "B open")
    bench.send("A", "end")
    assert (bench.table.evening.first_round, losses(bench.view["summary"])) == (2, [[0, 1]])


def test_an_old_game_takes_no_number_from_the_rounds():
    bench = Bench(game="zuilu")
    bench.start()
    bench.grant("B2", 2)
    bench.send("A", "void")
    bench.grant("B", 2)
    bench.send("A", "configure", game="dahua")
    b_loses(bench)
    assert [bench.round[field] for field in ("number", "ordinal")] == [2, 1]
    assert bench.record().endswith(
        "# B's seat moved to another browser during a game\n"
        "# B's seat moved to another browser before round 1\n"
    )
