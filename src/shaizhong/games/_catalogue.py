"""The games by name, for code that is written once for all of them."""

from typing import Final, TypeAlias

from shaizhong.errors import BadRules
from shaizhong.games._interface import Game
from shaizhong.games.chuhong import ChuHong, ChuHongRules
from shaizhong.games.dahua import DaHua, DaHuaRules
from shaizhong.games.zuilu import ZuiLu, ZuiLuRules

AnyRules: TypeAlias = DaHuaRules | ZuiLuRules | ChuHongRules

_RULES: Final[dict[str, type[AnyRules]]] = {
    DaHua.name: DaHuaRules,
    ZuiLu.name: ZuiLuRules,
    ChuHong.name: ChuHongRules,
}

GAMES: Final = tuple(_RULES)


def parse_rules(game: str, text: str = "") -> AnyRules:
    """The rules of the game of this name, from a preset and overrides."""
    if game not in _RULES:
        raise BadRules("unknown_game", game=game, choices=list(GAMES))
    return _RULES[game].parse(text)


def start_game(
    rules: AnyRules, players: int, *, starter: int = 0, throw_for_order: bool = False
) -> Game:
    """A new game under these rules. Da Hua takes a ``starter``; the old games can throw for it."""
    if isinstance(rules, DaHuaRules):
        return DaHua.start(players, rules, starter=starter)
    if isinstance(rules, ZuiLuRules):
        return ZuiLu.start(players, rules, throw_for_order=throw_for_order)
    return ChuHong.start(players, rules, throw_for_order=throw_for_order)
