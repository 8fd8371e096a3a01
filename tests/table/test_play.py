import pytest

from shaizhong._table import bot_turn, events, play_bots, play_clock
from shaizhong.games import Action
from shaizhong.notation import replay
from tests.support.bench import Bench
from tests.support.refusal import refused


def test_the_standard_example():
    bench = Bench()
    bench.start("13356", "23555")
    assert bench.you("A")["calls"][:2] == ["3x2", "3x2 zhai"]
    assert bench.you("B")["calls"] == []
    for who, text in zip("ABABAB", ["three 3s", "三个五", "4x3", "4个5", "5x3", "开"], strict=True):
        bench.send(who, "say", text=text)
    result = bench.round["result"]
    assert (result["loser"], result["count"], result["challenger"]) == (1, 4, 2)
    assert result["cups"][0]["matches"] == [True, True, True, False, False]
    columns = (
        "player",
        "rounds",
        "won",
        "lost",
        "opens",
        "good_opens",
        "caught",
        "ante",
        "matches_won",
    )
    rows = ((1, 1, 0, 1, 0, 0, 1, 0, 0), (2, 1, 1, 0, 1, 1, 0, 0, 0))
    assert bench.view["tally"]["dahua"] == [dict(zip(columns, row, strict=True)) for row in rows]


def test_the_loser_starts_and_the_last_round_shows_until_a_call():
    bench = Bench()
    bench.start("13356", "23555")
    bench.play("A 3x3", "B open")
    bench.send("B", "start", round=2)
    assert (bench.round["awaited"], bench.view["previous"]["number"]) == ([2], 1)
    with refused("stale"):
        bench.send("A", "start", round=2)
    bench.play("B 3x1")
    assert (bench.view["previous"], bench.round["wild"]) == (None, False)


def test_an_open_is_never_applied_to_a_newer_call():
    bench = Bench("ABC")
    bench.start()
    bench.play("A 4x3")
    seen = bench.round["step"]
    bench.play("B 4x4")
    with refused("stale"):
        bench.send("C", "move", move="open", step=seen)


def test_a_second_open_costs_nothing():
    bench = Bench()
    bench.start("13356", "23555")
    bench.play("A 5x3", "B open")
    with refused("stale"):
        bench.play("B open")
    assert bench.tally() == {"A": (0, 1), "B": (1, 0)}


def test_refusals_say_why():
    bench = Bench()
    with refused("no_round"):
        bench.play("A 3x3")
    bench.start()
    with refused("not_your_turn") as error:
        bench.play("B 3x3")
    assert str(error.value) == "It is A's turn."
    with refused("not_your_seat"):
        bench.send("B", "move", move="3x3", player=1)
    with refused("too_long"):
        bench.send("A", "say", text="3x3" + " " * 198)
    bench.play("A 3x5")
    with refused("call_too_low") as error:
        bench.play("B 3x4")
    assert error.value.fields["lowest"] == ["3x6", "3x6 zhai"]


def test_a_leavers_dice_still_count_and_the_next_seat_starts():
    bench = Bench("ABC")
    bench.start("22334", "22334", "22334")
    bench.play("A 4x2", "B 9x6")
    bench.send("B", "leave")
    bench.play("C open")
    assert bench.tally() == {"A": (0, 0), "B": (0, 1), "C": (1, 0)}
    bench.start()
    assert (bench.round["players"], bench.round["awaited"]) == ([1, 3], [3])


@pytest.mark.parametrize("how", ["leave", "hand_to_bot"])
def test_an_empty_seat_is_played_automatically_until_its_owner_is_back(how):
    bench = Bench()
    bench.start("13356", "23555")
    bench.send("B" if how == "leave" else "A", how, player=2)
    bench.play("A 3x3")
    assert bench.you("B")["calls"] == []
    assert bench.let_bots_move()
    assert bench.round["moves"][-1] == {"player": 2, "move": "3x5", "auto": True}
    bench.play("A 4x3")
    planned = bot_turn(bench.position, 1)
    bench.send("B", "join")
    bench.transact(lambda tx: play_bots(tx, planned, [(2, Action.OPEN)]))
    assert bench.round["awaited"] == [2]


def test_the_clock_moves_once_and_marks_the_move():
    bench = Bench(clock=10)
    bench.start("13356", "23555")
    assert bench.round["deadline"] == bench.now + 10_000
    bench.now += 9999
    bench.transact(play_clock)
    assert bench.round["moves"] == []
    bench.now += 1
    bench.transact(play_clock)
    bench.transact(play_clock)
    assert bench.round["moves"] == [{"player": 1, "move": "3x3", "auto": True}]
    assert "A: 3x3 (auto)" in bench.record()


def test_the_host_moves_play_on_once():
    bench = Bench()
    bench.start()
    bench.play("A 3x2")
    step = bench.round["step"]
    bench.send("A", "move_on", step=step)
    with refused("stale"):
        bench.send("A", "move_on", step=step)
    assert bench.round["step"] == step + 1


