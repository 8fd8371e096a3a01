"""One round of Da Hua as an OpenSpiel game. Importing this module registers it as ``dahua``."""

from shaizhong.games import DaHuaRules

try:
    import pyspiel
except ModuleNotFoundError as error:
    error.add_note('This needs OpenSpiel. In the project folder, run: pip install ".[openspiel]"')
    raise

from shaizhong.envs._spiel_game import GAME_TYPE, SpielGame

__all__ = ["load_game"]

pyspiel.register_game(GAME_TYPE, SpielGame)


def load_game(rules: DaHuaRules | str = "", players: int = 2, *, starter: int = 0) -> pyspiel.Game:
    """The game with the actions, observations, order of play and rewards of ``dahua_v0``."""
    return SpielGame(
        {"rules": str(DaHuaRules.parse(rules)), "players": players, "starter": starter}
    )
