"""The ``random`` bot."""

from random import Random

from shaizhong.bots._games import is_awaited
from shaizhong.games import Move, View


class RandomBot:
    """On its turn, makes any legal move with equal chance."""

    def choose(self, view: View, rng: Random) -> Move | None:
        return rng.choice(view.legal_moves) if is_awaited(view) else None
