"""Da Hua as a PettingZoo AEC environment, and ways to judge a policy trained in it."""

from typing import SupportsIndex

try:
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    error.add_note(
        'The environments need the rl extra. In the project folder, run: pip install ".[rl]"'
    )
    raise

from shaizhong.envs._batch import Batch, Step
from shaizhong.envs._encoding import Encoding, Observation
from shaizhong.envs._environment import raw_env
from shaizhong.envs._exploit import Exploit, exploit
from shaizhong.envs._policies import Match, PolicyBot, exploitability, play_book
from shaizhong.games import DaHuaRules

__all__ = [
    "Batch",
    "Encoding",
    "Exploit",
    "Match",
    "PolicyBot",
    "Step",
    "batch",
    "env",
    "exploit",
    "exploitability",
    "play_book",
    "raw_env",
]


def env(
    rules: DaHuaRules | str = "", players: int = 2, render_mode: str | None = None
) -> AECEnv[str, Observation, SupportsIndex | None]:
    """An environment in which each episode is one round."""
    return OrderEnforcingWrapper(raw_env(rules, players, render_mode))


def batch(rules: DaHuaRules | str = "", players: int = 2, size: int = 1024) -> Batch:
    """``size`` rounds at once, as arrays, with the observations and masks of ``env``."""
    return Batch(rules, players, size)
