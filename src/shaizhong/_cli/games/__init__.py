"""How the terminal reports each game. A game's module here has its ``PART``."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from typing import Any, Generic, TypeVar

from shaizhong.games import Game
from shaizhong.games._internal import game_type
from shaizhong.notation import Round

_Game = TypeVar("_Game", bound=Game)


class TerminalPart(ABC, Generic[_Game]):
    def story(self, round_: Round) -> Iterator[str]:
        """The lines that ``replay`` prints before a round's ending."""
        return iter(())

    @abstractmethod
    def ending(self, game: _Game, names: tuple[str, ...]) -> str:
        """How a round that is not void came out, or that it is unfinished."""

    def unit(self, game: _Game) -> str:
        """What its scores count: ``dice`` or ``stakes``."""
        return "stakes"

    def match_winner(self, game: _Game) -> int | None:
        """The seat that won a match with this round."""
        return None

    def add_to_summary(self, fields: dict[str, Any], round_: Round, game: _Game) -> None:
        """Add what ``--json`` says of a round besides the totals."""


@cache
def part_for(game: str) -> TerminalPart[Any]:
    part: TerminalPart[Any] = game_type(game).part(__name__)
    return part
