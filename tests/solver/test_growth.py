"""How a solve grows its trees and keeps them small, as its reports and its book show."""

import json
import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from shaizhong.solver import solve
from shaizhong.solver._search.search import Search
from tests.solver.made import stop_after

pytestmark = pytest.mark.slow

RULES = "dice=4 max-stake=2"


@pytest.fixture
def run(tmp_path):
    """Solve for so many iterations, and give the book and the reports on the way."""

    def book_and_reports(iterations, rules=RULES, **keywords):
        reports, usual = [], {"target": 0.004, "threads": 1, "restart": True}
        progress, out = stop_after(iterations, reports), tmp_path / "a.book"
        return solve(rules, progress=progress, out=out, **usual | keywords).book, reports

    return book_and_reports


def test_the_smaller_search_keeps_up_with_the_larger(run):
    _, reports = run(450, "dahua", target=0.001)
    # One advance of each seat's search makes 16.
    assert max(late.iterations - early.iterations for early, late in pairwise(reports)) > 16


def test_searches_that_take_turns_make_the_same_book_and_get_further_in_their_memory(
    run, monkeypatch
):
    def book_and_most_nodes():
        _, until_full = run(10_000, "dahua", gigabytes=0.3)
        return bytes(run(300, "dahua", threads=2)[0]), until_full[-1].nodes

    side_by_side = book_and_most_nodes()
    monkeypatch.setattr("shaizhong.solver._search.coordinator._MANY_NODES", 0)
    in_turn = book_and_most_nodes()
    assert in_turn[0] == side_by_side[0]
    assert in_turn[1] > side_by_side[1]


def test_searches_that_take_turns_hold_one_spare_tree_and_not_two(tmp_path, monkeypatch):
    def bytes_held():
        held, press_ctrl_c = [], stop_after(200)

        def measure(progress):
            held.append(tracemalloc.get_traced_memory()[0])
            press_ctrl_c(progress)

        tracemalloc.start()
        try:
            solve("dahua", threads=1, out=tmp_path / "a.book", restart=True, progress=measure)
        finally:
            tracemalloc.stop()
        return held[-1] - held[0]

    solve("joker dice=1 sides=2")  # compiling is not to be counted
    side_by_side = bytes_held()
    monkeypatch.setattr("shaizhong.solver._search.coordinator._MANY_NODES", 0)
    assert bytes_held() < 0.95 * side_by_side


def test_the_penalty_is_no_part_of_the_bound(run, sparse):
    book, reports = run(400)
    assert book.guarantee.value == pytest.approx(reports[-1].guarantee.value, abs=2e-4)


def test_late_in_a_large_solve_the_book_is_the_same_for_any_number_of_threads(run, stepwise):
    (one, reports), (three, _) = run(700), run(700, threads=3)
    assert reports[-1].iterations - reports[-11].iterations == 80  # the seats now take turns
    assert bytes(one) == bytes(three)


def test_a_checkpoint_keeps_the_penalty_and_its_place_in_the_cycle(run, stepwise, monkeypatch):
    unbroken = {report.iterations: report.nodes for report in run(700)[1]}
    run(500)
    monkeypatch.setattr("shaizhong.solver._search.search.LARGE_TREE", 10**9)
    resumed = {report.iterations: report.nodes for report in run(700, restart=False)[1]}
    assert len(resumed) > 20
    assert resumed == pytest.approx({at: unbroken[at] for at in unbroken if at >= 500}, rel=0.005)


def test_a_checkpoint_keeps_the_size_of_the_penalty(run, sparse, tmp_path):
    def penalties():
        with np.load(tmp_path / "a.book.state") as state:
            searches = json.loads(state["contents"].tobytes())["fronts"]
        return [schedule["sparse_error"] for _, _, schedule in searches]

    run(200)
    saved = penalties()
    run(0, restart=False)
    assert all(saved)
    assert penalties() == saved


def test_a_step_of_growth_that_runs_out_of_memory_is_taken_on_resuming(run, stepwise, monkeypatch):
    def evaluate_or_fail(search, iterations):
        done, pause_end = search.schedule.iterations, search.schedule.pause_end
        if done > 230 and pause_end == int(1.2 * done):  # a step has just added its nodes
            raise MemoryError
        evaluate(search, iterations)

    evaluate = Search._evaluate
    unbroken = {report.iterations: report.nodes for report in run(700)[1]}
    with monkeypatch.context() as patch:
        patch.setattr(Search, "_evaluate", evaluate_or_fail)
        stopped_at = run(700)[1][-1].iterations
    resumed = {report.iterations: report.nodes for report in run(700, restart=False)[1]}
    assert len(resumed) > 20
    assert resumed == pytest.approx(
        {at: unbroken[at] for at in unbroken if at >= stopped_at}, rel=0.005
    )


def test_pruned_calls_still_go_back_when_the_target_needs_them(run, sparse, monkeypatch):
    monkeypatch.setattr("shaizhong.solver._search.search._STEPWISE_FROM", 16)
    book, _ = run(20_000, "opening=any dice=3,2 sides=3")
    assert book.guarantee.exploitability <= 0.004
