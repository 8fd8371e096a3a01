"""What the table, the records and the terminal need of a game."""

from collections.abc import Iterable
from typing import ClassVar, Final, Protocol, Self

from msgspec import Struct

from shaizhong.dice import Dice, read_dice
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games._moves import Move
from shaizhong.games._options import Options

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 12

#: Stands for dice that were rolled and never shown, as in somebody else's record.
UNSEEN: Final[Dice] = ()


class Score(Struct, frozen=True):
    """What a seat has won and what it has lost. The two are never netted."""

    won: int = 0
    lost: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.won + other.won, self.lost + other.lost)


class View(Protocol):
    """What one seat may know. A watcher's ``seat`` is None."""

    @property
    def seat(self) -> int | None: ...

    @property
    def legal_moves(self) -> tuple[Move, ...]: ...


class Game(Protocol):
    """One round, or one whole game of Zui Lü or Chu Hong. Seats count from 0."""

    name: ClassVar[str]

    @property
    def rules(self) -> Options: ...

    @property
    def players(self) -> int: ...

    @property
    def actors(self) -> tuple[int, ...]:
        """The seats that may move now. Those that play is waiting for come first."""

    @property
    def awaited(self) -> tuple[int, ...]:
        """The seats that play is waiting for."""

    @property
    def over(self) -> bool: ...

    @property
    def scores(self) -> tuple[Score, ...]:
        """What each seat has won and lost so far."""

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        """Exactly the moves that ``apply`` accepts from this seat."""

    def dice_to_roll(self, seat: int) -> tuple[int, int]:
        """How many dice this seat's next ``ROLL`` takes, and how many sides they have."""

    def apply(self, seat: int, move: Move, dice: str | Iterable[int] | None = None) -> Self:
        """The game after a move. ``dice`` are what a ``ROLL`` rolled."""

    def view(self, seat: int | None) -> View: ...


def check_players(players: int) -> None:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise BadRules("player_count", players=players, low=MIN_PLAYERS, high=MAX_PLAYERS)


def check_seat(seat: int, players: int) -> None:
    if not 0 <= seat < players:
        raise IllegalMove("no_such_seat", seat=seat, last=players - 1)


def checked_dice(dice: str | Iterable[int] | None, count: int, sides: int = 6) -> Dice:
    if type(dice) is tuple and len(dice) == count:
        # Simulations deal millions of clean tuples, which need no reading.
        for face in dice:
            if type(face) is not int or not 0 < face <= sides:
                break
        else:
            return dice
    faces = () if dice is None else read_dice(dice)
    if len(faces) != count:
        raise IllegalMove("dice_count", count=count, given=len(faces))
    if max(faces) > sides:
        raise IllegalMove("no_such_face", face=max(faces))
    return faces
