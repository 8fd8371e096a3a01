"""The part of the inner interface that needs NumPy, which is slow to import."""

from shaizhong.bots._challenges import playing_on
from shaizhong.bots._hands import SUITS, hands_for, suit_of
from shaizhong.bots._master.bot import MasterBot
from shaizhong.bots._master.estimate import estimate
from shaizhong.bots._players.forecast import Forecast, look_ahead
from shaizhong.bots._players.habits_used import habits_used
from shaizhong.bots._players.learning import learned_from, read_players
from shaizhong.bots._players.policy import PlayerModel
from shaizhong.bots._players.styles import STRANGER, STYLES
from shaizhong.bots._players.what_if import risks_if_answered_by

__all__ = [
    "STRANGER",
    "STYLES",
    "SUITS",
    "Forecast",
    "MasterBot",
    "PlayerModel",
    "estimate",
    "habits_used",
    "hands_for",
    "learned_from",
    "look_ahead",
    "playing_on",
    "read_players",
    "risks_if_answered_by",
    "suit_of",
]
