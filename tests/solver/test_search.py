"""What decides which nodes a search's tree gets. No report of ``solve`` shows single nodes."""

import math
from itertools import groupby

import numpy as np
import pytest

from shaizhong.games import Action, Call, DaHuaRules
from shaizhong.solver._proof.certificate import guarantee_of
from shaizhong.solver._search.best_response import caution_after, markup
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.pruning import fewer_pruned
from shaizhong.solver._search.quantize import quantize
from shaizhong.solver._search.sparsity import Penalty
from shaizhong.solver._search.tables import tabulate

RULES = DaHuaRules.parse("dice=4 max-stake=2")


@pytest.mark.parametrize(
    ("moves", "by_count"),
    [
        ([Call(3, 4)], [1.1, 1.1, 1.1, -0.9, 0.5, 0.5]),
        ([Call(3, 4), Action.PI], [-1.9, -1.9, -1.9, 2.1, 2.1, 2.1]),
        ([Call(3, 4), Action.PI, Action.GIVE_UP], [1, 1, 1, 1, 1, 1]),
    ],
)
def test_the_owner_expects_its_opponent_to_do_better_than_open(moves, by_count):
    tables, state = tabulate(DaHuaRules.parse("dahua max-stake=4"), (0, 1)), 0
    for move in moves:
        state = tables.after[state, move.id]
    prices = tables.payoff + markup(tables.payoff, 0.1)
    assert prices[state, :6] == pytest.approx(by_count)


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


def begun(rules=RULES, advances=0):
    coordinator = Coordinator(DaHuaRules.parse(rules), threads=1)
    coordinator.begin()
    for _ in range(advances):
        coordinator.advance(target=1)  # so loose that no call goes back
    return coordinator


def moves_of(search, player):
    """The node of each of a player's moves, by its line of play as states of the tables."""
    line, nodes = (), {}
    for node, (state, depth, *_) in enumerate(search.tree.nodes[: search.nodes].tolist()):
        line = (*line[:depth], state)
        if depth > 1 and depth % 2 == player:  # the first two nodes are the deal
            nodes[line] = node
    return nodes


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_in_a_pause_only_the_opponent_gets_new_nodes(seat):
    def movers_of_new_nodes(advances):
        before = [moves_of(search, player).keys() for player in (0, 1)]
        for _ in range(advances):
            search.advance()
        return {player for player in (0, 1) if moves_of(search, player).keys() - before[player]}

    search = begun("dahua").searches[seat]
    assert movers_of_new_nodes(3) == {0, 1}
    search.prolongs_pause = True
    search.advance()  # its best response was found before the pause
    assert movers_of_new_nodes(3) == {1 - seat}


@pytest.mark.slow
def test_on_the_same_tree_a_penalised_strategy_ends_smaller_and_nearly_as_good(monkeypatch):
    def polished(large_tree):
        coordinator = begun("dahua")
        search = coordinator.searches[1]
        for _ in range(40):
            search.advance()
        search.prolongs_pause = True
        with monkeypatch.context() as patch:
            patch.setattr("shaizhong.solver._search.search.LARGE_TREE", large_tree)
            for _ in range(50):
                search.advance()
        strategy = quantize(search.game.tables, search.tree, 1, quantum=1e-7)
        coordinator.keep_best()
        both = [coordinator.best[0].strategy, strategy]
        return len(strategy.hand), guarantee_of(coordinator.rules, both, "").value[1]

    plain, penalised = polished(math.inf), polished(0)
    assert penalised[0] < 0.8 * plain[0]
    assert penalised[1] < 1.15 * plain[1]


def reaches_of(search):
    """The average strategy's weights for each of the owner's moves."""
    nodes = moves_of(search, search.game.owner).values()
    return [search.tree.run(node).cumulative for node in nodes]


@pytest.mark.slow
def test_what_is_paid_is_each_sequences_reach_times_its_slope(sparse):
    for search in begun(advances=20).searches:
        tree, reach = search.tree, np.concatenate(reaches_of(search))
        penalty = Penalty.on(search.game.seat, tree, error=0.01)
        slope = penalty.weight / (reach + penalty.floor)
        assert penalty.paid(tree) == pytest.approx(slope @ reach / tree.average_weight, 1e-4)
        assert 0 < penalty.paid(tree) < 0.01


@pytest.mark.slow
def test_in_a_sparse_search_a_move_that_no_hand_makes_loses_its_subtree(request):
    def unmade_moves():
        searches = begun(advances=40).searches
        return sum(len(reach) == 0 for search in searches for reach in reaches_of(search))

    assert unmade_moves() > 0
    request.getfixturevalue("sparse")
    assert unmade_moves() == 0


@pytest.fixture
def coordinator(stepwise):
    return begun()


def owners_lines(search):
    return moves_of(search, search.game.owner).keys()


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


@pytest.mark.slow
def test_a_cycle_has_one_step_of_growth_and_is_a_fifth_longer_than_the_last(coordinator):
    assert steps_until(coordinator.searches[0], 500) == [200, 240, 288, 352, 424]


@pytest.mark.slow
def test_a_prolonged_pause_delays_a_step_without_losing_it(coordinator):
    search = coordinator.searches[0]
    steps_until(search, 232)
    search.prolongs_pause = True
    assert steps_until(search, 304) == []
    search.prolongs_pause = False
    assert steps_until(search, 400) == [312, 376]


@pytest.mark.slow
def test_the_seats_take_turns_by_whole_cycles(coordinator):
    seats, turns = coordinator.searches, []
    for each in seats:
        steps_until(each, 200)
    for _ in range(80):
        before = [each.schedule.iterations for each in seats]
        coordinator.advance(target=1)  # so loose that no call goes back
        [waiting] = [e for e in seats if e.schedule.iterations == before[e.game.seat]]
        assert not waiting.is_paused
        turns.append(waiting.game.seat)
    assert len(list(groupby(turns))) > 2


@pytest.mark.slow
def test_a_search_that_is_not_yet_stepwise_waits_for_the_end_of_a_cycle(coordinator):
    ahead, behind = coordinator.searches
    steps_until(ahead, 208)
    before = behind.schedule.iterations
    for _ in range(4):
        coordinator.advance(1e-9)
    assert (ahead.schedule.iterations, behind.schedule.iterations) == (240, before)
    coordinator.advance(1e-9)
    assert ahead.schedule.iterations == 240
    assert behind.schedule.iterations > before


@pytest.mark.slow
def test_the_cycles_begin_again_in_a_new_game(coordinator):
    search = coordinator.searches[0]
    steps_until(search, 400)
    search.change_game(search.game)
    assert not search.schedule.is_sparse
    assert steps_until(search, 260) == [206, 254]
