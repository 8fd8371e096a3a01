import pytest

from shaizhong._table import Position, events
from shaizhong._table.hosting import replace_absent_host
from shaizhong._table.state import read_checkpoint, write_checkpoint
from tests.support.bench import Bench
from tests.support.refusal import refused


def names(bench):
    return [player.name for player in bench.table.seated]


def test_joining_again_makes_no_second_seat():
    bench = Bench()
    bench.send("B", "join", name="Somebody else")
    assert names(bench) == ["A", "B"]


@pytest.mark.parametrize("name", ["Ann", " ann ", "ＡＮＮ", "A\u200bnn", "A\u200dnn", "Ann\u3164"])
def test_a_name_does_not_take_a_seat(name):
    bench = Bench(["Ann", "B"])
    bench.start()
    with refused("name_taken"):
        bench.send("stranger", "join", name=name)
    assert bench.you("stranger")["dice"] is None


@pytest.mark.parametrize("name", ["", "  ", "\u200b", "\u3164", "a\x00b", "a\x1b[2J", "\u202eabc"])
def test_a_name_must_be_visible_text(name):
    with refused("name_needed"):
        Bench().send("C", "join", name=name)


def test_a_name_has_a_limit_that_can_be_raised():
    with refused("name_too_long"):
        Bench().send("C", "join", name="王" * 25)
    assert names(Bench(["王" * 25, "B"], limits={"max_name_length": 25}))[0] == "王" * 25


def test_a_table_has_twelve_seats():
    bench = Bench("ABCDEFGHIJKL")
    with refused("table_full"):
        bench.send("M", "join", name="M")
    with refused("table_full"):
        bench.send("A", "add_bot", bot="odds")
    bench.send("B", "leave")
    bench.send("M", "join", name="M")
    with refused("table_full"):
        bench.send("B", "join")


def test_a_table_remembers_only_so_many_people():
    bench = Bench("ABCDEFGHIJKL", limits={"max_people": 12})
    bench.send("B", "leave")
    bench.send("M", "join", name="M")
    bench.start()
    bench.send("M", "leave")
    with refused("too_many_people"):
        bench.send("N", "join", name="N")


def test_guests_who_never_played_are_forgotten_and_their_ids_are_not_given_again():
    bench = Bench()
    for number in range(3, 123):
        bench.send("B", "add_guest", name=f"Guest {number}")
        bench.send("B", "remove", player=number)
    assert list(bench.table.players) == [1, 2]
    with refused("no_such_player"):
        bench.send("C", "claim", player=122)
    bench.position = Position(
        read_checkpoint(write_checkpoint(bench.table)), seq=bench.position.seq
    )
    bench.send("C", "join", name="Guest 3")
    assert (bench.you("C")["player"], bench.reread()) == (123, bench.position)


def test_people_who_only_come_and_go_do_not_fill_the_table_either():
    bench = Bench()
    for number in range(3, 123):
        bench.now += 1000
        bench.send(f"token {number}", "join", name=f"Visitor {number}")
        bench.send(f"token {number}", "leave")
    assert list(bench.table.players) == [1, 2, *range(111, 123)]


def test_nobody_is_forgotten_whom_the_table_still_speaks_of():
    bench = Bench(game="zuilu", limits={"max_people": 12})
    bench.send("B", "add_guest", name="Played")
    bench.start()
    bench.send("A", "void")
    bench.send("C", "join", name="Owner")
    bench.send("C", "add_guest", name="Claimed")
    bench.send("D", "join", name="Moved")
    bench.grant("D2", bench.id("Moved"))
    bench.send("E", "claim", player=bench.id("Claimed"))
    for who in ("B", "C", "D2"):
        bench.send(who, "leave")
    for number in range(20):
        bench.send(f"token {number}", "join", name=str(number))
        bench.send(f"token {number}", "leave")
    assert {"Played", "Owner", "Claimed", "Moved"} < {p["name"] for p in bench.view["players"]}
    assert "Moved's seat moved" in bench.record()


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("configure", {"clock": 30}),
        ("add_bot", {"bot": "odds"}),
        ("remove", {"player": 1}),
        ("reorder", {"players": [2, 1]}),
        ("hand_to_bot", {"player": 1}),
        ("move_on", {}),
        ("void", {}),
        ("make_host", {"player": 2}),
        ("answer_claim", {"claim": 100, "grant": True}),
        ("end", {}),
        ("start", {"round": 1}),
    ],
)
def test_only_the_host_does_a_hosts_things(kind, fields):
    bench = Bench()
    with refused("host_only"):
        bench.send("B", kind, **fields)
    with refused("not_seated"):
        bench.send("watcher", kind, **fields)


def test_a_locked_table_takes_back_those_who_left_but_not_those_removed():
    bench = Bench("ABC")
    bench.send("B", "leave")
    bench.send("A", "remove", player=bench.id("C"))
    bench.send("A", "configure", locked=True)
    bench.send("B", "join")
    for who in "CD":
        with refused("table_locked"):
            bench.send(who, "join", name=who)
    with refused("table_locked"):
        bench.send("B", "add_guest", name="G")


def test_a_newcomer_plays_from_the_next_round():
    bench = Bench()
    bench.start("13356", "23555")
    bench.send("C", "join", name="C")
    bench.play("A 5x3")
    with refused("not_dealt_in"):
        bench.play("C open")
    bench.play("B open")
    bench.send("A", "reorder", players=[3, 1, 2])
    bench.start()
    assert (bench.round["players"], bench.round["awaited"]) == ([3, 1, 2], [1])


