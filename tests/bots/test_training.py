"""Master's weights can be made again."""

from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from shaizhong import DaHua, DaHuaRules
from shaizhong.bots import get_bot
from shaizhong.bots._master.evaluation import outcomes
from shaizhong.bots._master.networks import Networks, shipped_networks
from shaizhong.bots._master.precomputed import precomputed_for
from shaizhong.bots._master.public_belief import KINDS
from shaizhong.bots._simulation import play_out
from shaizhong.bots._training.__main__ import main
from shaizhong.bots._training.learning import Trainer, new_network
from shaizhong.bots._training.self_play import SelfPlayBatch


@pytest.mark.parametrize("rules", ["dahua", "shenzhen"])
def test_training_rounds_end_as_the_referee_would_end_them(rules):
    rng, precomputed = np.random.default_rng(0), precomputed_for(DaHuaRules.parse(rules), 3)
    kinds = rng.choice([KINDS.index("odds"), KINDS.index("reader")], (60, 3))
    batch = SelfPlayBatch(shipped_networks(), precomputed, kinds, np.zeros(60, bool), rng)
    batch.play(np.zeros(60))
    for hands, seats, loser in zip(batch._hands, kinds, batch.losers, strict=True):
        dealt = DaHua.deal([precomputed.hands.all[hand] for hand in hands], rules)
        *_, (*_, game) = play_out(dealt, [get_bot(KINDS[kind]) for kind in seats], Random(0))
        assert game.result.loser == loser


def test_a_network_learns_the_targets_that_are_known():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(256, 3)).astype(np.float32)
    targets = np.full((256, 3), np.nan, np.float32)
    targets[:, 1] = features[:, 1] * features[:, 2] > 0
    network = new_network((3, 16, 3), rng)
    trainer = Trainer(network)
    for _ in range(300):
        trainer.step_evaluator([features, targets], 0.02)
    assert np.abs(outcomes(features, network(features)) - targets)[:, 1].mean() < 0.1


def test_the_command_writes_weights_of_the_shipped_shape(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path / "weights.npz"), "--batches", "3"])
    assert result.exit_code == 0, result.output
    made, shipped = (
        [layer.shape for network in vars(networks).values() for layer in network.layers]
        for networks in (Networks.load(tmp_path / "weights.npz"), shipped_networks())
    )
    assert made == shipped
