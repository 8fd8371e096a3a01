"""Many rounds at once, checked step for step against the AEC environment."""

import subprocess
import sys
from collections import Counter
from random import Random

import numpy as np
import pytest

from shaizhong import Action, Call, DaHuaRules
from shaizhong.dice import all_hands
from shaizhong.envs import dahua_v0
from shaizhong.games import Reversal
from tests.mixes import random_round_rules
from tests.support.refusal import refused


class Twins:
    """An AEC environment for each round of a batch, given the same dice and the same actions."""

    def __init__(self, monkeypatch, rules, players, size, options=None):
        self.batch, self.options = dahua_v0.batch(rules, players, size), options
        self.envs = [dahua_v0.raw_env(rules, players) for _ in range(size)]
        self.endings, self.throws = Counter(), []
        monkeypatch.setattr("shaizhong.envs.dahua_v0.roll", lambda *_: self.throws.pop(0))

    def play(self, steps, rng):
        now = self.batch.reset(seed=rng.randrange(1000), options=self.options)
        assert not now.terminated.any()
        assert not now.rewards.any()
        for row, env in enumerate(self.envs):
            self.deal(row, env)
        for _ in range(steps):
            actions = [self.compare(now, row, env, rng) for row, env in enumerate(self.envs)]
            before, now = now, self.batch.step(actions)
            for row, env in enumerate(self.envs):
                # A round that a re-shake ends is gone, and only a straight can have ended it.
                gone = now.terminated[row]
                self.throws = [(2, 3, 4, 5, 6) if gone else self.cups(row)[before.player[row]]]
                env.step(actions[row])
                assert gone == all(env.terminations.values())
                assert now.rewards[row] == pytest.approx(list(env.rewards.values()), abs=1e-5)
                if gone:
                    result = env.view("player_0").result
                    self.endings["open many" if result.earlier else result.ending] += 1
                    self.deal(row, env)

    def cups(self, row):
        return [tuple(filter(None, cup)) for cup in self.batch.dice[row].tolist()]

    def deal(self, row, env):
        self.throws = self.cups(row)
        env.reset(options=self.options)

    def compare(self, now, row, env, rng):
        assert env.agent_selection == f"player_{now.player[row]}"
        seen = env.observe(env.agent_selection)
        for name, array in seen.items():
            assert getattr(now, name).dtype == array.dtype
            assert np.array_equal(getattr(now, name)[row], array), (name, env.render())
        return env.encoding.action(lively(env.encoding, seen["action_mask"], rng))


def lively(encoding, mask, rng):
    """A move that tends to keep the round going, and to use what the rules allow."""
    moves = [encoding.moves[action] for action in np.flatnonzero(mask)]
    calls = [move for move in moves if isinstance(move, Call)]
    others = [move for move in moves if not isinstance(move, Call)]
    for move in (None, Action.ROLL):
        if move in others and rng.random() < 1 - 0.2 / encoding._players:
            return move
    if others and (not calls or rng.random() < 0.2):
        return rng.choice(others)
    reversals = [call for call in calls if isinstance(call, Reversal)]
    return rng.choice(rng.choice([calls[:14], calls[:14], calls, reversals[:6] or calls]))


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 40))]
)
def test_any_mix_goes_as_in_the_aec_environment(seed, monkeypatch):
    rng = Random(seed)
    rules, players = random_round_rules(rng)
    twins = Twins(monkeypatch, rules, players, 4, {"starter": rng.randrange(players)})
    twins.play(25 * players, rng)
    assert twins.endings


