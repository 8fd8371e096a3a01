"""What a bot is."""

from random import Random
from typing import Protocol

from shaizhong.games import Move, View


class Bot(Protocol):
    """A bot that learns its table also has ``choose_with_memory(view, rng, memory)``, which is then
    called in place of ``choose`` with its seat's ``Memory``.
    """

    def choose(self, view: View, rng: Random) -> Move | None:
        """One of ``view.legal_moves``, or None to pass when play is not waiting for this seat.

        All of a bot's chance comes from ``rng``.
        """
