"""What ``solve`` finds, when it stops, and what it keeps."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

from shaizhong.games import Action, Call, DaHua, DaHuaRules
from shaizhong.solver import Book, Guarantee, certify, find_book, solve
from shaizhong.solver._search.search import Search
from shaizhong.solver._solving import _lower_goal
from tests.mixes import random_rules
from tests.solver.made import stop_after
from tests.support.refusal import refused

pytestmark = pytest.mark.slow

MIDDLING = "opening=any dice=3,2 sides=4"
RELEASED_STATE = Path(__file__).parents[1] / "data" / "books" / "checkpoint-2.state"


@pytest.mark.parametrize(
    ("rules", "least", "most", "target"),
    [
        # From linear programs in thomasahle/snyd.
        ("joker dice=1", -7 / 327, -7 / 327, 0.0001),
        ("plain dice=1", -1 / 9, -1 / 9, 0.0001),
        ("joker dice=2,1 sides=4", 1 / 4, 1 / 4, 0.0001),
        # From other solvers.
        ("openspiel dice=1", -0.027135, -0.027125, 0.0001),
        ("openspiel dice=2 sides=3", 0.061725, 0.061735, 0.0001),
        ("taiwan straight=plain", 0.0038, 0.0062, 0.01),
    ],
)
def test_the_bracket_holds_the_known_value(rules, least, most, target):
    solution = solve(rules, target=target)
    low, high = certify(solution.book).value
    assert solution.stopped == "target"
    assert low <= most + 1e-12
    assert high >= least - 1e-12
    assert 0 <= high - low + 1e-12 <= 2 * target


def test_pruned_calls_come_back_when_the_target_needs_them():
    assert solve("opening=any dice=3,2 sides=3", target=0.002, seconds=60).stopped == "target"


@pytest.mark.parametrize("seed", range(12))
def test_the_search_and_the_certificate_agree_under_any_rules(seed):
    rng, seen = Random(seed), []
    mixes = iter(lambda: random_rules(rng), None)
    rules = next(rules for rules, players in mixes if players == 2 and rules.lose == "stake")
    book = solve(rules, target=0, progress=stop_after(100, seen)).book
    assert book.guarantee.value == pytest.approx(seen[-1].guarantee.value, abs=0.003)


def test_threads_change_nothing(solved, monkeypatch):
    # So few nodes for each thread also leave some with nothing to rebuild.
    monkeypatch.setattr("shaizhong.solver._search.search._NODES_PER_THREAD", 2)
    one, two, seven = (bytes(solved(MIDDLING, target=0.03, threads=n)) for n in (1, 2, 7))
    assert one == two == seven


def test_calls_that_amount_to_a_pass_get_one_answer():
    rules, seen = DaHuaRules.parse("joker dice=3"), []
    book = solve(rules, target=0.1, progress=seen.append).book
    assert certify(book).value == pytest.approx(seen[-1].guarantee.value, abs=0.003)

    def answer(call):
        return book.policy(DaHua.deal(["246", "335"], rules).apply(0, call).view(1))

    assert Action.OPEN not in answer(Call(1, 2))
    assert all(answer(Call(1, face)) == answer(Call(1, 2)) for face in range(3, 7))
    assert answer(Call(3, 2)) != answer(Call(1, 2))


def test_ctrl_c_keeps_the_best_result_and_the_next_solve_carries_on(tmp_path):
    seen, out = [], tmp_path / "a.book"
    first = solve(MIDDLING, target=0, out=out, progress=stop_after(200, seen))
    best = min(progress.guarantee.exploitability for progress in seen)
    assert first.stopped == "interrupt"
    assert Book.load(out).guarantee.exploitability == pytest.approx(best, rel=0.02)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler

    resumed = solve(MIDDLING, target=0, out=out, progress=stop_after(400))
    unbroken = solve(MIDDLING, target=0, out=tmp_path / "b.book", progress=stop_after(400))
    assert resumed.iterations == unbroken.iterations
    assert resumed.book.guarantee.exploitability < best / 2
    assert resumed.book.guarantee.value == pytest.approx(unbroken.book.guarantee.value, abs=1e-4)
    assert solve(MIDDLING, seconds=0, out=out, restart=True).iterations < first.iterations


def test_a_second_ctrl_c_leaves_no_thread_waiting(tmp_path):
    """Here it comes just as the main thread should join a worker in traversing a tree."""
    program = f"""
import sys, threading
from shaizhong.solver import solve
from shaizhong.solver._search import search

update_players, search._NODES_PER_THREAD = search.update_players, 2
worker_began = threading.Event()