def test_an_order_names_each_seat_once():
    for order in ([1], [1, 1], [1, 2, 3]):
        with refused("bad_order"):
            Bench().send("A", "reorder", players=order)


def test_bots_get_names_of_their_own_and_keep_their_tally():
    bench = Bench(["Odds"], bots=["odds", "odds"])
    assert names(bench) == ["Odds", "Odds 2", "Odds 3"]
    bench.send("Odds", "remove", player=2)
    bench.send("Odds", "add_bot", bot="odds")
    assert list(bench.table.players) == [1, 2, 3]
    with refused("unknown_bot"):
        bench.send("Odds", "add_bot", bot="os:system")


def test_a_claim_moves_a_seat_once_the_host_grants_it():
    bench = Bench()
    bench.start("13356", "23555")
    bench.send("new browser", "claim", player=2)
    assert bench.you("new browser")["dice"] is None
    assert bench.you("B")["claims"] == []
    (claim,) = bench.you("A")["claims"]
    assert bench.you("new browser")["claims"] == [claim]
    bench.send("A", "answer_claim", claim=claim["claim"], grant=True)
    bench.start("13356", "22446")
    assert bench.you("new browser")["dice"] == [2, 2, 4, 4, 6]
    assert (bench.you("B")["player"], bench.you("B")["dice"]) == (None, None)


def test_claims_are_few_and_lapse_when_the_claimant_sits_down():
    bench = Bench()
    for claimant in range(20):
        bench.send(str(claimant), "claim", player=2)
        bench.send(str(claimant), "claim", player=1)
    assert len(bench.table.claims) == 12
    bench.send("19", "join", name="C")
    assert bench.you("19")["claims"] == []


def test_the_host_is_replaced_after_two_minutes_and_not_before():
    bench = Bench("ABC")
    bench.connect("A", "C")
    left = {"A": bench.now}
    bench.now += 4000
    bench.connect("C", closed_at=left)
    assert bench.view["players"][0]["online"]
    bench.now += 115_000
    bench.connect("C", closed_at=left)
    assert (bench.table.host, bench.view["players"][0]["online"]) == (1, False)
    bench.now += 1000
    bench.connect("C", closed_at=left)
    assert bench.table.host == bench.id("C")


def test_a_host_who_leaves_hands_over_at_once():
    bench = Bench()
    bench.connect("A", "B")
    bench.send("A", "leave")
    assert bench.table.host == 2


def test_players_on_a_stopped_server_are_away():
    bench = Bench()
    bench.transact(lambda tx: tx.emit(events.Connected(2, "two")))
    bench.connect("A", running={"one", "two"})
    assert bench.view["players"][1]["online"]
    bench.connect("A", running={"one"})
    assert not bench.view["players"][1]["online"]


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"game": "poker"}, "unknown_game"),
        ({"rules": "dice=2,1"}, "same_dice_for_all"),
        ({"game": "zuilu", "rules": "turns=101"}, "too_many_turns"),
        ({"clock": 4}, "clock_range"),
        ({"clock": -1}, "clock_range"),
        ({"unit": ""}, "unit_needed"),
        ({"unit": "x" * 25}, "unit_too_long"),
    ],
)
def test_bad_settings_are_refused(settings, code):
    with refused(code):
        Bench().send("A", "configure", **settings)


def test_a_change_of_game_resets_only_the_rules():
    bench = Bench(rules="club", clock=30, unit="push-ups")
    bench.send("A", "configure", game="chuhong")
    settings = bench.view["settings"]
    assert (settings["rules"], settings["clock"], settings["unit"]) == ("modern", 30, "push-ups")


def test_a_host_cannot_read_a_rivals_hand_by_claiming_their_seat():
    bench = Bench()
    bench.transact(lambda tx: tx.emit(events.Connected(2, "server")))
    bench.start()
    with refused("seat_in_use"):
        bench.grant("the host's other browser", 2)


def test_a_guest_moves_to_a_phone_of_their_own():
    bench = Bench()
    bench.send("A", "add_guest", name="Bo")
    bench.grant("Bo's phone", 3)
    bench.start("11111", "22222", "13356")
    assert bench.you("Bo's phone")["dice"] == [1, 3, 3, 5, 6]


@pytest.mark.parametrize(
    ("people", "locked", "minutes", "player"),
    [("A", False, 2, 1), ("A", False, 1, None), ("A", True, 2, None), ("AB", False, 2, None)],
)
def test_a_host_who_played_alone_gets_their_seat_back_unasked(people, locked, minutes, player):
    bench = Bench(people, bots=["odds"])
    bench.send("A", "configure", locked=locked)
    bench.send("new browser", "claim", player=1)
    bench.now += 60_000 * minutes
    bench.transact(replace_absent_host)
    assert bench.you("new browser")["player"] == player


def test_a_misspelt_setting_is_refused():
    with refused("nothing_to_set"):
        Bench().send("A", "configure", lock=True)


def test_a_player_takes_a_new_name_and_keeps_their_tally():
    bench = Bench()
    bench.start("13356", "23555")
    bench.play("A 3x3", "B open")
    with refused("name_taken"):
        bench.send("A", "rename", name="b")
    bench.send("A", "rename", name="a")
    assert bench.tally() == {"a": (1, 0), "B": (0, 1)}
    assert "players: a, B" in bench.record()
