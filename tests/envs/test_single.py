"""One seat among bots, as a Gymnasium environment."""

import gc
import warnings
from statistics import fmean

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from shaizhong import Action, Call
from shaizhong.bots import TurnBot
from shaizhong.envs import dahua_v0
from shaizhong.notation import replay
from tests.support.refusal import refused


class Challenger(TurnBot):
    def move(self, view, rng):
        wanted = [move for move in (Action.PI, Action.OPEN) if move in view.legal_moves]
        return (wanted or view.legal_moves)[0]


@pytest.mark.parametrize(
    ("rules", "opponents"),
    [("", "odds"), ("guangdong", ["novice", "bluffer"]), ("dudo", ["random"] * 4)],
)
def test_gymnasiums_own_checks(rules, opponents):
    gc.collect()  # or a socket that an earlier test left open could warn during this one
    with warnings.catch_warnings(action="error"):
        check_env(dahua_v0.single(rules, opponents))


def test_legal_play_is_paid_as_the_record_says():
    env, rng = dahua_v0.single("club", ["bluffer", "odds"], "ansi"), np.random.default_rng(1)
    seats, rewards = set(), []
    for seed in range(30):
        observation, _ = env.reset(seed=seed)
        seats.add(seat := int(env.encoding.split(observation)["seat"].argmax()))
        over = False
        while not over:
            mask = env.action_masks()
            assert (mask.dtype, mask.shape) == (bool, (env.action_space.n,))
            _, reward, over, _, info = env.step(rng.choice(np.flatnonzero(mask)))
            assert not info["illegal"]
        score = replay(env.render()).totals[f"player_{seat}"]
        assert reward == score.won - score.lost
        rewards.append(reward)
    assert (seats, fmean(rewards) < 0) == ({0, 1, 2}, True)


def test_a_forbidden_action_loses_the_stake_as_it_stands():
    env = dahua_v0.single("max-stake=2", [Challenger()])
    for calls, stake in (([], 1), ([Call(3, 2)], 2)):
        env.reset(options={"seat": 1, "starter": 1})
        for call in calls:
            env.step(env.encoding.action(call))
        assert env.step(env.encoding.action(None))[1:] == (-stake, True, False, {"illegal": True})
        with pytest.raises(ResetNeeded):
            env.step(0)


@pytest.mark.slow
def test_options_that_never_reach_the_seat_are_refused():
    with refused("seat_never_asked"):
        dahua_v0.single("plain", [Challenger()] * 2).reset(options={"seat": 2, "starter": 0})


def test_an_unknown_opponent_is_refused():
    with refused("unknown_bot"):
        dahua_v0.single("", ["grandmaster"])
