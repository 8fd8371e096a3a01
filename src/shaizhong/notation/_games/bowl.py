"""Zui Lü and Chu Hong in a record, which holds nothing but throws."""

from typing import Final

from shaizhong.errors import IllegalMove
from shaizhong.games import ChuHong, Move, ZuiLu
from shaizhong.notation._games import NotationPart
from shaizhong.notation._moves import read_any_length


class _BowlNotation(NotationPart[ZuiLu | ChuHong]):
    def read_move(self, text: str, game: ZuiLu | ChuHong, seat: int | None = None) -> Move:
        return read_any_length(text)

    def check_line(self, game: ZuiLu | ChuHong, *, rolls: bool) -> None:
        if not rolls:
            raise IllegalMove("only_throws")


PART: Final = _BowlNotation()
