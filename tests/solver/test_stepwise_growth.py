"""How a large search grows late in a solve. Here small trees count as large, and early."""

from itertools import groupby
from unittest.mock import Mock

import pytest

from shaizhong.games import DaHuaRules
from shaizhong.solver._search import checkpoint
from shaizhong.solver._search.coordinator import Coordinator
from tests.support.search_tree import owners_moves

pytestmark = pytest.mark.slow

RULES = DaHuaRules.parse("dice=4 max-stake=2")


@pytest.fixture(autouse=True)
def stepwise_from_200(monkeypatch):
    monkeypatch.setattr("shaizhong.solver._search.search.LARGE_TREE", 0)
    monkeypatch.setattr("shaizhong.solver._search.search._STEPWISE_FROM", 200)


@pytest.fixture
def coordinator():
    with Coordinator(RULES, threads=1) as coordinator:
        coordinator.begin()
        yield coordinator


def owners_lines(search):
    return {line for line, _ in owners_moves(search)}


def steps_until(search, iterations):
    """Advance, and return the iteration counts from 200 on at which the owner got new nodes."""
    while search.schedule.iterations < min(iterations, 200):
        search.advance()
    steps, lines = [], owners_lines(search)
    while (done := search.schedule.iterations) < iterations:
        search.advance()
        before, lines = lines, owners_lines(search)
        if lines - before:
            steps.append(done)
    return steps


def steps_after_resuming(coordinator, path, iterations):
    checkpoint.save(coordinator, path)
    with Coordinator(RULES, threads=1) as restored:
        checkpoint.restore(restored, path)
        return steps_until(restored.seat_searches[0].search, iterations)


def test_a_cycle_has_one_step_of_growth_and_is_a_fifth_longer_than_the_last(coordinator):
    assert steps_until(coordinator.seat_searches[0].search, 500) == [200, 240, 288, 352, 424]


def test_a_prolonged_pause_delays_a_step_without_losing_it(coordinator):
    search = coordinator.seat_searches[0].search
    steps_until(search, 232)
    search.prolongs_pause = True
    assert steps_until(search, 304) == []
    search.prolongs_pause = False
    assert steps_until(search, 400) == [312, 376]


def test_the_seats_take_turns_by_whole_cycles(coordinator):
    seats, turns = coordinator.seat_searches, []
    for each in seats:
        steps_until(each.search, 200)
    for _ in range(80):
        before = [each.search.schedule.iterations for each in seats]
        coordinator.advance(target=1)  # so loose that no call goes back
        [waiting] = [e for e in seats if e.search.schedule.iterations == before[e.seat]]
        assert not waiting.search.is_paused
        turns.append(waiting.seat)
    assert len(list(groupby(turns))) > 2


def test_a_search_that_is_not_yet_stepwise_waits_for_the_end_of_a_cycle(coordinator):
    ahead, behind = (each.search for each in coordinator.seat_searches)
    steps_until(ahead, 208)
    before = behind.schedule.iterations
    for _ in range(4):
        coordinator.advance(1e-9)
    assert (ahead.schedule.iterations, behind.schedule.iterations) == (240, before)
    coordinator.advance(1e-9)
    assert ahead.schedule.iterations == 240
    assert behind.schedule.iterations > before


def test_the_cycles_begin_again_in_a_new_game(coordinator):
    search = coordinator.seat_searches[0].search
    steps_until(search, 400)
    search.change_game(search.tables, search.owner)
    assert not search.schedule.is_sparse
    assert steps_until(search, 260) == [206, 254]


def test_pruned_calls_still_go_back_when_the_target_needs_them(coordinator):
    for each in coordinator.seat_searches:
        steps_until(each.search, 400)

    def pruned_after_an_advance():
        coordinator.advance(1e-9)
        return sum(each.pruned for each in coordinator.seat_searches)

    before = sum(each.pruned for each in coordinator.seat_searches)
    assert any(pruned_after_an_advance() < before for _ in range(100))


def test_a_step_that_runs_out_of_memory_is_taken_on_resuming(coordinator, monkeypatch, tmp_path):
    search = coordinator.seat_searches[0].search
    steps_until(search, 240)
    monkeypatch.setattr(search, "_evaluate", Mock(side_effect=MemoryError))
    with pytest.raises(MemoryError):
        search.advance()
    assert steps_after_resuming(coordinator, tmp_path / "state", 300) == [240, 288]


def test_a_checkpoint_keeps_its_place_in_the_cycle(coordinator, tmp_path):
    steps_until(coordinator.seat_searches[0].search, 256)
    assert steps_after_resuming(coordinator, tmp_path / "state", 360) == [288, 352]


def test_the_book_is_the_same_for_any_number_of_threads():
    def book(threads):
        with Coordinator(RULES, threads=threads) as coordinator:
            coordinator.begin()
            for _ in range(70):
                coordinator.advance(1e-9)
            assert all(each.is_stepwise for each in coordinator.seat_searches)
            return bytes(coordinator.book())

    assert book(1) == book(3)