def test_keeping_is_simultaneous_and_does_not_wind_the_others_clock():
    bench = Bench("ABC", rules="club", clock=10)
    bench.start("23456", "11111", "22222", "33333")
    deadline = bench.round["deadline"]
    bench.now += 5000
    bench.send("B", "move", move="keep", step=0)
    assert (bench.round["deadline"], bench.round["awaited"]) == (deadline, [1, 3])
    bench.now += 5000
    bench.transact(play_clock)
    assert bench.round["straights"] == [{"player": 1, "dice": [2, 3, 4, 5, 6]}]
    assert (bench.you("A")["dice"], bench.round["awaited"]) == ([3, 3, 3, 3, 3], [1])


def test_bots_leave_people_three_seconds_to_open():
    bench = Bench("AB")
    bench.send("A", "add_bot", bot="odds")
    bench.start()
    bench.play("A 4x2", "B 4x3")
    assert bot_turn(bench.position, 1).due >= bench.now + 3000


def test_a_void_round_leaves_the_tally_and_the_starter_as_they_were():
    bench = Bench()
    bench.start("13356", "23555")
    bench.play("A 3x3", "B open")
    bench.send("A", "void")
    assert bench.view["tally"] == {}
    with refused("cannot_void"):
        bench.send("A", "void")
    bench.start("13356", "23555")
    bench.play("A 5x3", "B open")
    bench.start()
    assert bench.view["voidable"] == [2, 3]
    bench.send("A", "void", round=2)
    assert (bench.view["tally"], bench.round["phase"]) == ({}, "calling")


def test_ending_the_night_voids_da_hua_and_keeps_an_old_game():
    bench = Bench()
    bench.start()
    bench.send("A", "end")
    assert (bench.view["ended"], bench.round["void"], bench.round["result"]) == (True, True, None)
    bench.send("A", "configure", game="zuilu")
    bench.start("1", "6", "12345")
    bench.play("A roll", "B roll", "A roll")
    bench.send("A", "end")
    assert bench.tally("zuilu") == {"A": (5, 0), "B": (0, 0)}


@pytest.mark.parametrize(
    ("stake", "gave_up", "tally"),
    [
        (1, False, {"A": (1, 0), "B": (0, 1)}),
        (4, False, {"A": (4, 0), "B": (0, 4)}),
        (2, True, {"A": (1, 0), "B": (0, 1)}),
        (4, True, {"A": (0, 2), "B": (2, 0)}),
    ],
)
def test_a_spoken_round(stake, gave_up, tally):
    bench = Bench(rules="guangdong", spoken=True, clock=10)
    bench.send("A", "add_bot", bot="odds")
    bench.start("13356", "23456", "23555")
    assert (bench.round["players"], bench.round["deadline"]) == ([1, 2], None)
    assert (bench.you("A")["actions"], bench.you("B")["actions"]) == (["open"], ["roll", "open"])
    bench.play("B roll")
    with refused("called_aloud"):
        bench.play("A 3x3")
    with refused("own_call"):
        bench.send("A", "open_spoken", caller=1, call="5x3")
    with refused("no_such_stake"):
        bench.send("A", "open_spoken", caller=2, call="5x3", stake=8)
    bench.send("A", "open_spoken", caller=2, call="5x3", stake=stake, gave_up=gave_up)
    assert bench.tally() == tally
    assert {n: (s.won, s.lost) for n, s in replay(bench.record()).totals.items()} == tally


def test_one_phone_throws_for_its_guests():
    bench = Bench("A", game="chuhong", rules="turns=1")
    bench.send("A", "add_guest", name="G")
    bench.start("1", "4", "4444", "1144")
    assert bench.you("A")["throws_for"] == [1, 2]
    for player in (1, 2, 2, 1):
        bench.send("A", "move", move="roll", player=player)
    assert (bench.round["phase"], bench.round["order"]) == ("over", [[2], [1]])
    assert bench.round["throws"][0]["name"]["traditional"] == "滿園春"
    assert bench.round["pot"] == 20 - sum(won for won, _ in bench.tally("chuhong").values())
    bench.send("A", "configure", game="dahua")
    with refused("too_few_players"):
        bench.start()


def test_a_log_outlives_a_referee_that_would_refuse_it():
    bench = Bench()
    bench.start()
    verdict = events.Verdict(1, 2, 2, 1, 0, "open", None)
    once_legal = [events.Moved(1, "1x2"), events.Moved(2, "open"), events.Ended(verdict)]
    bench.transact(lambda tx: [tx.emit(event) for event in once_legal])
    bench.position = bench.reread()
    assert (bench.tally(), bench.round["last"]) == ({"A": (0, 1), "B": (1, 0)}, "1x2")
    bench.start()
    bench.transact(lambda tx: tx.emit(once_legal[0]))
    bench.position = bench.reread()
    bench.send("A", "void")
    assert (bench.round["void"], bench.tally()["A"]) == (True, (0, 1))


def test_a_wrong_result_can_still_be_voided_after_the_next_round_is():
    bench = Bench()
    bench.start("13356", "23555")
    bench.play("A 3x3", "B open")
    bench.start()
    bench.send("A", "void", round=2)
    bench.send("A", "void", round=1)
    bench.start()
    assert (bench.tally(), bench.round["starter"]) == ({}, 1)
