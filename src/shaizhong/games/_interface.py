"""What the table, the records, the bots and the terminal need of any game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, ClassVar, Final, Generic, Protocol, Self, TypeVar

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


_Rules = TypeVar("_Rules", bound=Options)
_Game = TypeVar("_Game", bound=Game)

#: The phase in which seats throw for their order, in any game that has one.
ORDER: Final = "order"


class Step(Protocol):
    """A move that has been made, with any dice that it rolled."""

    @property
    def seat(self) -> int: ...

    @property
    def move(self) -> Move: ...

    @property
    def dice(self) -> Dice | None: ...


class GameType(ABC, Generic[_Rules, _Game]):
    """One kind of game, for code that is written once for all of them.

    The defaults are the safe ones: dice stay hidden, and nothing is allowed that a game has not
    asked for.
    """

    name: str
    rules: type[_Rules]
    #: The name of its module in each layer's folder of games. Games that are alike share one.
    family: str
    #: What people also call it, in lower case and without spaces.
    other_names: tuple[str, ...] = ()
    #: Each player's dice are under a cup.
    has_secrets: bool = True
    #: It is played as many short rounds, each with a starter. One that is broken off is cancelled.
    in_rounds: bool = True
    #: Its moves can be made aloud, with only the last one entered.
    can_be_spoken: bool = False
    #: The phases in which seats move in any order, without answering each other.
    simultaneous_phases: tuple[str, ...] = ()

    @abstractmethod
    def start(self, rules: _Rules, players: int, starter: int, throw_for_order: bool) -> _Game: ...

    @abstractmethod
    def phase(self, game: _Game) -> str:
        """What a game that is not over is waiting for."""

    def to_deal(self, game: _Game) -> Sequence[int]:
        """The seats whose next ``ROLL`` is no choice of theirs, and is made without asking."""
        return ()

    def apply_spoken(self, game: _Game, seat: int, move: Move, reversals: int = 0) -> _Game:
        """The game after a move that was made aloud, and after reversals that nobody entered."""
        raise IllegalMove("only_calls_are_spoken")

    def next_starter(self, game: _Game) -> int | None:
        """The seat that starts the next round, if this one has settled that."""
        return None

    def ante(self, rules: _Rules) -> int:
        """What each seat pays to play, which is in no score."""
        return 0

    def shown_rolls(self, rules: _Rules, steps: Sequence[Step]) -> Iterable[int]:
        """The indexes in ``steps`` of the rolls that everybody has seen.

        It must not check that the steps are legal: a stored round is shown even if the referee now
        refuses it.
        """
        return ()

    def hidden_rolls(self, rules: _Rules, steps: Sequence[Step], seat: int | None) -> set[int]:
        """The indexes of the rolls that this seat, or a watcher, must not be told."""
        if not self.has_secrets:
            return set()
        others = {at for at, step in enumerate(steps) if step.dice and step.seat != seat}
        return others.difference(self.shown_rolls(rules, steps))

    def part(self, package: str) -> Any:
        """The ``PART`` of this game's module in a layer's folder of games."""
        return import_module(f"{package}.{self.family}").PART
