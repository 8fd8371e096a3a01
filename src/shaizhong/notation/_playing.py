"""Playing moves that are given as people say them."""

from typing import Protocol, TypeVar

from shaizhong.errors import Unreadable
from shaizhong.games import Game
from shaizhong.notation._games import part_for
from shaizhong.notation._move_parser import LONGEST_CALL


class _InTurns(Game, Protocol):
    @property
    def turn(self) -> int: ...


_Game = TypeVar("_Game", bound=_InTurns)


def play(game: _Game, *said: str) -> _Game:
    """The round after these moves, each in its game's words and made by the seat on turn."""
    part = part_for(game.name)
    for text in said:
        if len(text) > LONGEST_CALL:
            raise Unreadable("too_long", limit=LONGEST_CALL)
        game = game.apply(game.turn, part.read_move(text, game))
    return game
