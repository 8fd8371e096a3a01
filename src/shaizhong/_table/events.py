"""What a table's log holds, and reading it from text.

This is a stored format: a tag or a field, once released, is read for ever. Events carry dice,
options and outcomes in full, so that reading a log needs no generator, preset or referee.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias, Union

import msgspec
from msgspec import Struct


class _Persisted(Struct, frozen=True, omit_defaults=True):
    pass


class Event(_Persisted, frozen=True, tag_field="event"):
    """Each subclass has its case in ``reducer.py``."""


class House(_Persisted, frozen=True):
    """The host's choices."""

    game: str
    #: Every option and its value.
    rules: str
    spoken: bool = False
    clock: int = 0
    unit: str = "points"
    locked: bool = False
    hints: bool = False
    #: The evening ends by itself at the first of these that is not 0.
    end_after_rounds: int = 0
    end_after_minutes: int = 0
    end_at_penalties: int = 0


NightLimit: TypeAlias = Literal["rounds", "minutes", "penalties"]


class Configured(Event, frozen=True, tag="configured"):
    house: House


class Joined(Event, frozen=True, tag="joined"):
    """A new player: a person with a token's hash, a bot, or a guest on ``owner``'s phone."""

    player: int
    name: str
    token_hash: str | None = None
    bot: str | None = None
    owner: int | None = None


class Renamed(Event, frozen=True, tag="renamed"):
    player: int
    name: str


class Left(Event, frozen=True, tag="left"):
    player: int
    removed: bool = False


class Forgotten(Event, frozen=True, tag="forgotten"):
    """Somebody who left without playing. Their name is free again, and their id never is."""

    player: int


class Returned(Event, frozen=True, tag="returned"):
    """A player sits down again, or takes their seat back from a bot."""

    player: int


class HandedOver(Event, frozen=True, tag="handed_over"):
    player: int
    bot: str


class Reordered(Event, frozen=True, tag="reordered"):
    players: tuple[int, ...]


class MadeHost(Event, frozen=True, tag="made_host"):
    player: int


class Claimed(Event, frozen=True, tag="claimed"):
    claim: int
    player: int
    token_hash: str


class ClaimAnswered(Event, frozen=True, tag="claim_answered"):
    claim: int
    granted: bool = False


class SeatMoved(Event, frozen=True, tag="seat_moved"):
    """Follows a granted claim. ``vacated`` is the seat that the claimant had until now."""

    player: int
    vacated: int | None = None
    #: The round in play is void because of it.
    voids: bool = False


class Connected(Event, frozen=True, tag="connected"):
    """A player has a socket on this server process."""

    player: int
    server: str


class Disconnected(Event, frozen=True, tag="disconnected"):
    player: int
    server: str
    since: int


class Standing(_Persisted, frozen=True):
    """Where a match stands between two rounds."""

    #: Everybody who began it, in seat order.
    players: tuple[int, ...]
    #: What each of them holds. A player with none is out.
    dice: tuple[int, ...]
    #: Who starts the next round, or the next match.
    starter: int
    #: How many of its rounds have counted.
    rounds: int = 0
    #: The next round is a palifico round.
    palifico: bool = False
    had_one_die: tuple[int, ...] = ()

    @property
    def winner(self) -> int | None:
        first, *others = (p for p, held in zip(self.players, self.dice, strict=True) if held)
        return None if others else first


class Started(Event, frozen=True, tag="started"):
    number: int
    game: str
    rules: str
    players: tuple[int, ...]
    starter: int
    spoken: bool = False
    #: Zui Lü or Chu Hong is played in the order of ``players``, with no throw for it.
    in_order: bool = False
    #: In a match, ``players`` are only those who are still in.
    match: Standing | None = None


class StarterChanged(Event, frozen=True, tag="starter_changed"):
    """The result that chose the starter of the round in play was voided before its first call."""

    player: int


class Thrown(_Persisted, frozen=True):
    """What came of a throw in Zui Lü or Chu Hong."""

    kind: str
    points: int | None = None
    won: int = 0
    lost: int = 0
    again: bool = False
    #: The player and the points of the mark that it met.
    mark: tuple[int, int] | None = None
    owner_lost: int = 0


class Moved(Event, frozen=True, tag="moved"):
    player: int
    #: In its written form.
    move: str
    dice: tuple[int, ...] | None = None
    auto: bool = False
    spoken: bool = False
    for_order: bool = False
    thrown: Thrown | None = None
    #: Play still waits for others who were awaited with this player, so their clock runs on.
    same_wait: bool = False
    #: With a spoken call, the round's reversals that nobody entered.
    reversals: int = 0


class LiftedCup(_Persisted, frozen=True):
    player: int
    dice: tuple[int, ...]
    matches: tuple[bool, ...]
    count: int


class Duel(Struct, frozen=True):
    """What came of an earlier call that was opened together with the last."""

    caller: int
    call: str
    loser: int | None
    winner: int | None
    stake: int
    count: int | None
    cups: tuple[LiftedCup, ...] | None


class Verdict(Struct, frozen=True):
    """How a round of Da Hua ended: the duel over its last call, and any others."""

    #: None after an exact call that was right.
    loser: int | None
    winner: int | None
    challenger: int | None
    stake: int
    count: int | None
    ending: Literal["open", "give up", "straight", "exact"]
    cups: tuple[LiftedCup, ...] | None
    #: The latest call first.
    earlier: tuple[Duel, ...] = ()

    @property
    def duels(self) -> "tuple[Verdict | Duel, ...]":
        return (self, *self.earlier)


class Bowl(_Persisted, frozen=True):
    """Where a game of Zui Lü or Chu Hong stands."""

    order: tuple[tuple[int, ...], ...]
    lap: int
    pot: int | None


class Scored(_Persisted, frozen=True):
    player: int
    won: int = 0
    lost: int = 0


class Ended(Event, frozen=True, tag="ended"):
    """The round is over. One of Da Hua that was broken off has no verdict."""

    verdict: Verdict | None = None
    bowl: Bowl | None = None
    #: The result of a game that has neither a verdict nor a bowl.
    scores: tuple[Scored, ...] = ()
    #: Where the round leaves its match.
    match: Standing | None = None


class Voided(Event, frozen=True, tag="voided"):
    number: int


class NightEnded(Event, frozen=True, tag="night_ended"):
    #: None if the host ended it.
    limit: NightLimit | None = None


_events = msgspec.json.Decoder(list[Union[*Event.__subclasses__()]])  # type: ignore[misc]


class Row(Struct, frozen=True):
    """The events of one command, which are stored together or not at all."""

    code: str
    #: Counts from 1 without a gap. Row 1 makes the table.
    seq: int
    at: int
    #: The number of the table's latest round.
    round: int
    #: The id of a client's command.
    command: str | None
    events: str
    #: The table after these events, in some rows.
    checkpoint: str | None = None


def read_events(rows: Iterable[Row], after: int) -> Iterator[tuple[int, Event]]:
    """Each event with its time. Raises ValueError unless the rows follow on from ``after``."""
    for expected, row in enumerate(rows, after + 1):
        if row.seq != expected:
            raise ValueError(f"row {expected} is missing")
        for event in _events.decode(row.events):
            yield int(row.at), event
