"""The rules of the games: pure, immutable, and the only judge of what is legal."""

from shaizhong.games._bowl import BowlView, Mark, Name, Outcome, Throw
from shaizhong.games._interface import Game, Score, View
from shaizhong.games._moves import EXACT, Action, Call, Move, OpenMany, Reversal, move_from_id
from shaizhong.games._registry import GAMES, parse_rules, start_game
from shaizhong.games.chuhong import ChuHong, ChuHongRules
from shaizhong.games.dahua import UNSEEN, Calling, DaHua, DaHuaRules, DaHuaView, Duel, Match, Result
from shaizhong.games.honghei import HongHei, HongHeiRules, HongHeiView, Lift, Pick
from shaizhong.games.zuilu import ZuiLu, ZuiLuRules

__all__ = [
    "EXACT",
    "GAMES",
    "UNSEEN",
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
    "Lift",
    "Mark",
    "Match",
    "Move",
    "Name",
    "OpenMany",
    "Outcome",
    "Pick",
    "Result",
    "Reversal",
    "Score",
    "Throw",
    "View",
    "ZuiLu",
    "ZuiLuRules",
    "move_from_id",
    "parse_rules",
    "start_game",
]
