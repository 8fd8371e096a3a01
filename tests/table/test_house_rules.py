"""Reversing, opening several and choosing the starter, on the phones and aloud."""

import pytest

from tests.support.bench import Bench
from tests.support.refusal import refused

RULES = "reverse=yes open-many=yes"
CUPS = ("22346", "15523", "55346")


def test_the_worked_example():
    bench = Bench("ABC", rules=RULES)
    bench.start("13356", "22346", "34556")
    bench.play("A 4x3")
    assert (bench.you("B")["reversals"][0], bench.you("C")["reversals"]) == ("6x2 reverse", [])
    bench.play("B 6x3 reverse")
    round_ = bench.round
    assert (round_["last"], round_["reversals"], round_["awaited"]) == ("6x3", 1, [1])
    bench.play("A open")
    bench.start(*CUPS)
    bench.play("B 4x5", "C 6x5")
    assert (bench.you("A")["actions"], bench.you("B")["actions"]) == (["open", "open 2"], ["open"])
    bench.play("A open 2")
    result = bench.round["result"]
    (second,) = result["earlier"]
    assert (result["loser"], second["caller"], second["call"], second["loser"]) == (3, 2, "4x5", 1)
    assert bench.tally() == {"A": (3, 1), "B": (1, 2), "C": (0, 1)}
    rows = bench.view["tally"]["dahua"]
    opens = [(row["opens"], row["good_opens"], row["caught"]) for row in rows]
    assert opens == [(3, 2, 0), (0, 0, 1), (0, 0, 1)]


def test_a_reversal_of_ones_need_not_say_zhai():
    bench = Bench("ABC", rules=RULES)
    bench.start()
    bench.play("A 4x3", "B 6x1 reverse")
    assert bench.round["moves"][-1]["move"] == "6x1 zhai reverse"


@pytest.mark.parametrize(("starter", "player"), [("loser", 1), ("winner", 3), ("next", 2)])
def test_who_starts_the_next_round(starter, player):
    bench = Bench("ABC", rules=f"starter={starter}")
    bench.start(*CUPS)
    bench.play("A 9x6", "C open")
    bench.start()
    assert bench.round["starter"] == player


def test_a_round_called_aloud_takes_its_reversals_and_every_call_opened():
    bench = Bench("ABC", rules=RULES, spoken=True)
    bench.start(*CUPS)
    assert bench.you("A")["actions"] == ["open", "open 2"]
    said = {"caller": 3, "call": "6x5", "reversals": 2, "earlier": [{"caller": 2, "call": "4x5"}]}
    for code, change in [
        ("call_too_low", {"earlier": [{"caller": 2, "call": "7x5"}]}),
        ("spoken_calls_by_one", {"earlier": [{"caller": 3, "call": "4x5"}]}),
        ("cannot_open_so_many", {"earlier": [{"caller": 1, "call": "4x5"}]}),
        ("too_many_reversals", {"reversals": -1}),
        ("bad_message", {"exact": True}),
    ]:
        with refused(code):
            bench.send("A", "open_spoken", **said | change)
    bench.send("A", "open_spoken", **said)
    assert (bench.round["reversals"], bench.tally()) == (2, {"A": (3, 3), "B": (3, 0), "C": (0, 3)})


def test_exact_called_aloud():
    bench = Bench("ABC", rules="dudo", spoken=True)
    bench.start(*CUPS)
    assert bench.you("A")["actions"] == ["open", "exact"]
    bench.send("A", "open_spoken", caller=3, call="4x5", exact=True)
    bench.start()
    assert (bench.round["spoken"], bench.round["match"]["dice"]) == (True, [4, 5, 5])


def test_the_new_moves_may_be_typed():
    bench = Bench("ABCD", rules=f"{RULES} lose=die exact=yes")
    for said, written in [
        ([("A", "5个3"), ("B", "七个三反弹"), ("C", "刚好")], ["5x3", "7x3 reverse", "exact"]),
        ([("C", "5x3"), ("D", "6x3"), ("A", "通杀")], ["5x3", "6x3", "open 2"]),
    ]:
        bench.start()
        for who, text in said:
            bench.send(who, "say", text=text)
        assert [move["move"] for move in bench.round["moves"]] == written


def test_hints_change_only_from_the_next_round():
    bench = Bench()
    for hints in (True, False):
        bench.start()
        bench.send("A", "configure", hints=hints)
        assert (bench.view["settings"]["hints"], bench.round["hints"]) == (hints, not hints)
        bench.send("A", "void")
