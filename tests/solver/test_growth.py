"""How a search's tree grows."""

import numpy as np
import pytest

from shaizhong.games import Action, Call, Calling, DaHuaRules
from shaizhong.solver._search import coordinator as coordinator_module
from shaizhong.solver._search.best_response import caution_after, markup
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.pruning import fewer_pruned
from shaizhong.solver._search.tables import state_of, tabulate

WITH_PI = DaHuaRules.parse("dahua max-stake=4")


@pytest.mark.parametrize(
    ("moves", "by_count"),
    [
        ([Call(3, 4)], [1.1, 1.1, 1.1, -0.9, 0.5, 0.5]),
        ([Call(3, 4), Action.PI], [-1.9, -1.9, -1.9, 2.1, 2.1, 2.1]),
        ([Call(3, 4), Action.PI, Action.GIVE_UP], [1, 1, 1, 1, 1, 1]),
    ],
)
def test_the_owner_expects_its_opponent_to_do_better_than_open(moves, by_count):
    calling = Calling.start(2, WITH_PI)
    for move in moves:
        calling = calling.apply(calling.turn, move)
    payoff = tabulate(WITH_PI, (0, 1)).payoff
    prices = payoff + markup(payoff, 0.1)
    assert prices[state_of(calling, WITH_PI), :6] == pytest.approx(by_count)


def test_caution_is_full_at_first_and_then_fades():
    assert [caution_after(t) for t in (0, 400, 800, 4000)] == [1, 1, 0.5, 0.1]


@pytest.mark.parametrize(
    ("pruned", "nodes", "cost", "left"),
    [
        ([12, 12], [100, 120], 1.1, [11, 12]),
        ([12, 12], [120, 100], 1.1, [12, 11]),
        ([12, 12], [100, 120], 1.5, [11, 11]),
        ([12, 12], [100, 900], 2.5, [9, 12]),
        ([12, 12], [100, 120], 1000, [8, 8]),
        ([1, 12], [100, 900], 1000, [0, 12]),
        ([1, 1], [100, 120], 1000, [0, 1]),
        ([12, 12], [200_000, 240_000], 1.1, [10, 10]),
        ([12, 12], [200_000, 240_000], 1000, [6, 6]),
    ],
)
def test_enough_pruned_calls_go_back_to_the_smaller_tree(pruned, nodes, cost, left):
    assert fewer_pruned(pruned, nodes, cost, budget=1) == left


def lines_of(search):
    """The states on the way to each node."""
    path, lines = [], set()
    for node, (state, span) in enumerate(search.tree.nodes[: search.tree.size.nodes, :2].tolist()):
        path = [*((above, end) for above, end in path if end > node), (state, node + span)]
        lines.add(tuple(above for above, _ in path))
    return lines


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_in_a_pause_only_the_opponent_gets_new_nodes(seat):
    def movers_of_new_nodes(advances):
        before = lines_of(search)
        for _ in range(advances):
            search.advance()
        return {(len(line) - 1) % 2 for line in lines_of(search) - before}

    with Coordinator(DaHuaRules.parse("dahua"), threads=1) as coordinator:
        coordinator.begin()
        search = coordinator.seat_searches[seat].search
        assert movers_of_new_nodes(3) == {0, 1}
        search.prolongs_pause = True
        search.advance()  # its best response was found before the pause
        assert movers_of_new_nodes(3) == {1 - seat}


@pytest.mark.slow
def test_the_smaller_search_keeps_up_with_the_larger():
    with Coordinator(DaHuaRules.parse("dahua"), threads=1) as coordinator:
        coordinator.begin()
        most = 0
        for _ in range(25):
            schedules = [each.search.schedule for each in coordinator.seat_searches]
            before = np.array([schedule.iterations for schedule in schedules])
            coordinator.advance(target=1e-3)
            most = max(most, *([schedule.iterations for schedule in schedules] - before))
    assert most > 8


@pytest.mark.slow
def test_searches_that_take_turns_make_the_same_book_with_one_spare_tree(monkeypatch):
    def solved():
        with Coordinator(DaHuaRules.parse("dahua"), threads=2) as coordinator:
            coordinator.begin()
            for _ in range(20):
                coordinator.advance(target=1e-3)
            spares = [each.search._rebuilder.previous for each in coordinator.seat_searches]
            held = sum(spare.capacity.nodes > 0 for spare in spares)
            return coordinator.book().guarantee, held, coordinator.bytes

    side_by_side = solved()
    monkeypatch.setattr(coordinator_module, "_MANY_NODES", 0)
    in_turn = solved()
    assert in_turn[0] == side_by_side[0]
    assert (in_turn[1], side_by_side[1]) == (1, 2)
    assert in_turn[2] < side_by_side[2]
