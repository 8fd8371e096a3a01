"""What a game tells the table, the records, the bots and the terminal about itself."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, Final, Generic, Protocol, TypeVar

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove
from shaizhong.games._interface import Game
from shaizhong.games._moves import Move
from shaizhong.games._options import Options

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
    view: type[object]
    #: The name of its module in each layer's folder of games. Games that are alike share one.
    family: str
    #: What people also call it, in lower case and without spaces.
    other_names: tuple[str, ...] = ()
    #: The oldest record format that can hold it.
    record_format: int
    #: Each player's dice are under a cup.
    has_secrets: bool = True
    #: An evening is many short rounds, each with a starter. One that is broken off is void.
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
        """The places in ``steps`` of the rolls that everybody has seen.

        It must not judge the steps: a stored round is shown even if today's referee refuses it.
        """
        return ()

    def hidden_rolls(self, rules: _Rules, steps: Sequence[Step], seat: int | None) -> set[int]:
        """The places of the rolls that this seat, or a watcher, must not be told."""
        if not self.has_secrets:
            return set()
        others = {at for at, step in enumerate(steps) if step.dice and step.seat != seat}
        return others.difference(self.shown_rolls(rules, steps))

    def part(self, package: str) -> Any:
        """The ``PART`` of this game's module in a layer's folder of games."""
        return import_module(f"{package}.{self.family}").PART
