"""The openspiel preset, in both orders of calls, against OpenSpiel's own liars_dice."""

from importlib.util import find_spec
from random import Random

import pytest

from shaizhong.dice import roll
from shaizhong.games import Action, Call, DaHua
from tests.support.needs import need


def ours(their_face):
    """Their wild face is 6, and the highest; ours is 1."""
    return their_face % 6 + 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("their_rule", "rules"),
    [("reset-face", "openspiel"), ("reset-quantity", "openspiel order=face")],
)
def test_legal_moves_and_winners_agree_over_1000_games(their_rule, rules):
    need(find_spec("pyspiel"), "OpenSpiel")
    import pyspiel

    def our_move(action):
        text = state.action_to_string(state.current_player(), action)
        if text == "Liar":
            return Action.OPEN
        quantity, face = map(int, text.split("-"))
        return Call(quantity, ours(face))

    theirs = pyspiel.load_game("liars_dice", {"numdice": 5, "bidding_rule": their_rule})
    rng = Random(3)
    for _ in range(1000):
        state, faces = theirs.new_initial_state(), roll(10, rng)
        for face in faces:
            state.apply_action(face - 1)
        game = DaHua.deal([map(ours, faces[:5]), map(ours, faces[5:])], rules)
        while not state.is_terminal():
            actions = state.legal_actions()
            assert game.actors == (state.current_player(),)
            assert game.legal_moves(game.turn) == tuple(map(our_move, actions))
            action = rng.choice(actions[:8] + actions[-1:] * 2)
            game = game.apply(game.turn, our_move(action))
            state.apply_action(action)
        assert [score.won - score.lost for score in game.scores] == state.returns()
