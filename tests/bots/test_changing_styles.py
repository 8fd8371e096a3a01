"""The benchmarks' players who change. The arena refuses an illegal move."""

import pytest

from benchmarks import changing_styles, changing_unseen_styles
from shaizhong import DaHuaRules
from shaizhong.bots import arena


@pytest.mark.parametrize("preset", DaHuaRules.PRESETS)
@pytest.mark.parametrize(
    "half", [changing_styles, changing_unseen_styles], ids=["tuning", "unseen"]
)
def test_they_play_whole_evenings_legally(half, preset):
    styles = half.STYLES
    rounds = 1 if preset == "dudo" else 8
    for table in (styles[:2], styles[2:4], styles[4:], styles[1:4], styles + styles[2:4]):
        standings = arena(table, rounds, preset, workers=1)
        assert sum(standing.losses for standing in standings) >= rounds
