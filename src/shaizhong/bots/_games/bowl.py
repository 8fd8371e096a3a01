"""The old games have no choices: the only move is to throw."""

from typing import Final

from shaizhong.bots._games import BotPart
from shaizhong.games import BowlView

PART: Final = BotPart[BowlView]()
