"""Da Hua as PettingZoo, Gymnasium and batch environments, and ways to judge a trained policy."""

from collections.abc import Sequence
from typing import SupportsIndex

try:
    from pettingzoo import AECEnv  # type: ignore[import-untyped]
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    error.add_note(
        'The environments need the rl extra. In the project folder, run: pip install ".[rl]"'
    )
    raise

from shaizhong.bots import Bot
from shaizhong.envs import _batch
from shaizhong.envs._encoding import Encoding, Observation
from shaizhong.envs._environment import SingleEnv, raw_env
from shaizhong.envs._exploit import exploit
from shaizhong.envs._policies import PolicyBot, exploitability, play_book
from shaizhong.games import DaHuaRules

__all__ = [
    "Encoding",
    "PolicyBot",
    "batch",
    "env",
    "exploit",
    "exploitability",
    "play_book",
    "raw_env",
    "single",
]


def env(
    rules: DaHuaRules | str = "", players: int = 2, render_mode: str | None = None
) -> AECEnv[str, Observation, SupportsIndex | None]:
    """An environment in which each episode is one round."""
    return OrderEnforcingWrapper(raw_env(rules, players, render_mode))


def single(
    rules: DaHuaRules | str = "",
    opponents: str | Sequence[str | Bot] = "odds",
    render_mode: str | None = None,
) -> SingleEnv:
    """A Gymnasium environment for one seat. The ``opponents`` follow it in order of play."""
    return SingleEnv(rules, [opponents] if isinstance(opponents, str) else opponents, render_mode)


def batch(rules: DaHuaRules | str = "", players: int = 2, size: int = 1024) -> _batch.Batch:
    """``size`` rounds at once, as arrays, with the observations and masks of ``env``."""
    return _batch.Batch(rules, players, size)
