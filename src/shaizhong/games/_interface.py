"""What the table, the records, the bots and the terminal need of any game."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, ClassVar, Final, Protocol, Self

from msgspec import Struct

from shaizhong.dice import Dice, read_dice
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games._moves import Move
from shaizhong.games._options import Options

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 12

#: Stands for dice that were rolled and never shown, as in somebody else's record.
UNSEEN: Final[Dice] = ()
#: The phase in which seats throw for their order, in any game that has one.
ORDER: Final = "order"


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


class Step(Struct, frozen=True):
    """One move by one seat."""

    seat: int
    move: Move
    #: What a ``ROLL`` rolled: ``UNSEEN`` unless all of it is known.
    dice: Dice | None = None


class Game(Struct, frozen=True):
    """One round, or one whole game of Zui Lü or Chu Hong. Seats count from 0.

    Each kind of game is a subclass. The defaults are the safe ones: dice stay hidden, and nothing
    is allowed that a game has not asked for.
    """

    name: ClassVar[str]
    rules_type: ClassVar[type[Any]]
    #: The name of its module in each layer's folder of games. Games that are alike share one.
    _family: ClassVar[str]
    #: Each player's dice are under a cup.
    has_secrets: ClassVar[bool] = True
    #: It is played as many short rounds, each with a starter. One that is broken off is cancelled.
    in_rounds: ClassVar[bool] = True

    @property
    @abstractmethod
    def rules(self) -> Options: ...

    @property
    @abstractmethod
    def players(self) -> int: ...

    @property
    @abstractmethod
    def turn(self) -> int:
        """The seat whose turn it is."""

    @property
    @abstractmethod
    def awaited(self) -> tuple[int, ...]:
        """The seats that play is waiting for."""

    @property
    def actors(self) -> tuple[int, ...]:
        """The seats that may move now. Those that play is waiting for come first."""
        return self.awaited

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    @abstractmethod
    def scores(self) -> tuple[Score, ...]:
        """What each seat has won and lost so far."""

    @abstractmethod
    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        """Exactly the moves that ``apply`` accepts from this seat."""

    @abstractmethod
    def dice_to_roll(self, seat: int) -> tuple[int, int]:
        """How many dice this seat's next ``ROLL`` takes, and how many sides they have."""

    @abstractmethod
    def apply(self, seat: int, move: Move, dice: str | Iterable[int] | None = None) -> Self:
        """The game after a move. ``dice`` are what a ``ROLL`` rolled."""

    @abstractmethod
    def view(self, seat: int | None) -> View: ...

    @abstractmethod
    def phase(self) -> str:
        """What a game that is not over is waiting for."""

    def to_deal(self) -> Sequence[int]:
        """The seats whose next ``ROLL`` is no choice of theirs, and is made without asking."""
        return ()

    def heard(self, seat: int, call: Move, *, reversals: int = 0) -> "Game":
        """The game after a call that was made aloud, and after reversals that nobody entered."""
        raise IllegalMove("only_calls_are_spoken")

    def next_starter(self) -> int | None:
        """The seat that starts the next round, if this one has settled that."""
        return None

    @staticmethod
    def _shown_rolls(rules: Any, steps: Sequence[Step]) -> Iterable[int]:
        """The indexes in ``steps`` of the rolls that everybody has seen.

        It must not check that the steps are legal: a stored round is shown even if the referee now
        refuses it.
        """
        return ()


def hidden_rolls(
    kind: type[Game], rules: Options, steps: Sequence[Step], seat: int | None
) -> set[int]:
    """The indexes of the rolls that this seat, or a watcher, must not be told."""
    if not kind.has_secrets:
        return set()
    others = {at for at, step in enumerate(steps) if step.dice and step.seat != seat}
    return others.difference(kind._shown_rolls(rules, steps))


def part_in(package: str, kind: type[Game]) -> Any:
    """The ``PART`` of a game's module in a layer's folder of games."""
    return import_module(f"{package}.{kind._family}").PART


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
