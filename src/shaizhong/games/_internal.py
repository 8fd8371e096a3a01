"""What the other packages may use besides the public names. No release promises any of it."""

from shaizhong.games._bowl import BowlGame
from shaizhong.games._catalogue import AnyRules
from shaizhong.games._interface import MAX_PLAYERS, MIN_PLAYERS, check_players, checked_dice
from shaizhong.games._throws import Kind
from shaizhong.games.dahua._lowest import lowest_legal, lowest_of_each

__all__ = [
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "AnyRules",
    "BowlGame",
    "Kind",
    "check_players",
    "checked_dice",
    "lowest_legal",
    "lowest_of_each",
]
