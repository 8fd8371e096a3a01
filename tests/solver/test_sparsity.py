"""The penalty that keeps a large tree's strategy small. Here small trees count as large."""

import math
from contextlib import contextmanager

import numpy as np
import pytest

from shaizhong.games import DaHuaRules
from shaizhong.solver._proof.certificate import concedes
from shaizhong.solver._search import checkpoint
from shaizhong.solver._search import search as search_module
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.sparsity import Penalty
from shaizhong.solver._search.tree import CUMULATIVE, SEQUENCES, SIZE
from tests.support.search_tree import owners_moves

pytestmark = pytest.mark.slow

RULES = DaHuaRules.parse("dice=4 max-stake=2")


@pytest.fixture
def sparse(monkeypatch):
    monkeypatch.setattr(search_module, "LARGE_TREE", 0)


@contextmanager
def advanced(advances, threads=1):
    """No call goes back for a target so loose."""
    with Coordinator(RULES, threads=threads) as coordinator:
        coordinator.begin()
        for _ in range(advances):
            coordinator.advance(target=1)
        yield coordinator


def reaches_of(search):
    """The CUMULATIVE row of each of the owner's moves."""
    cumulative = search.tree.sequences[CUMULATIVE]
    return [cumulative[node[SEQUENCES] :][: node[SIZE]] for _, node in owners_moves(search)]


def test_on_the_same_tree_a_strategy_ends_smaller_and_nearly_as_good(monkeypatch):
    def polished(large_tree):
        with Coordinator(DaHuaRules.parse("dahua"), threads=1) as coordinator:
            coordinator.begin()
            search = coordinator.seat_searches[1].search
            for _ in range(40):
                search.advance()
            search.prolongs_pause = True
            with monkeypatch.context() as patch:
                patch.setattr(search_module, "LARGE_TREE", large_tree)
                for _ in range(50):
                    search.advance()
            strategy = search.strategy(1, quantum=1e-7)
            return len(strategy.hand), concedes(coordinator.rules, strategy, "")

    plain, penalised = polished(math.inf), polished(0)
    assert penalised[0] < 0.8 * plain[0]
    assert penalised[1] < 1.15 * plain[1]


def test_the_penalty_is_no_part_of_the_bound(sparse):
    with advanced(20) as coordinator:
        assert all(each.search.schedule.is_sparse for each in coordinator.seat_searches)
        own = coordinator.bracket.value
        assert coordinator.book().guarantee.value == pytest.approx(own, abs=2e-4)


def test_what_is_paid_is_each_sequences_reach_times_its_slope(sparse):
    with advanced(20) as coordinator:
        for each in coordinator.seat_searches:
            tree, reach = each.search.tree, np.concatenate(reaches_of(each.search))
            penalty = Penalty.on(each.seat, tree, error=0.01)
            slope = penalty.weight / (reach + penalty.floor)
            assert penalty.paid(tree) == pytest.approx(slope @ reach / tree.average_weight, 1e-4)
            assert 0 < penalty.paid(tree) < 0.01


def test_a_move_that_none_of_the_owners_hands_makes_loses_its_subtree(monkeypatch):
    def unmade_moves():
        with advanced(40) as coordinator:
            searches = [each.search for each in coordinator.seat_searches]
            return sum(len(reach) == 0 for search in searches for reach in reaches_of(search))

    assert unmade_moves() > 0
    monkeypatch.setattr(search_module, "LARGE_TREE", 0)
    assert unmade_moves() == 0


def test_the_book_is_the_same_for_any_number_of_threads(sparse):
    with advanced(25) as one, advanced(25, threads=3) as three:
        assert bytes(one.book()) == bytes(three.book())


def test_a_checkpoint_keeps_the_penalty(sparse, tmp_path):
    with advanced(10) as saved, Coordinator(RULES, threads=1) as restored:
        checkpoint.save(saved, tmp_path / "state")
        checkpoint.restore(restored, tmp_path / "state")
        for before, after in zip(saved.seat_searches, restored.seat_searches, strict=True):
            assert after.search.schedule.is_sparse
            assert after.search._penalty() == before.search._penalty()
