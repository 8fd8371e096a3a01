"""What a table's log adds up to. Checkpoints store it: see ``CHECKPOINT_VERSION``."""

from functools import lru_cache
from typing import Final, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from shaizhong._table.events import (
    Claimed,
    Ended,
    House,
    Moved,
    NightLimit,
    Standing,
    Started,
    Verdict,
)
from shaizhong.games import Game, Score, parse_rules
from shaizhong.games._internal import (
    SHAKES,
    UNSEEN,
    AnyRules,
    game_type,
    hidden_rolls,
    written_move,
)
from shaizhong.notation import Entry

#: Raise it with any change to the classes here. Older checkpoints are then passed over.
CHECKPOINT_VERSION: Final = 5
#: The unit of a match's rounds. It is empty so that no word that a host chooses can equal it.
MATCH_DICE: Final = ""


@lru_cache(maxsize=1024)
def rules_of(game: str, text: str) -> AnyRules:
    return parse_rules(game, text)


class Player(Struct, frozen=True, omit_defaults=True):
    id: int
    name: str
    token_hash: str | None = None
    bot: str | None = None
    #: For a guest, the player whose phone they share.
    owner: int | None = None
    #: The bot that plays for this person until they come back.
    stand_in: str | None = None
    seated: bool = True
    removed: bool = False
    #: The server processes on which the player has a socket.
    servers: tuple[str, ...] = ()
    away_since: int = 0
    #: When the seat was last handed to a bot, or left.
    handed_over_at: int = 0
    #: The player has been dealt in or has changed browser, and so can never be forgotten.
    on_record: bool = False
    #: The seat was another browser's before this round, so earlier dice are not this token's.
    held_since: int = 0

    @property
    def can_speak(self) -> bool:
        """Whether a person plays the seat, as calling aloud needs."""
        return self.seated and not (self.bot or self.stand_in)

    def held(self, round_: "RoundState") -> bool:
        """Whether the seat's hidden dice of a round are for its present browser to see."""
        return round_.number >= self.held_since


class Tally(Struct, frozen=True, array_like=True):
    rounds: int = 0
    won: int = 0
    lost: int = 0
    opens: int = 0
    good_opens: int = 0
    caught: int = 0
    ante: int = 0
    matches_won: int = 0

    def plus(self, other: "Tally", sign: int = 1) -> "Tally":
        return Tally(*(a + sign * b for a, b in zip(astuple(self), astuple(other), strict=True)))


#: By game, then by the penalty's unit, then by player.
Tallies: TypeAlias = dict[str, dict[str, dict[int, Tally]]]


def summed(first: dict[int, Tally], *others: dict[int, Tally]) -> dict[int, Tally]:
    rows = dict(first)
    for player, row in (item for other in others for item in other.items()):
        rows[player] = rows.get(player, Tally()).plus(row)
    return rows


class SeatChange(Struct, frozen=True):
    """A seat moved to another browser, during a round or before it."""

    player: int
    round: int
    in_play: bool
    voided: bool


class RoundState(Struct, frozen=True, omit_defaults=True):
    """A round, or a whole game of Zui Lü or Chu Hong.

    It holds every cup: views are made from ``seen_by``.
    """

    start: Started
    #: When play began to wait for those that it waits for now, or when the round ended.
    since: int
    #: In seat order.
    scores: tuple[Score, ...]
    #: The penalty's unit while the round was played.
    unit: str
    #: The longest clock that it has had, or 0 if it has been without one.
    clock: int
    #: Whether hints were on at the deal.
    hints: bool = False
    #: The number that people see, as ``replay`` counts. Zui Lü and Chu Hong have none.
    ordinal: int | None = None
    moves: tuple[Moved, ...] = ()
    #: When each player last moved, in a phase that waits for several players at once.
    moved_at: dict[int, int] = {}
    seat_changes: tuple[SeatChange, ...] = ()
    end: Ended | None = None
    void: bool = False

    @property
    def number(self) -> int:
        return self.start.number

    @property
    def players(self) -> tuple[int, ...]:
        return self.start.players

    @property
    def starter_seat(self) -> int:
        return self.players.index(self.start.starter)

    @property
    def kind(self) -> type[Game]:
        return game_type(self.start.game)

    @property
    def rules(self) -> AnyRules:
        return rules_of(self.start.game, self.start.rules)

    @property
    def step(self) -> int:
        return len(self.moves)

    @property
    def verdict(self) -> Verdict | None:
        return self.end.verdict if self.end else None

    @property
    def ante(self) -> int:
        """What each player put into the pot."""
        return self.rules.ante

    @property
    def has_begun(self) -> bool:
        """Whether anything has happened besides the shaking of cups."""
        if not self.kind.has_secrets:
            return bool(self.moves)
        return any(written_move(moved.move) not in SHAKES for moved in reversed(self.moves))

    @property
    def counts_unfinished(self) -> bool:
        """Whether a throw has been scored, so that the round stands even if it is broken off."""
        return any(moved.thrown for moved in self.moves)

    def awaited_since(self, player: int) -> int:
        return max(self.since, self.moved_at.get(player, 0))

    def latest_dice(self, player: int) -> tuple[int, ...] | None:
        for moved in reversed(self.moves):
            if moved.dice and moved.player == player:
                return moved.dice
        return None

    def entries(self) -> tuple[Entry, ...]:
        """The moves as a record has them."""
        seat_of = self.players.index
        return tuple(
            Entry(
                seat_of(m.player),
                written_move(m.move),
                m.dice,
                m.auto,
                m.spoken,
                m.for_order,
                reversals=m.reversals,
            )
            for m in self.moves
        )

    def seen_by(self, player: int | None) -> "RoundState":
        """The round with ``UNSEEN`` for each roll that this player, or a watcher, may not know."""
        if not self.kind.has_secrets:
            return self
        seat = self.players.index(player) if player in self.players else None
        hidden = hidden_rolls(self.kind, self.rules, self.entries(), seat)
        moves = (replace(m, dice=UNSEEN) if at in hidden else m for at, m in enumerate(self.moves))
        return replace(self, moves=tuple(moves))


