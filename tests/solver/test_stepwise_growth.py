"""How a large search grows late in a solve. Here small trees count as large, and early."""

from itertools import groupby

import pytest

from shaizhong.games import DaHuaRules
from shaizhong.solver._search import checkpoint
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.tree import SPAN, STATE

RULES = DaHuaRules.parse("dice=4 max-stake=2")


@pytest.fixture(autouse=True)
def stepwise_from_200(monkeypatch):
    monkeypatch.setattr("shaizhong.solver._search.search.LARGE_TREE", 0)
    monkeypatch.setattr("shaizhong.solver._search.schedule._STEPWISE_FROM", 200)


@pytest.fixture
def coordinator():
    with Coordinator(RULES, threads=1) as coordinator:
        coordinator.begin()
        yield coordinator


def owners_lines(search):
    """The lines of play that end in a move of the owner's, as states of the tables."""
    path, lines = [], set()
    for number, node in enumerate(search.tree.nodes[: search.tree.size.nodes].tolist()):
        path = [(end, state) for end, state in path if end > number]
        path.append((number + node[SPAN], node[STATE]))
        if len(path) % 2 != search.owner:
            lines.add(tuple(state for _, state in path))
    return lines


def steps_until(search, iterations):
    """Advance, and return the iteration counts from 200 on at which the owner got new nodes."""
    steps, lines = [], owners_lines(search)
    while (done := search.schedule.iterations) < iterations:
        search.advance()
        before, lines = lines, owners_lines(search)
        if done >= 200 and lines - before:
            steps.append(done)
    return steps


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
    while not all(each.is_stepwise for each in seats) or any(e.search.is_paused for e in seats):
        coordinator.advance(1e-9)
    for _ in range(80):
        before = [each.search.schedule.iterations for each in seats]
        coordinator.advance(1e-9)
        [waiting] = [e for e in seats if e.search.schedule.iterations == before[e.seat]]
        assert not waiting.search.is_paused
        turns.append(waiting.seat)
    assert len(list(groupby(turns))) > 2


def test_pruned_calls_still_go_back_when_the_target_needs_them(coordinator):
    for each in coordinator.seat_searches:
        steps_until(each.search, 400)
    before = sum(each.pruned for each in coordinator.seat_searches)
    for _ in range(100):
        coordinator.advance(1e-9)
    assert sum(each.pruned for each in coordinator.seat_searches) < before


def test_a_checkpoint_keeps_its_place_in_the_cycle(coordinator, tmp_path):
    steps_until(coordinator.seat_searches[0].search, 256)
    checkpoint.save(coordinator, tmp_path / "state")
    with Coordinator(RULES, threads=1) as restored:
        checkpoint.restore(restored, tmp_path / "state")
        assert steps_until(restored.seat_searches[0].search, 360) == [288, 352]
