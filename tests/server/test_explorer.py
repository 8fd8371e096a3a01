"""The explorer's routes: their figures, and their share of the side processes and limits."""

from urllib.parse import urlencode

import httpx
import pytest

from shaizhong.coach import advise, explore, read_position
from tests.support.phone import get
from tests.support.server import running_server, side_process, wait_until

pytestmark = pytest.mark.slow

COMPILING_SECONDS = 600
BOOKLESS = "dice=2 opening=any"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    chosen = {"advice_per_minute": 10_000, "side_processes": 4}
    with running_server(tmp_path_factory.mktemp("explorer"), **chosen) as server:
        yield server


def ask(server, what="", **position):
    return get(f"{server.url}/page/explore{what}?{urlencode(position)}")


def settled(server, what="", **position):
    def answer():
        return not (body := ask(server, what, **position).json()).get("pending") and body

    return wait_until(answer, "the position", COMPILING_SECONDS)


def after_record(server, text):
    return httpx.post(f"{server.url}/page/explore/evening", content=text, trust_env=False).json()


@pytest.mark.parametrize(
    ("rules", "players", "calls"), [("dahua", 2, "3x6"), (BOOKLESS, 2, "2x3"), (BOOKLESS, 5, "3x3")]
)
def test_the_page_gets_the_librarys_figures(server, rules, players, calls):
    answer = settled(server, rules=rules, players=players, calls=calls)
    position = explore(calls, players=players, rules=rules)
    assert (answer["source"], answer["gap"] > 0) == (position.source, position.rough)
    for sent, hand in zip(answer["hands"], position.hands, strict=True):
        wins = {str(move): 1000 * win for move, win in hand.win.items() if players == 2}
        assert sent["win"] == pytest.approx(wins, abs=1)
        moves = {str(move): p for move, p in hand.moves.items() if p >= 0.005}
        assert {m["of"]: m["share"] for m in sent["moves"]} == pytest.approx(moves, abs=1e-4)
    for kind in answer["kinds"]:
        assert sum(sort["share"] for sort in kind["sorts"]) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("players", "calls"), [(2, "3x6"), (5, "6x2,7x2,7x6,8x6,9x6,10x6")])
def test_the_advice_for_a_hand_is_the_coachs(server, players, calls):
    position = {"players": players, "calls": calls, "dice": "15242", "also": "13x3,junk,1x1"}
    sent = {m["move"]: m for m in settled(server, "/advice", **position)["advice"]["moves"]}
    choices = advise(read_position("15242", calls, players=players)).moves
    for choice in choices:
        figures = sent[str(choice.move)]
        assert (figures["probability"], figures["win"]) == pytest.approx(
            (choice.probability, choice.win)
        )
    assert sent.keys() - {str(choice.move) for choice in choices} == (
        {"13x3"} if players > 2 else set()
    )


def test_a_line_says_who_called_and_how_the_round_may_end(server):
    rules = "dudo reverse=yes dice-left=5,3,1"
    line = ask(server, "/line", rules=rules, calls="两个三, 4x5 reverse").json()
    assert (line["calls"], line["callers"], line["turn"]) == (["2x3", "4x5 reverse"], [0, 1], 0)
    assert (line["cups"], line["house_rules"]) == ([5, 3, 1], "dudo reverse=yes")
    assert line["onward"][:2] == ["4x6", "2x1"]
    assert [tuple(ending.values()) for ending in line["endings"]] == [
        (0, "open", [0, 1]),
        (0, "exact", [None, 0]),
        (2, "exact", [None, 2]),
    ]


def test_an_evening_knows_who_plays_next_and_with_which_dice(server):
    record = "rules: dudo dice=1\nplayers: A, B, C\nB rolls 3\nA: 2x4\nB: open\n{} loses\n"
    still_in, out = (after_record(server, record.format(loser)) for loser in "AB")
    assert (still_in["players"], still_in["me"], still_in["in_match"]) == (["B", "C"], 0, True)
    assert (out["players"], out["me"], out["starter"]) == (["A", "C"], None, 1)
    turned = after_record(server, record.format("A").replace("=1", "=2").replace("s 3", "s 33"))
    assert "dice-left=2,2,1" in turned["rules"][1]
    assert after_record(server, record.format("C"))["line"] == 6


def test_the_hands_behind_a_call_are_the_same_from_both_sides(server):
    [made] = [each for each in settled(server)["moves"] if each["move"] == "3x6"]
    faced = settled(server, calls="3x6")["other_cup"]
    assert made["holdings"] == pytest.approx(faced["holdings"])
    assert made["honest_from"] == faced["honest_from"] == 2


def test_a_position_is_worked_out_once_however_it_is_written(server):
    first = settled(server, calls="4x5")
    kept = len(server.app.state.coach.explored.entries)
    assert ask(server, calls="四个五", rules="标准").json() == first
    assert len(server.app.state.coach.explored.entries) == kept


def test_a_client_that_cannot_unpack_gets_the_same(server):
    packed = settled(server)
    plain = get(f"{server.url}/page/explore", **{"Accept-Encoding": "identity"})
    assert "content-encoding" not in plain.headers
    assert plain.json() == packed


def test_a_crash_of_the_solver_is_not_remembered(server):
    settled(server, rules=BOOKLESS, calls="2x3")
    solver = side_process(server, "solver")
    solver.suspend()
    assert ask(server, rules=BOOKLESS, calls="2x4").json()["pending"]
    solver.kill()
    assert "hands" in settled(server, rules=BOOKLESS, calls="2x4")


@pytest.mark.parametrize(
    ("position", "code"),
    [
        ({"players": "13"}, "player_count"),
        ({"players": "five"}, "bad_message"),
        ({"calls": "3x6,open"}, "advice_too_late"),
        ({"calls": "3x6," * 2600}, "calls_too_long"),
    ],
)
def test_bad_positions_are_refused(server, position, code):
    for what in ("", "/line", "/advice"):
        response = ask(server, what, **position)
        assert (response.status_code, response.json()["code"]) == (400, code)


def test_it_keeps_to_the_coachs_limits(tmp_path):
    chosen = {"advice_per_minute": 1, "solve_queue": 0, "solve_wait_seconds": COMPILING_SECONDS}
    with running_server(tmp_path, **chosen) as server:
        assert ask(server, rules=BOOKLESS).json()["source"] == "estimate"
        assert ask(server).json()["code"] == "too_much_advice"
        assert ask(server, "/line").json()["turn"] == 0
        assert not server.app.state.coach.solves.is_warm