class MatchState(Struct, frozen=True):
    #: The rules of one of its rounds. They differ only in the dice left.
    rules: str
    standing: Standing


class Progress(Struct, frozen=True, omit_defaults=True):
    """How far play has got towards the limits at which the evening ends by itself.

    It starts afresh when the table plays on after an end, but not after a long break.
    """

    first_round: int
    #: When it began, or when its limit of minutes was last changed.
    timed_from: int
    #: How many rounds have counted.
    rounds: int = 0
    #: The penalties of each player, over all games and units.
    lost: dict[int, int] = {}
    ended_by: NightLimit | None = None

    @property
    def most_lost(self) -> int:
        return max(self.lost.values(), default=0)


class Evening(Struct, frozen=True, omit_defaults=True):
    """What the summary and the review cover. One begins after an end, or after a long break."""

    first_round: int = 1
    tallies: Tallies = {}


class Table(Struct, frozen=True, omit_defaults=True):
    """Everything about one table that follows from its log. Its dictionaries are never changed."""

    code: str
    house: House = House("dahua", "")
    host: int = 0
    #: By id, in seat order.
    players: dict[int, Player] = {}
    #: The highest player id so far, even if that player has been forgotten.
    last_id: int = 0
    last_ordinal: int = 0
    claims: tuple[Claimed, ...] = ()
    #: The seats that have moved since the last round ended.
    seat_changes: tuple[SeatChange, ...] = ()
    tallies: Tallies = {}
    evening: Evening = Evening()
    round: RoundState | None = None
    previous: RoundState | None = None
    ended: bool = False
    progress: Progress | None = None
    #: The latest round's match, as it stood after the last round that counts.
    match: MatchState | None = None

    @property
    def seated(self) -> list[Player]:
        return [player for player in self.players.values() if player.seated]

    @property
    def round_number(self) -> int:
        return self.round.number if self.round else 0

    @property
    def in_play(self) -> RoundState | None:
        return self.round if self.round and self.round.end is None else None

    @property
    def match_under_way(self) -> MatchState | None:
        """The match, from when one of its rounds counts until it is won or abandoned."""
        match = self.match
        return match if match and match.standing.rounds and match.standing.winner is None else None

    def gives_dice_back(self, round_: RoundState) -> bool:
        """Whether voiding this round would take its match back to before it.

        It would not once the table has ended the evening, or has turned to rounds of another kind.
        """
        progress, latest = self.progress, self.round
        is_current = progress and round_.number >= progress.first_round and not self.ended
        return bool(is_current and round_.start.match and latest and latest.start.match)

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

    @property
    def voided_together(self) -> bool:
        """Whether voiding the previous round voids the one in play, which was dealt from it."""
        previous = self.previous
        return bool(
            self.in_play and previous and not previous.void and self.gives_dice_back(previous)
        )

    @property
    def tally(self) -> dict[str, dict[int, Tally]]:
        """By game and then by player, whatever the unit."""
        return {game: summed(*by_unit.values()) for game, by_unit in self.tallies.items()}

    @property
    def time_up_at(self) -> int | None:
        """When the host's limit of minutes is reached."""
        minutes = self.house.end_after_minutes
        if not minutes or self.progress is None or self.ended:
            return None
        return self.progress.timed_from + 60_000 * minutes

    @property
    def may_end(self) -> bool:
        """An evening never ends by itself in the middle of a round, or of a match."""
        return not (self.in_play or self.match_under_way)

    @property
    def ends_at(self) -> int | None:
        """When the evening ends if nobody starts another round."""
        return self.time_up_at if self.may_end else None

    def limit_reached(self, now: int) -> NightLimit | None:
        """The limit that ends the evening, now that a round has been played out."""
        if self.progress is None or not self.may_end:
            return None
        if 0 < self.house.end_at_penalties <= self.progress.most_lost:
            return "penalties"
        if 0 < self.house.end_after_rounds <= self.progress.rounds:
            return "rounds"
        return "minutes" if self.time_up_at is not None and self.time_up_at <= now else None

    def is_online(self, player: Player) -> bool:
        """A bot always is, and a guest is if the phone that they share is."""
        phone = self.players[player.owner] if player.owner else player
        return bool(player.bot or phone.servers)

    def holder(self, token_hash: str | None) -> Player | None:
        """The player that a token belongs to."""
        if token_hash is not None:
            for player in self.players.values():
                if player.token_hash == token_hash:
                    return player
        return None

    def guests_of(self, owner: int) -> list[Player]:
        return [player for player in self.seated if player.owner == owner]


_checkpoint = msgspec.json.Decoder(tuple[int, Table])


def write_checkpoint(table: Table) -> str:
    return msgspec.json.encode((CHECKPOINT_VERSION, table)).decode()


def read_checkpoint(text: str) -> Table | None:
    """None for one that cannot be used. A checkpoint only saves time: the log has it all."""
    try:
        version, table = _checkpoint.decode(text)
    except msgspec.DecodeError:
        return None
    return table if version == CHECKPOINT_VERSION else None
