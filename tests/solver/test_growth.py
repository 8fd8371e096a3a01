"""How a search's tree grows."""

import numpy as np
import pytest

from shaizhong.games import Action, Call, Calling, DaHuaRules
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.growth import markup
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
    prices = payoff + markup(payoff)
    assert prices[state_of(calling, WITH_PI), :6] == pytest.approx(by_count)


def lines_of(search):
    """The states on the way to each node."""
    path, lines = [], set()
    for node, (state, span) in enumerate(search.tree.nodes[: search.tree.size.nodes, :2].tolist()):
        path = [*((above, end) for above, end in path if end > node), (state, node + span)]
        lines.add(tuple(above for above, _ in path))
    return lines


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
