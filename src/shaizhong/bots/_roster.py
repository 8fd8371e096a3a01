"""The built-in bots, by name."""

from pkgutil import resolve_name
from typing import Final

from shaizhong.bots._simulation import Bot
from shaizhong.errors import Unreadable
from shaizhong.games import DaHuaRules

# Each is imported when it is first made, since some need NumPy.
_HOMES: Final = {
    "random": "_simple:RandomBot",
    "novice": "_simple:NoviceBot",
    "bluffer": "_simple:BlufferBot",
    "odds": "_simple:OddsBot",
    "reader": "_reader:ReaderBot",
    "card": "_card:CardBot",
    "master": "_master:MasterBot",
    "shark": "_shark:SharkBot",
}

#: The names that ``get_bot`` knows.
BOTS: Final = tuple(_HOMES)


def get_bot(name: str) -> Bot:
    """The built-in bot of this name. It never imports anything that the name points to."""
    if name not in _HOMES:
        raise Unreadable("unknown_bot", bot=name, choices=list(BOTS))
    bot: Bot = resolve_name(f"shaizhong.bots.{_HOMES[name]}")()
    return bot


def master_exploitability(rules: DaHuaRules) -> float | None:
    """What a perfect opponent gains from ``master`` at a table of two, in a round or under
    ``lose=die`` in a match. None if nothing is guaranteed.

    The first call for some rules reads their book from disk.
    """
    if rules.dice_left or rules.fixed_players not in (None, 2):
        return None
    from shaizhong.solver._internal import trusted_guarantee

    first, second = (trusted_guarantee(rules, starter) for starter in (0, 1))
    if first is None or second is None:
        return None
    return max(first.exploitability, second.exploitability)
