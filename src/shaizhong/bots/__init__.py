"""Players that see one seat's view and choose its move, and an arena to measure them in."""

from shaizhong.bots._arena import arena
from shaizhong.bots._base import TurnBot
from shaizhong.bots._loading import BadBot
from shaizhong.bots._memory import Memory
from shaizhong.bots._roster import BOTS, get_bot
from shaizhong.bots._simulation import Bot
from shaizhong.bots._text import TextBot

__all__ = ["BOTS", "BadBot", "Bot", "Memory", "TextBot", "TurnBot", "arena", "get_bot"]
