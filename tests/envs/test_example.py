"""The training example learns, in a game small enough to judge exactly."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "train.py"


@pytest.mark.slow
def test_a_short_training_leaves_little_to_exploit():
    """A random policy's exploitability is 0.80 here."""
    command = [sys.executable, EXAMPLE, "--rules", "plain dice=1 sides=4", "--updates", "150"]
    printed = subprocess.check_output(command, text=True, timeout=300)
    assert float(re.search(r"Exploitability: exactly (\S+)", printed)[1]) < 0.3
