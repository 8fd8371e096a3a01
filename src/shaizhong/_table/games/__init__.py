"""How each game is played and shown at a table. A game's module here has its ``PART``."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from msgspec import Meta, Struct

from shaizhong._settings import Settings
from shaizhong._table import events
from shaizhong._table.state import RoundState, SeatChange
from shaizhong.games import Game, Move
from shaizhong.games._internal import game_type, part_in

_Game = TypeVar("_Game", bound=Game)
#: A title is the name of the page's own type for it.
GameName: TypeAlias = Annotated[str, Meta(title="GameName")]


class ScoreView(Struct, frozen=True):
    player: int
    won: int
    lost: int


class RoundView(Struct, frozen=True):
    """What the rounds of all games have. Each game sends a subclass."""

    number: int
    ordinal: int | None
    step: int
    game: GameName
    rules: str
    options: dict[str, str]
    players: Sequence[int]
    phase: str
    void: bool
    unit: str
    hints: bool
    seat_changes: Sequence[SeatChange]
    awaited: Sequence[int]
    deadline: int | None
    scores: Sequence[ScoreView]


class Offers(NamedTuple):
    """A seat's legal moves. Of calls and reversals, only the lowest of each face and kind."""

    actions: Sequence[Move] = ()
    calls: Sequence[Move] = ()
    reversals: Sequence[Move] = ()


class TablePart(ABC, Generic[_Game]):
    """What a table needs of a game besides its referee: its view, its pace and its events."""

    #: What ``view`` returns.
    view_type: type[RoundView]
    #: By phase, the shortest and the longest that a bot waits before it moves.
    pauses_ms: ClassVar[dict[str, tuple[int, int]]]

    @abstractmethod
    def view(
        self, common: RoundView, seen: RoundState, game: _Game | None, whole: bool
    ) -> RoundView:
        """The round as everybody sees it.

        ``seen`` has no hidden dice. ``game`` is None once the round is over, and always for a game
        with secrets. ``whole`` asks for all of a long round, not only its latest moves.
        """

    def offers(self, game: _Game, round_: RoundState, seat: int) -> Offers:
        return Offers(game.legal_moves(seat))

    def reveal_ms(self, round_: RoundState) -> int:
        """How long a page shows what the latest move revealed, before it offers the next."""
        return 0

    def check_rules(self, rules: Any, settings: Settings) -> None:
        """Refuse rules that a table cannot play."""

    def with_outcome(self, moved: events.Moved, after: _Game, round_: RoundState) -> events.Moved:
        """A move's event, with whatever it scored at once."""
        return moved

    def ending(self, game: _Game, round_: RoundState) -> events.Ended:
        """The event that ends a round, finished or not, with what no move has scored yet."""
        scores = zip(round_.players, game.scores, strict=True)
        return events.Ended(
            scores=tuple(events.Scored(p, s.won, s.lost) for p, s in scores if s.won or s.lost)
        )

    def uses_penalty(self, game: str) -> bool:
        """Whether the table's penalty is what the game is played for."""
        return True


@cache
def part_for(game: str) -> TablePart[Any]:
    part: TablePart[Any] = part_in(__name__, game_type(game))
    return part
