"""The script that fits the population, from the first round to the saved file."""

import numpy as np
import pytest

from scripts import population
from shaizhong import DaHua
from shaizhong.bots._engine.learning import Population
from shaizhong.bots._estimation import STYLES, estimate


def test_a_tiny_run_saves_a_population_that_the_engine_can_play_by(monkeypatch, tmp_path):
    with np.load(population.OUT) as file:
        shipped = dict(file)
    budget = {"TABLES": 4, "PROBED": 1, "ROUNDS": 6, "KINDS": 2, "TABLES_FOR_A_STYLE": 1}
    for name, value in (budget | {"OUT": tmp_path / "population.npz"}).items():
        monkeypatch.setattr(population, name, value)
    population.main()

    with np.load(population.OUT) as file:
        saved = dict(file)
    assert saved.keys() == shipped.keys()
    assert saved["styles"].tolist() == list(STYLES)
    assert saved["style_weights"].shape == shipped["style_weights"].shape
    assert np.isfinite(saved["style_weights"]).all()
    prior = Population(*(saved[name] for name in Population._fields))
    assert prior.means.shape == (2, shipped["means"].shape[1])
    assert prior.shares.sum() == pytest.approx(1)
    assert np.linalg.eigvalsh(prior.precision).min() > 0

    stranger = prior.model(prior.means, prior.shares, np.linalg.inv(prior.precision), 0)
    figures = estimate(DaHua.deal(["13356", "23555", "22446"]).view(0), [stranger] * 3)
    assert all(0 < option.win < 1 for option in figures.by_move.values())
