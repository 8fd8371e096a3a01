"""The one list of games."""

from typing import Any, Final, TypeAlias

from shaizhong.errors import BadRules
from shaizhong.games._interface import Game, GameType
from shaizhong.games.chuhong import ChuHongRules, ChuHongType
from shaizhong.games.dahua._round import DaHuaType
from shaizhong.games.dahua._rules import DaHuaRules
from shaizhong.games.honghei import HongHeiRules, HongHeiType
from shaizhong.games.zuilu import ZuiLuRules, ZuiLuType

AnyRules: TypeAlias = DaHuaRules | ZuiLuRules | ChuHongRules | HongHeiRules
AnyGameType: TypeAlias = GameType[Any, Any]

GAME_TYPES: Final[tuple[AnyGameType, ...]] = (
    DaHuaType(),
    ZuiLuType(),
    ChuHongType(),
    HongHeiType(),
)

GAMES: Final = tuple(each.name for each in GAME_TYPES)

_BY_NAME: Final = {each.name: each for each in GAME_TYPES}


def game_type(name: str) -> AnyGameType:
    if name not in _BY_NAME:
        raise BadRules("unknown_game", game=name, choices=list(GAMES))
    return _BY_NAME[name]


def game_type_of(rules: object) -> AnyGameType:
    for each in GAME_TYPES:
        if isinstance(rules, each.rules):
            return each
    raise TypeError(f"{rules!r} belongs to no game")


def parse_rules(game: str, text: str = "") -> AnyRules:
    """The rules of the game of this name, from a preset and overrides."""
    rules: AnyRules = game_type(game).rules.parse(text)
    return rules


def start_game(
    rules: AnyRules, players: int, *, starter: int = 0, throw_for_order: bool = False
) -> Game:
    """A new game under these rules. Only Zui Lü and Chu Hong can ``throw_for_order``."""
    game: Game = game_type_of(rules).start(rules, players, starter, throw_for_order)
    return game
