"""What a table's log adds up to. Checkpoints store it: see ``CHECKPOINT_VERSION``."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from msgspec import Struct

from shaizhong._table.events import Claimed, Ended, House, Moved, Started, Verdict
from shaizhong.games import Score, parse_rules
from shaizhong.games._catalogue import AnyRules

#: Raise it with any change to the classes here. Older checkpoints are then passed over.
CHECKPOINT_VERSION: Final = 1


@lru_cache(maxsize=1024)
def rules_of(game: str, text: str) -> AnyRules:
    return parse_rules(game, text)


class Player(Struct, frozen=True, omit_defaults=True):
    id: int
    name: str
    token_hash: str | None = None
    bot: str | None = None
    owner: int | None = None
    stand_in: str | None = None
    seated: bool = True
    removed: bool = False
    #: The server processes on which the player has a socket.
    servers: tuple[str, ...] = ()
    away_since: int = 0


class Tally(Struct, frozen=True, array_like=True):
    rounds: int = 0
    won: int = 0
    lost: int = 0
    opens: int = 0
    good_opens: int = 0
    caught: int = 0


class Round(Struct, frozen=True, omit_defaults=True):
    """A round of Da Hua, or a whole old game. It holds every cup, so it never leaves the server."""

    start: Started
    #: When play began to wait for those that it waits for now.
    since: int
    #: In seat order.
    scores: tuple[Score, ...]
    moves: tuple[Moved, ...] = ()
    end: Ended | None = None
    void: bool = False

    @property
    def number(self) -> int:
        return self.start.number

    @property
    def players(self) -> tuple[int, ...]:
        return self.start.players

    @property
    def rules(self) -> AnyRules:
        return rules_of(self.start.game, self.start.rules)

    @property
    def step(self) -> int:
        return len(self.moves)

    @property
    def verdict(self) -> Verdict | None:
        return self.end.verdict if self.end else None

    def latest_dice(self, player: int) -> tuple[int, ...] | None:
        for moved in reversed(self.moves):
            if moved.dice and moved.player == player:
                return moved.dice
        return None

    def straights_shown(self) -> Iterator[int]:
        """The steps of Da Hua's shakes that were shown as straights, in the order of showing."""
        latest: dict[int, int] = {}
        for step, moved in enumerate(self.moves):
            if moved.dice:
                if moved.player in latest:
                    yield latest[moved.player]
                latest[moved.player] = step
        if self.verdict and self.verdict.ending == "straight":
            yield latest[self.verdict.loser]


class Table(Struct, frozen=True, omit_defaults=True):
    """Its dictionaries are copied, never changed."""

    code: str
    house: House = House("dahua", "")
    host: int = 0
    #: By id, in seat order.
    players: dict[int, Player] = {}
    claims: tuple[Claimed, ...] = ()
    #: By game, then by player.
    tally: dict[str, dict[int, Tally]] = {}
    round: Round | None = None
    previous: Round | None = None
    ended: bool = False

    @property
    def seated(self) -> list[Player]:
        return [player for player in self.players.values() if player.seated]

    @property
    def round_number(self) -> int:
        return self.round.number if self.round else 0

    @property
    def in_play(self) -> Round | None:
        return self.round if self.round and self.round.end is None else None

    @property
    def first_unfinished(self) -> int:
        """The number of the round in play, or else of the next."""
        return self.round_number + (self.in_play is None)

    @property
    def voidable(self) -> list[int]:
        """The round in play, and the last one finished unless a later one counts."""
        latest_counts = self.round is not None and self.round.end and not self.round.void
        rounds = (self.round,) if latest_counts else (self.previous, self.round)
        return [round_.number for round_ in rounds if round_ and not round_.void]

    def holder(self, token_hash: str | None) -> Player | None:
        """The player that a token belongs to."""
        if token_hash is not None:
            for player in self.players.values():
                if player.token_hash == token_hash:
                    return player
        return None

    def guests_of(self, owner: int) -> list[Player]:
        return [player for player in self.seated if player.owner == owner]
