"""The one list of games."""

from typing import Any, Final, TypeAlias

from shaizhong.errors import BadRules
from shaizhong.games._interface import Game
from shaizhong.games.chuhong import ChuHong, ChuHongRules
from shaizhong.games.dahua._round import DaHua
from shaizhong.games.dahua._rules import DaHuaRules
from shaizhong.games.honghei import HongHei, HongHeiRules
from shaizhong.games.zuilu import ZuiLu, ZuiLuRules

AnyRules: TypeAlias = DaHuaRules | ZuiLuRules | ChuHongRules | HongHeiRules

GAME_TYPES: Final[tuple[type[Game], ...]] = (DaHua, ZuiLu, ChuHong, HongHei)
GAMES: Final = tuple(each.name for each in GAME_TYPES)

_BY_NAME: Final = {each.name: each for each in GAME_TYPES}


def game_type(name: str) -> type[Game]:
    if name not in _BY_NAME:
        raise BadRules("unknown_game", game=name, choices=list(GAMES))
    return _BY_NAME[name]


def game_type_of(rules: object) -> type[Game]:
    for each in GAME_TYPES:
        if isinstance(rules, each.rules_type):
            return each
    raise TypeError(f"{rules!r} belongs to no game")


def parse_rules(game: str, text: str = "") -> AnyRules:
    """The rules of the game of this name, from a preset and overrides."""
    rules: AnyRules = game_type(game).rules_type.parse(text)
    return rules


def start_game(
    rules: AnyRules, players: int, *, starter: int = 0, throw_for_order: bool = False
) -> Game:
    """A new game under these rules. Only Zui Lü and Chu Hong can ``throw_for_order``."""
    kind: Any = game_type_of(rules)
    who_begins = {"starter": starter} if kind.in_rounds else {"throw_for_order": throw_for_order}
    game: Game = kind.start(players, rules, **who_begins)
    return game
