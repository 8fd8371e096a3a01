"""Players that see one seat's view and choose its move."""

from shaizhong.bots._protocol import Bot
from shaizhong.bots._roster import BOTS, get_bot

__all__ = ["BOTS", "Bot", "get_bot"]
