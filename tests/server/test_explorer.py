"""The explorer's route: its figures, and its share of the side processes and limits."""

from urllib.parse import urlencode

import pytest

from shaizhong.coach import explore
from tests.support.phone import get
from tests.support.server import running_server, side_process, wait_until

COMPILING_SECONDS = 600
BOOKLESS = "dice=2 opening=any"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    chosen = {"advice_per_minute": 10_000, "side_processes": 4}
    with running_server(tmp_path_factory.mktemp("explorer"), **chosen) as server:
        yield server


def ask(server, **position):
    return get(f"{server.url}/page/explore?{urlencode(position)}")


def settled(server, **position):
    def answer():
        return "pending" not in (body := ask(server, **position).json()) and body

    return wait_until(answer, "the position", COMPILING_SECONDS)


@pytest.mark.parametrize(("rules", "calls"), [("dahua", "3x6"), (BOOKLESS, "2x3")])
def test_the_page_gets_the_librarys_figures(server, rules, calls):
    answer, position = settled(server, rules=rules, calls=calls), explore(calls, rules=rules)
    assert (answer["source"], answer["rough"]) == (position.source, position.rough)
    for sent, hand in zip(answer["hands"], position.hands, strict=True):
        wins = {move: win / 1000 for move, win in zip(answer["legal"], sent["win"], strict=True)}
        assert wins == pytest.approx({str(m): win for m, win in hand.win.items()}, abs=0.001)
        moves = {str(move): p for move, p in hand.moves.items() if p >= 0.005}
        assert {m["of"]: m["share"] for m in sent["moves"]} == pytest.approx(moves, abs=1e-4)
    for kind in answer["kinds"]:
        assert sum(sort["share"] for sort in kind["sorts"]) == pytest.approx(1, abs=0.02)


def test_the_hands_behind_a_call_are_the_same_from_both_sides(server):
    [made] = [each for each in settled(server)["moves"] if each["move"] == "3x6"]
    faced = settled(server, calls="3x6")["other_cup"]
    assert made["holdings"] == pytest.approx(faced["holdings"])
    assert made["honest_from"] == faced["honest_from"] == 2


def test_a_position_is_worked_out_once_however_it_is_written(server):
    first = settled(server, calls="4x5")
    kept = len(server.app.state.coach.explored_by_book.entries)
    assert ask(server, calls="四个五", rules="标准").json() == first
    assert len(server.app.state.coach.explored_by_book.entries) == kept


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
        ({"rules": "dice=5,5,5"}, "explorer_is_for_two"),
        ({"calls": "3x6,open"}, "advice_too_late"),
        ({"calls": "3x6," * 2600}, "calls_too_long"),
    ],
)
def test_bad_positions_are_refused(server, position, code):
    response = ask(server, **position)
    assert (response.status_code, response.json()["code"]) == (400, code)


def test_it_keeps_to_the_coachs_limits(tmp_path):
    chosen = {"advice_per_minute": 1, "solve_queue": 0, "solve_wait_seconds": COMPILING_SECONDS}
    with running_server(tmp_path, **chosen) as server:
        assert ask(server, rules=BOOKLESS).json()["code"] == "solves_off"
        assert ask(server).json()["code"] == "too_much_advice"
        assert not server.app.state.coach.solves.is_warm
