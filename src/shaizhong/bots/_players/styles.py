"""Models that need no rounds: of a stranger, and of each named kind of player."""

from typing import Final

from shaizhong.bots._players.learning import Learned, population

STRANGER: Final = Learned.of_stranger().model()
STYLES: Final = population().styles
