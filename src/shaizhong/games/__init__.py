"""The rules of the games: pure, immutable, and the only judge of what is legal."""

from shaizhong.games._bowl import BowlView, Mark
from shaizhong.games._interface import Game, Score, View
from shaizhong.games._moves import EXACT, Action, Call, Move, OpenMany, Reversal, move_from_id
from shaizhong.games._registry import GAMES, parse_rules, start_game
from shaizhong.games.chuhong import ChuHong, ChuHongRules
from shaizhong.games.dahua._calling import Calling, Duel, Result
from shaizhong.games.dahua._match import Match
from shaizhong.games.dahua._round import DaHua, DaHuaView
from shaizhong.games.dahua._rules import DaHuaRules
from shaizhong.games.honghei import HongHei, HongHeiRules, HongHeiView, Pick
from shaizhong.games.zuilu import ZuiLu, ZuiLuRules

__all__ = [
    "EXACT",
    "GAMES",
    "Action",
    "BowlView",
    "Call",
    "Calling",
    "ChuHong",
    "ChuHongRules",
    "DaHua",
    "DaHuaRules",
    "DaHuaView",
    "Duel",
    "Game",
    "HongHei",
    "HongHeiRules",
    "HongHeiView",
    "Mark",
    "Match",
    "Move",
    "OpenMany",
    "Pick",
    "Result",
    "Reversal",
    "Score",
    "View",
    "ZuiLu",
    "ZuiLuRules",
    "move_from_id",
    "parse_rules",
    "start_game",
]
