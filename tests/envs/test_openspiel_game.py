"""Da Hua as a game registered with OpenSpiel."""

import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy, rl_environment
from open_spiel.python.observation import make_observation

from shaizhong import Action, Call, DaHuaRules, solver
from shaizhong.envs import dahua_v0, openspiel
from tests.mixes import random_round_rules
from tests.support.refusal import refused

ZHAI_AND_PI = "opening=any dice=1 sides=3 max-stake=2"


def cached(game):
    """The same game, for algorithms that walk its tree many times."""
    return pyspiel.load_game(f"cached_tree(game={game})")


def dealt(game, *cups):
    state = game.new_initial_state()
    for cup in cups:
        state.apply_action(state.string_to_action(f"roll {cup}"))
    return state


@pytest.mark.parametrize(
    ("rules", "players"),
    [*((preset, 2) for preset in DaHuaRules.PRESETS)]
    + [random_round_rules(Random(seed)) for seed in range(12)],
    ids=str,
)
def test_openspiels_own_simulations(rules, players):
    game = openspiel.load_game(rules, players, starter=players - 1)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.slow
def test_any_mix_goes_as_in_the_aec_environment(monkeypatch):
    rng, throws = Random(0), []
    monkeypatch.setattr("shaizhong.envs.dahua_v0.roll", lambda *_: throws.pop(0))

    def shake(state):
        while state.is_chance_node():
            hands = {state.action_to_string(a)[5:]: a for a, _ in state.chance_outcomes()}
            hand = "23456" if "23456" in hands and rng.random() < 0.5 else rng.choice(list(hands))
            throws.append(tuple(map(int, hand)))
            state.apply_action(hands[hand])

    endings = set()
    for _ in range(120):
        rules, players = random_round_rules(rng)
        game, env = openspiel.load_game(rules, players, starter=1), dahua_v0.env(rules, players)
        shake(state := game.new_initial_state())
        env.reset(options={"starter": 1})
        while not state.is_terminal():
            assert env.agent_selection == f"player_{state.current_player()}"
            seen, legal = env.last()[0], state.legal_actions()
            assert legal == np.flatnonzero(seen["action_mask"]).tolist()
            assert state.information_state_tensor() == seen["observation"].tolist()
            state.apply_action(action := rng.choice(rng.choice([legal[:1], legal[:9], legal[-2:]])))
            shake(state)
            env.step(action)
        assert state.returns() == list(env.rewards.values())
        assert (
            game.min_utility() <= min(state.returns()) <= max(state.returns()) <= game.max_utility()
        )
        endings.add(state.view(0).result.ending)
    assert endings == {"open", "give up", "exact", "straight"}


def test_a_shake_has_the_chances_of_fair_dice():
    state = openspiel.load_game("plain dice=2,1 sides=2").new_initial_state()
    chances = {state.action_to_string(action): p for action, p in state.chance_outcomes()}
    assert chances == {"roll 11": 0.25, "roll 12": 0.5, "roll 22": 0.25}


def test_a_player_knows_its_own_cup_and_all_that_was_shown_or_said():
    game = openspiel.load_game("club")
    state = dealt(game, "23456", "11335")
    for move in ("roll", "roll 22444", "keep", "keep", "3x4"):
        state.apply_action(state.string_to_action(move))
    public = "0: shows 23456; 0: keep; 1: keep; 0: 3x4"
    assert state.information_state_string(1) == f"seat 1 holds 11335; {public}"
    watcher = make_observation(
        game,
        pyspiel.IIGObservationType(perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE),
    )
    watcher.set_from(state, 1)
    part = game.encoding.split(watcher.tensor)
    assert (watcher.string_from(state, 1), part["hand"].any(), part["last"].any()) == (public, 0, 1)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book"
    return solver.solve(ZHAI_AND_PI, target=0.001, threads=1, out=path).book


@pytest.mark.slow
def test_openspiel_finds_our_book_just_as_exploitable_as_we_certify(book):
    game = openspiel.load_game(ZHAI_AND_PI)
    table = policy.TabularPolicy(game)
    for state, row in zip(table.states, table.action_probability_array, strict=True):
        row[:] = 0
        for move, chance in book.policy(state.view(state.current_player())).items():
            row[game.encoding.action(move)] = chance
    theirs = pyspiel.exploitability(cached(game), pyspiel.TabularPolicy(table.to_dict()))
    assert theirs == pytest.approx(solver.certify(book).exploitability, abs=1e-9)


@pytest.mark.slow
def test_openspiels_cfr_agrees_with_our_solver_on_zhai_and_pi(book):
    game = openspiel.load_game(ZHAI_AND_PI)
    assert {Action.PI, Call(1, 2, True), Call(1, 2)} <= set(game.encoding.moves)
    tree = cached(game)
    cfr = pyspiel.CFRPlusSolver(tree)
    for _ in range(70):
        cfr.evaluate_and_update_policy()
    average = cfr.average_policy()

    def chances(view):
        state = dealt(tree, *(view.dice[0],) * 2)
        for _, move in view.history:
            state.apply_action(game.encoding.action(move))
        return {game.encoding.moves[a]: p for a, p in average.action_probabilities(state).items()}

    guarantee = solver.exploitability(chances, ZHAI_AND_PI)
    assert guarantee.exploitability == pytest.approx(pyspiel.exploitability(tree, average))
    assert guarantee.exploitability < 0.005
    value, _ = pyspiel.expected_returns(tree.new_initial_state(), average, -1, True)
    assert value == pytest.approx(sum(book.guarantee.value) / 2, abs=0.005)


def test_a_game_is_found_by_its_name_and_survives_pickling():
    game = pyspiel.load_game("dahua", {"rules": "plain dice=3,2 max-stake=2", "starter": 1})
    assert str(game) == "dahua(players=2,rules=plain max-stake:2 dice:3/2,starter=1)"
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        state = pickle.loads(pickle.dumps(dealt(again, "123", "44")))
        assert (state.current_player(), state.view(1).dice) == (1, (4, 4))
        assert state.legal_actions() == dealt(game, "123", "44").legal_actions()
    first = rl_environment.Environment("dahua", rules="guangdong", players=3).reset()
    assert len(first.observations["info_state"]) == 3


def test_bad_rules_and_illegal_actions_are_refused():
    with refused("option_value"):
        pyspiel.load_game("dahua", {"rules": "fei=sometimes"})
    state = dealt(openspiel.load_game(), "11111", "22222")
    for action, code in [(0, "cannot_pass"), (1, "nothing_to_open"), (94, "no_such_action")]:
        with refused(code):
            state.apply_action(action)
    assert len(state.history()) == 2


@pytest.mark.parametrize(
    ("module", "missing"), [("openspiel", "pettingzoo"), ("dahua_v0", "pyspiel")]
)
@pytest.mark.slow
def test_neither_library_needs_the_other(module, missing):
    program = f"import sys; sys.modules['{missing}'] = None; import shaizhong.envs.{module}"
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
