"""Players that see one seat's view and choose its move."""

from collections.abc import Callable
from random import Random
from typing import Final, Protocol

from shaizhong.bots._odds import OddsBot
from shaizhong.bots._random import RandomBot
from shaizhong.errors import Unreadable
from shaizhong.games import Move, View

__all__ = ["BOTS", "Bot", "get_bot"]


class Bot(Protocol):
    def choose(self, view: View, rng: Random) -> Move | None:
        """One of ``view.legal_moves``, or None to pass when play is not waiting for this seat.

        All of a bot's chance comes from ``rng``.
        """


_MAKERS: Final[dict[str, Callable[[], Bot]]] = {"random": RandomBot, "odds": OddsBot}

#: The names that ``get_bot`` knows.
BOTS: Final = tuple(_MAKERS)


def get_bot(name: str) -> Bot:
    """The built-in bot of this name."""
    if name not in _MAKERS:
        raise Unreadable("unknown_bot", bot=name, choices=list(BOTS))
    return _MAKERS[name]()
