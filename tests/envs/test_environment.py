"""Da Hua as a PettingZoo environment."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace
from pettingzoo.test import api_test, seed_test

from shaizhong import Action, Call, DaHua, DaHuaRules
from shaizhong.envs import dahua_v0
from shaizhong.games import EXACT, Match, OpenMany, Reversal
from shaizhong.notation import play, replay
from tests.envs.layout import fingerprint
from tests.mixes import random_play, random_round_rules, random_rules
from tests.support.refusal import refused

TABLES = [(preset, 2) for preset in DaHuaRules.PRESETS]
TABLES += [("dahua", 12), ("guangdong", 4), ("plain dice=2,1,3 sides=3", 3)]
PARTY = "reverse=yes open-many=yes"
TABLES += [(f"{PARTY} max-stake=2", 4), (f"{PARTY} lose=die opening=steps dice-left=1,4,2", 3)]


def started(rules="", players=2, seed=0, **options):
    env = dahua_v0.env(rules=rules, players=players, render_mode="ansi")
    env.reset(seed=seed, options=options)
    return env


def take(env, *moves):
    for move in moves:
        env.step(env.encoding.action(move))


def allowed(env, agent):
    return {env.encoding.moves[at] for at in np.flatnonzero(env.observe(agent)["action_mask"])}


# PettingZoo warns of any observation with a mask, unless the game is on a list of its own.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.parametrize(("rules", "players"), [*TABLES, ("dudo reverse=yes", 4)])
def test_pettingzoos_own_tests(rules, players):
    api_test(dahua_v0.env(rules=rules, players=players), num_cycles=100)
    seed_test(lambda: dahua_v0.env(rules=rules, players=players), num_cycles=100)


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_masks_and_rewards_are_the_referees(rules, players):
    env, rng = started(rules, players), Random(1)
    for episode in range(10):
        env.reset(options={"starter": episode % players})
        rewards = {}
        for agent in env.agent_iter():
            _, rewards[agent], terminated, _, _ = env.last()
            if terminated:
                env.step(None)
                continue
            moves = allowed(env, agent)
            assert moves - {None} == set(env.view(agent).legal_moves)
            assert not any(allowed(env, other) for other in env.agents if other != agent)
            take(env, None if None in moves and rng.random() < 0.8 else pick(moves, rng))
        totals = replay(env.render()).totals
        assert any(rewards.values())
        assert rewards == {agent: score.won - score.lost for agent, score in totals.items()}


def pick(moves, rng):
    return rng.choice(sorted(moves, key=str))


def test_seats_out_of_turn_are_asked_first_and_may_pass():
    env = started(players=4)
    take(env, Call(5, 2))
    for agent in ("player_2", "player_3"):
        assert (env.agent_selection, allowed(env, agent)) == (agent, {None, Action.OPEN})
        take(env, None)
    assert env.agent_selection == "player_1"
    assert None not in allowed(env, "player_1")


def test_the_whole_history_can_be_read_from_an_observation():
    said = ["7x3", "4x1", "8x4 fei", "5x2 zhai", "8x6 fei"]
    game = play(DaHua.deal(["61353", "23555", "11111"], "to-zhai=half", starter=1), *said)
    encoding = dahua_v0.Encoding("to-zhai=half", 3)
    part = encoding.split(encoding.observe(game.view(2))["observation"])
    calls = encoding.moves[6:]
    made = sorted(np.argwhere(part["callers"]).tolist(), key=lambda at: part["order"][at[0]])
    assert tuple(((2 + away) % 3, calls[call]) for call, away in made) == game.history


def test_an_observation_holds_no_other_cup():
    def seen(*cups):
        view = play(DaHua.deal(cups), "3x3", "4x5").view(0)
        return dahua_v0.Encoding().observe(view)["observation"].tolist()

    assert seen("13356", "23555") == seen("65331", "11111") != seen("13355", "23555")


def test_the_layout_that_trained_policies_depend_on():
    encoding = dahua_v0.Encoding("plain dice=1 sides=2")
    game = play(DaHua.deal(["2", "1"], "plain dice=1 sides=2"), "1x1", "1x2")
    observation = encoding.observe(game.view(0))
    parts = encoding.split(observation["observation"])
    assert str(encoding.moves) == "(None, open, pi, give up, roll, keep, 1x1, 1x2, 2x1, 2x2)"
    assert observation["action_mask"].tolist() == [0, 1, 0, 0, 0, 0, 0, 0, 1, 1]
    assert [(name, part.tolist()) for name, part in parts.items()] == [
        ("hand", [[0, 1]]),
        ("seat", [1, 0]),
        ("starter", [1, 0]),
        ("turn", [1, 0]),
        ("callers", [[1, 0], [0, 1], [0, 0], [0, 0]]),
        ("order", [0.25, 0.5, 0, 0]),
        ("last", [0, 1, 0, 0]),
        ("challenger", [0, 0]),
        ("stake", [1, 0, 0, 0]),
        ("shaking", [0]),
        ("straights", [[], []]),
    ]


def test_the_others_share_the_stake_of_a_third_straight(monkeypatch):
    monkeypatch.setattr("shaizhong.envs.dahua_v0.roll", lambda *_: (2, 3, 4, 5, 6))
    env = started("club", 3)
    take(env, Action.ROLL)
    shown = env.encoding.split(env.observe("player_1")["observation"])["straights"]
    assert shown[2, 0].tolist() == [0, 1, 1, 1, 1, 1]
    take(env, Action.ROLL)
    assert env.rewards == {"player_0": -1, "player_1": 0.5, "player_2": 0.5}


@pytest.mark.parametrize(
    ("action", "code"),
    [(0, "cannot_pass"), (1, "nothing_to_open"), (-1, "no_such_action"), (None, "no_such_action")],
)
def test_a_masked_action_is_refused_and_changes_nothing(action, code):
    env = started()
    before = env.agent_selection, env.render()
    with refused(code):
        env.step(action)
    assert (env.agent_selection, env.render()) == before


@pytest.mark.slow
def test_the_first_releases_rules_keep_its_layout_and_its_episodes():
    released = json.loads((Path(__file__).parents[1] / "data/environment-layout.json").read_text())
    for rules, by_players in released.items():
        assert {n: fingerprint(rules, int(n)) for n in by_players} == by_players, rules


def test_reversals_and_standing_calls_are_observed_and_duels_add_up():
    env = started(PARTY, 3, seed=2)
    for move in (Call(4, 3), None, Reversal(14, 3), None):
        take(env, move)
    part, calls = env.encoding.split(env.observe("player_0")["observation"]), env.encoding.moves[6:]
    marked = {
        name: [calls[at] for at in np.flatnonzero(part[name])] for name in ("reversals", "standing")
    }
    assert marked == {"reversals": [Call(14, 3)], "standing": [Call(4, 3), Call(14, 3)]}
    assert (env.agent_selection, part["direction"].tolist()) == ("player_0", [1])
    take(env, Call(15, 3), None, OpenMany(2))
    assert env.rewards == {"player_0": -2, "player_1": -2, "player_2": 4}


def test_an_episode_is_one_round_at_any_stage_of_a_match():
    env = started("dudo", 3, dice_left=np.array([3, 1, 2]), palifico_round=True, starter=1)
    part = env.encoding.split(env.observe("player_1")["observation"])
    assert (part["cups"].sum(axis=1).tolist(), part["palifico"].tolist()) == ([1, 2, 3], [1])
    take(env, Call(6, 1), Action.OPEN)
    assert all(env.terminations.values())
    env.reset()
    assert env.encoding.split(env.observe("player_1")["observation"])["cups"].all()


@pytest.mark.parametrize(("quantity", "rewards"), [(3, [0, 0, 0]), (2, [0.5, 0.5, -1])])
def test_an_exact_call_has_no_winner(quantity, rewards, monkeypatch):
    monkeypatch.setattr("shaizhong.envs.dahua_v0.roll", lambda *_: (4,))
    env = started("dudo dice=1", 3)
    take(env, Call(quantity, 4), EXACT)
    assert list(env.rewards.values()) == rewards


@pytest.mark.slow
def test_one_layout_holds_every_move_of_any_mix_at_any_stage():
    rng = Random(3)
    for _ in range(40):
        rules, players = random_rules(rng)
        encoding = dahua_v0.Encoding(rules, players)
        match = Match.start(players, rules) if rules.lose == "die" else None
        game = DaHua.start(players, rules)
        for _ in range(6):
            for *_, after in random_play(game, rng):
                view = after.view(after.turn)
                mask = encoding.observe(view)["action_mask"]
                assert {encoding.moves[at] for at in np.flatnonzero(mask)} - {None} == set(
                    view.legal_moves
                )
            if match is None or len((match := match.after(after)).seats) < players:
                break
            game = match.next_round()


@pytest.mark.slow
def test_an_observation_gives_back_its_view():
    rng = Random(4)
    for seed in range(150):
        rules, players = random_round_rules(rng)
        env = started(rules, players, seed, starter=rng.randrange(players))
        while not env.terminations[agent := env.agent_selection]:
            view = env.view(agent)
            shown = tuple((seat, tuple(sorted(dice))) for seat, dice in view.straights)
            in_order = replace(view, dice=tuple(sorted(view.dice)), straights=shown)
            assert env.encoding.view(env.observe(agent)) == in_order
            moves = allowed(env, agent)
            take(env, None if None in moves and rng.random() < 0.8 else pick(moves, rng))


def test_a_move_that_these_rules_lack_has_no_action():
    for move in (Reversal(6, 3), OpenMany(2), EXACT):
        with refused("no_action_for_move"):
            dahua_v0.Encoding("", 3).action(move)