@pytest.mark.parametrize(
    ("rules", "players", "options", "endings"),
    [
        ("openspiel", 2, None, {"open"}),
        ("to-zhai=half opening=any", 2, None, {"open"}),
        ("shenzhen", 3, None, {"open", "give up"}),
        ("reverse=yes open-many=yes max-stake=8", 5, None, {"open", "open many", "give up"}),
        (
            "reverse=yes open-many=yes lose=die",
            4,
            {"dice_left": (1, 5, 2, 3)},
            {"open", "open many"},
        ),
        ("dudo", 3, None, {"open", "exact"}),
        ("dudo", 3, {"dice_left": (3, 1, 2), "palifico_round": True, "starter": 1}, {"open"}),
        ("joker order=face", 3, None, {"open"}),
        ("dudo exact=always", 2, None, {"open", "exact"}),
        ("dudo palifico=free", 4, {"dice_left": (1, 1, 3, 1), "palifico_round": True}, {"open"}),
    ],
)
@pytest.mark.slow
def test_each_way_to_end_pays_as_in_the_aec_environment(
    rules, players, options, endings, monkeypatch
):
    twins = Twins(monkeypatch, rules, players, 8, options)
    twins.play(40 * players, Random(0))
    assert set(twins.endings) == endings


def test_straights_are_shown_and_the_third_loses_as_in_the_aec_environment(monkeypatch):
    def mostly_straights(batch, seat, times):
        hands = batch._cups.hands
        weights = np.where(hands.may_reshake, 50, 1)
        return batch._rng.choice(len(weights), times, p=weights / weights.sum())

    monkeypatch.setattr("shaizhong.envs._batch.Batch._throw", mostly_straights)
    twins = Twins(monkeypatch, "guangdong", 3, 8, {"starter": 2})
    twins.play(100, Random(0))
    assert set(twins.endings) == {"open", "give up", "straight"}


@pytest.mark.slow
def test_each_cup_is_a_fair_shake():
    batch = dahua_v0.batch("plain dice=3,1,2 sides=4", 3, 20_000)
    batch.reset(seed=0)
    for seat, size in enumerate((3, 1, 2)):
        thrown = Counter(tuple(filter(None, cup)) for cup in batch.dice[:, seat].tolist())
        fair = {hand: ways / 4**size for hand, ways in all_hands(size, 4).items()}
        assert {hand: n / batch.size for hand, n in thrown.items()} == pytest.approx(fair, abs=0.01)


def test_a_seed_repeats_its_rounds_and_a_step_is_the_callers_to_keep():
    def played(seed, scribble):
        batch, seen = dahua_v0.batch("club", 2, 50), []
        now = batch.reset(seed=seed)
        for _ in range(12):
            seen.append([array.tolist() for array in now])
            actions = now.action_mask.argmax(axis=1)
            for array in now if scribble else ():
                array[:] = 0
            now = batch.step(actions)
        return seen

    assert played(1, False) == played(1, True) != played(2, False)


@pytest.mark.parametrize(
    ("actions", "code", "words"),
    [
        ([6, 6], "batch_actions", "shape (2,)"),
        ([[6], [6], [6]], "batch_actions", "shape (3, 1)"),
        (6, "batch_actions", "3 rounds"),
        ([6.0, 6.0, 6.0], "batch_actions", "float64"),
        ([6, None, 6], "batch_actions", "object"),
        ([6, -1, 6], "batch_no_such_action", "Row 1"),
        ([6, 6, 94], "batch_no_such_action", "0 to 93"),
        ([6, 6, 1], "batch_action_masked", "Row 2 of the batch: its mask forbids action 1 (open)"),
        ([0, 6, 6], "batch_action_masked", "(pass)"),
    ],
)
def test_bad_actions_are_refused_and_change_nothing(actions, code, words):
    batch, untouched = (dahua_v0.batch("", 2, 3) for _ in range(2))
    batch.reset(seed=0), untouched.reset(seed=0)
    with refused(code) as caught:
        batch.step(actions)
    assert words in str(caught.value)
    assert all(map(np.array_equal, batch.step([7, 8, 9]), untouched.step([7, 8, 9])))


def test_a_batch_needs_a_size_and_a_reset():
    for size in (0, -1, 2.5, "8"):
        with refused("batch_size"):
            dahua_v0.batch(DaHuaRules(), 2, size)
    with refused("batch_not_reset"):
        dahua_v0.batch("", 2, 1).step([6])


@pytest.mark.slow
def test_a_batch_runs_without_numba():
    program = """
import sys
sys.modules["numba"] = None
from shaizhong.envs import dahua_v0
batch = dahua_v0.batch("dahua", 2, 2)
batch.reset()
batch.step([6, 6])
assert batch.step([1, 1]).terminated.all()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
