"""What a bot is."""

from random import Random
from typing import Protocol

from shaizhong.games import Move, View


class Bot(Protocol):
    def choose(self, view: View, rng: Random) -> Move | None:
        """One of ``view.legal_moves``, or None to pass when play is not waiting for this seat.

        All of a bot's chance comes from ``rng``.
        """
