"""How each game's moves are read and written. A game's module here has its ``PART``."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from shaizhong.dice import Dice, read_dice
from shaizhong.games import Game, Move
from shaizhong.games._internal import UNSEEN, AnyRules, game_type
from shaizhong.notation._lexicon import words_of
from shaizhong.notation._record import Entry, Round

_Game = TypeVar("_Game", bound=Game)


class NotationPart(ABC, Generic[_Game]):
    """What reading and writing a record needs of a game besides its referee."""

    @abstractmethod
    def read_move(self, text: str, game: _Game, seat: int | None = None) -> Move:
        """The move that a text means, however it is said. It need not be legal."""

    def has_move_words(self, text: str) -> bool:
        """Whether a text is made of words that moves are made of, even if it is no move."""
        return bool(words_of(text))

    def read_roll(self, text: str, game: _Game, seat: int) -> tuple[Dice, Dice]:
        """A roll's dice, and those that are known of it if it is ``UNSEEN``."""
        unseen = game_type(game.name).has_secrets and re.fullmatch(r"\?[?\s,、]*", text)
        return UNSEEN if unseen else read_dice(text), ()

    def write_move(self, move: Move, before: Move | None) -> str:
        """A move as a record has it. ``before`` is the round's previous move."""
        return str(move)

    def check_line(self, game: _Game, *, rolls: bool) -> None:
        """Refuse a kind of line that is out of place, in words that suit a record."""

    def applied(self, game: _Game, entry: Entry, players: Sequence[str]) -> _Game:
        """The game after an entry, with any outcome that it holds."""
        return game.apply(entry.seat, entry.move, entry.dice)

    def prepared(self, game: _Game, entry: Entry, players: Sequence[str]) -> _Game:
        """The game after any moves that a record leaves unsaid before this entry."""
        return game

    def cup_size(self, round_: Round, at: int) -> int:
        """How many dice the unseen roll at this place in the round had."""
        return 5

    def turned(self, rules: AnyRules, first: int) -> AnyRules:
        """The rules for the same table, with its seats counted from ``first``."""
        return rules


@cache
def part_for(game: str) -> NotationPart[Any]:
    part: NotationPart[Any] = game_type(game).part(__name__)
    return part
