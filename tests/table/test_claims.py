"""Seats that move to another browser, and hosts who are away or nosy."""

import pytest

from shaizhong._table import grant_as_operator
from shaizhong.notation import replay
from tests.support.bench import Bench
from tests.support.refusal import refused


def test_every_screen_and_the_record_say_that_a_seat_moved():
    bench = Bench()
    bench.start("13356", "23555")
    bench.grant("B2", 2)
    during = {"player": 2, "round": 1, "in_play": True, "voided": True}
    assert bench.view["seat_changes"] == bench.round["seat_changes"] == [during]
    bench.grant("B3", 2)
    before = {"player": 2, "round": 2, "in_play": False, "voided": False}
    assert bench.view["seat_changes"] == [during, before]
    assert bench.record().endswith(
        "void\n# B's seat moved to another browser during round 1, which made it void\n"
        "# B's seat moved to another browser before round 2\n"
    )
    bench.start()
    assert bench.view["seat_changes"] == [before]
    assert bench.record().count("seat moved") == 2
    assert bench.record().startswith("format: 3\n")
    assert replay(bench.record()).totals["B"].lost == 0


@pytest.mark.parametrize(
    "house", [{}, {"spoken": True}, {"rules": "club"}, {"rules": "dudo"}, {"game": "honghei"}]
)
def test_a_seat_that_moves_with_hidden_dice_voids_the_round_and_shows_none(house):
    bench = Bench(**house)
    bench.start("13356", "23555")
    bench.send("the host's other tab", "claim", player=2)
    assert bench.you("A")["claims"][0]["voids"]
    bench.grant("the host's other tab", 2)
    assert (bench.round["phase"], bench.round["void"], bench.view["tally"]) == ("over", True, {})
    assert bench.you("the host's other tab")["dice"] is None
    assert "23555" not in bench.record("the host's other tab")


def test_a_seat_that_is_borrowed_before_the_deal_and_handed_back_voids_the_round():
    bench = Bench()
    bench.grant("the host's other browser", 2)
    bench.start()
    bench.grant("B", 2)
    assert bench.round["void"]


def test_a_seat_that_holds_no_dice_moves_without_voiding_anything():
    bench = Bench()
    bench.grant("B2", 2)
    bench.start()
    bench.send("C", "join", name="C")
    bench.grant("C2", 3)
    assert bench.round["phase"] == "calling"


def test_a_game_with_no_secrets_is_not_voided():
    bench = Bench(game="zuilu")
    bench.start()
    bench.grant("B2", 2)
    bench.grant("B3", 2)
    assert bench.round["phase"] == "order"


@pytest.mark.parametrize("ending", ["given up", "voided"])
def test_a_new_token_gets_no_unshown_dice_of_earlier_rounds(ending):
    bench = Bench(rules="max-stake=2")
    bench.connect("A", "B")
    bench.start("13356", "23555")
    bench.play("A 3x3", "B pi")
    bench.play("A give up") if ending == "given up" else bench.send("A", "void")
    assert "23555" in bench.record("B")
    bench.grant("nosy", 2)
    assert bench.you("nosy")["dice"] is None
    assert "23555" not in bench.record("nosy")
    bench.start("13356", "22446")
    assert bench.you("nosy")["dice"] == [2, 2, 4, 4, 6]
    assert "22446" in bench.record("nosy")
    assert "23555" not in bench.record("nosy")


def test_somebody_who_rejoined_under_another_name_gets_their_old_seat():
    bench = Bench()
    bench.start("13356", "23555")
    bench.play("A 3x3", "B open")
    bench.send("B2", "join", name="B again")
    bench.send("B2", "add_guest", name="G")
    bench.connect("A", "B2")
    with refused("already_a_player"):
        bench.send("B2", "claim", player=3)
    bench.grant("B2", 2)
    assert (bench.you("B2")["player"], bench.tally()["B"]) == (2, (0, 1))
    assert [(p.name, p.owner) for p in bench.table.seated] == [("A", None), ("B", None), ("G", 2)]
    assert not bench.view["players"][-1]["online"]


def test_nobody_gets_to_hold_two_hands_of_one_round():
    bench = Bench("ABC")
    bench.start()
    with refused("claimant_has_dice"):
        bench.grant("C", 2)
    assert bench.you("A")["claims"][0]["obstacle"] == "claimant_has_dice"


def test_a_host_who_goes_back_to_their_old_seat_stays_the_host():
    bench = Bench()
    bench.send("A2", "join", name="A again")
    bench.now += 120_000
    bench.connect("A2")
    bench.grant("A2", 1)
    assert (bench.table.host, bench.you("A2")["player"]) == (1, 1)


def test_the_state_says_who_takes_over_from_an_absent_host_and_when():
    bench = Bench("ABC")
    bench.connect("A", "C")
    assert bench.view["host_away"] is None
    bench.connect("C")
    bench.send("A2", "claim", player=1)
    away = {"until": bench.now + 120_000, "successor": 3, "claimed": [1], "grants": False}
    assert bench.view["host_away"] == away


def test_the_host_hands_the_role_to_somebody_who_is_here():
    bench = Bench("ABC", bots=["odds"])
    bench.connect("A", "B")
    for nobody in ("Odds", "C"):
        with refused("host_must_be_here"):
            bench.send("A", "make_host", player=bench.id(nobody))
    bench.send("A", "make_host", player=bench.id("B"))
    assert bench.table.host == bench.id("B")


def test_a_removed_player_is_told():
    bench = Bench("ABC")
    bench.send("A", "remove", player=2)
    bench.send("C", "leave")
    assert [bench.you(who)["removed"] for who in "ABC"] == [False, True, False]


def test_whoever_runs_the_server_frees_a_locked_table_under_the_same_rules():
    bench = Bench()
    bench.send("A", "configure", locked=True)
    bench.connect("B")
    bench.start("13356", "23555")
    bench.send("B2", "claim", player=2)

    def grant(tx):
        grant_as_operator(tx, bench.you("B2")["own_claim"])

    with refused("seat_in_use"):
        bench.transact(grant)
    bench.connect()
    bench.transact(grant)
    assert (bench.you("B2")["player"], bench.table.host) == (2, 2)
    assert bench.view["seat_changes"] == [
        {"player": 2, "round": 1, "in_play": True, "voided": True}
    ]
