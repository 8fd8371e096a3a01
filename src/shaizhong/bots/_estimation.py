"""The part of the inner interface that needs NumPy, which is slow to import."""

from shaizhong.bots._hands import SUITS, hands_for, suit_of
from shaizhong.bots._master.bot import MasterBot
from shaizhong.bots._master.estimate import estimate

__all__ = ["SUITS", "MasterBot", "estimate", "hands_for", "suit_of"]