def interrupted(job, split, thread, scratch):
    if thread > 0:
        worker_began.set()
    elif split.threads > 1 and worker_began.wait():
        raise KeyboardInterrupt
    update_players(job, split, thread, scratch)

search.update_players = interrupted
try:
    solve("joker dice=2", threads=2, out={str(tmp_path / "a.book")!r})
except KeyboardInterrupt:
    sys.exit(130)
"""
    assert (
        subprocess.run([sys.executable, "-c", program], timeout=120, check=False).returncode == 130
    )


@pytest.mark.parametrize(
    ("rules", "limits", "stopped"),
    [
        ("dahua", {"seconds": 0}, "time"),
        ("dahua", {"gigabytes": 0.26}, "memory"),
        ("joker dice=1 sides=4", {"target": 0, "seconds": 10}, "precision"),
    ],
)
def test_a_solve_says_why_it_stopped(rules, limits, stopped):
    solution = solve(rules, **limits)
    assert solution.stopped == stopped
    assert certify(Book.load(solution.path)) == solution.book.guarantee
    assert (solution.state is None) == (stopped == "precision")


def test_running_out_of_memory_loses_nothing(monkeypatch):
    def fail(*_):
        raise MemoryError

    def starve(progress):
        if progress.iterations > 100:
            monkeypatch.setattr(Search, "_traverse", fail)

    solution = solve(MIDDLING, target=0, progress=starve)
    assert solution.stopped == "memory"
    assert solution.book.guarantee.exploitability < 0.3
    monkeypatch.undo()
    assert solve(MIDDLING, target=0.02, out=solution.path).stopped == "target"


def test_a_solved_book_is_found_and_never_replaced_by_a_worse_one(user_books):
    rules = "opening=any dice=2,1 sides=3"
    assert find_book(rules) is None
    good = solve(rules, target=0.001)
    assert list(user_books.iterdir()) == [good.path]
    assert solve(rules, target=0.5).path is None
    assert bytes(find_book(f"{rules} open=next")) == bytes(good.book)
    assert find_book(rules, starter=1) is None
    assert find_book("opening=any dice=1,2 sides=3", starter=1).rules == DaHuaRules.parse(rules)


def test_a_solve_carries_on_from_the_last_releases_checkpoint(tmp_path):
    """That release stopped after 96 iterations, with calls pruned for both seats."""
    rules, out, seen = "joker dice=3,2 sides=3", tmp_path / "a.book", []
    shutil.copy(RELEASED_STATE, tmp_path / "a.book.state")
    untouched = solve(rules, seconds=0, out=out)
    assert untouched.iterations == 96
    assert untouched.book.guarantee.exploitability == pytest.approx(0.291327, abs=1e-4)
    with np.load(RELEASED_STATE) as read, np.load(untouched.state) as written:
        assert sorted(written) == sorted(read)
        for name in (name for name in read if name.startswith("tree")):
            assert written[name].shape == read[name].shape
            assert written[name].dtype == read[name].dtype
        assert written["tree1.nodes"].tolist() == read["tree1.nodes"].tolist()

    finished = solve(rules, out=out, progress=stop_after(1000, seen))
    assert (seen[0].nodes, finished.stopped) == (114, "target")
    assert finished.book.guarantee.value == pytest.approx(seen[-1].guarantee.value, abs=1e-3)


def test_a_state_that_cannot_be_used_is_refused_and_left_alone(tmp_path):
    out = tmp_path / "a.book"
    state = solve(MIDDLING, seconds=0, out=out).state
    whole = state.read_bytes()
    out.unlink()
    with refused("holds_other_rules"):
        solve("joker dice=1", out=out)
    middle = whole.index(b"tree0.arrivals") + 400
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", b"notes", whole[:-100], flipped):
        state.write_bytes(damaged)
        with refused("state_unusable"):
            solve(MIDDLING, out=out)
        assert state.read_bytes() == damaged


def test_a_book_for_other_rules_is_replaced_only_on_request(tmp_path):
    out = solve("joker dice=1 sides=2", out=tmp_path / "a.book").path
    with refused("holds_other_rules"):
        solve("plain dice=1 sides=2", out=out)
    assert Book.load(out, "joker dice=1 sides=2")
    solve("plain dice=1 sides=2", out=out, restart=True)
    assert Book.load(out, "plain dice=1 sides=2")


@pytest.mark.parametrize(
    ("own", "certified", "goal"),
    [(0.00999, 0.01001, 0.00997), (0.0099, 0.0109, 0.009603)],
)
def test_when_rounding_misses_the_target_the_goal_falls_no_further_than_it_must(
    own, certified, goal
):
    brackets = Guarantee((-own, own)), Guarantee((-certified, certified))
    assert _lower_goal(0.01, *brackets) == pytest.approx(goal)
