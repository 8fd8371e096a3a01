"""The built-in bots, by name."""

from importlib import import_module
from typing import Final

from shaizhong.bots._protocol import Bot
from shaizhong.errors import Unreadable

# Each is imported when it is first made, since some need NumPy.
_HOMES: Final = {
    "random": ("_random", "RandomBot"),
    "novice": ("_characters", "NoviceBot"),
    "bluffer": ("_characters", "BlufferBot"),
    "odds": ("_odds", "OddsBot"),
    "reader": ("_reader", "ReaderBot"),
    "master": ("_reader", "ReaderBot"),
}

#: The names that ``get_bot`` knows.
BOTS: Final = tuple(_HOMES)


def get_bot(name: str) -> Bot:
    """The built-in bot of this name. It never imports anything that the name points to."""
    if name not in _HOMES:
        raise Unreadable("unknown_bot", bot=name, choices=list(BOTS))
    module, maker = _HOMES[name]
    bot: Bot = getattr(import_module(f"shaizhong.bots.{module}"), maker)()
    return bot
