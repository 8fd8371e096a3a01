from pathlib import Path
from random import Random

import pytest

from scripts.strategy.__main__ import files
from scripts.strategy.study import Study
from shaizhong import DaHua
from shaizhong.dice import roll

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


def test_the_players_page_and_the_lessons_figures_are_made_from_the_shipped_books():
    for name, text in files().items():
        assert (ROOT / name).read_text("utf-8") == text, "run: python -m scripts.strategy"


def test_its_sums_agree_with_rounds_that_the_referee_judges():
    study, rng, rounds = Study("dahua"), Random(1), 1500
    good_opens = calls = 0
    for _ in range(rounds):
        game = DaHua.deal([roll(5, rng), roll(5, rng)], "dahua")
        while not game.over:
            policy = study.book.policy(game.view(game.turn))
            game = game.apply(game.turn, *rng.choices(list(policy), policy.values()))
        good_opens += game.result.winner == game.calling.challenger
        calls += len(game.history) - 1
    # Each margin is four standard errors.
    assert good_opens / rounds == pytest.approx(study.good_opens(), abs=0.05)
    assert calls / rounds == pytest.approx(sum(w.sum() for *_, w in study.calls()), abs=0.16)
