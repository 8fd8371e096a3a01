"""Da Hua (大话骰): liar's dice as it is played in China."""

from shaizhong.games._interface import UNSEEN
from shaizhong.games.dahua._calling import Calling, Duel, Result
from shaizhong.games.dahua._match import Match
from shaizhong.games.dahua._round import DaHua, DaHuaView
from shaizhong.games.dahua._rules import DaHuaRules

__all__ = ["UNSEEN", "Calling", "DaHua", "DaHuaRules", "DaHuaView", "Duel", "Match", "Result"]
