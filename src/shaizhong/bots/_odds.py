"""The ``odds`` bot. Other bots are measured against it, so its play must never change."""

from random import Random

from shaizhong.bots._games import good_move
from shaizhong.games import Move, View


class OddsBot:
    """Makes the raise that its own dice make likeliest, unless opening is likelier to win."""

    def choose(self, view: View, rng: Random) -> Move | None:
        return good_move(view)
