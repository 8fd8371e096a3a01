"""What a table sends. ``docs/protocol.md`` explains each field; the page's types come from here.

This is protocol v1: a field may be added, and none may go.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from shaizhong._table.events import NightLimit
from shaizhong._table.state import SeatChange

#: A title is the name of the page's own type for it.
GameName: TypeAlias = Annotated[str, Meta(title="GameName")]


class PlayerView(Struct, frozen=True):
    id: int
    name: str
    seated: bool
    online: bool
    bot: str | None
    stand_in: str | None
    owner: int | None


class ScoreView(Struct, frozen=True):
    player: int
    won: int
    lost: int


class TallyRowView(ScoreView, frozen=True):
    rounds: int
    opens: int
    good_opens: int
    caught: int
    ante: int
    matches_won: int


class UnitTallyView(Struct, frozen=True):
    unit: str
    rows: Sequence[TallyRowView]


class TallyView(Struct, frozen=True):
    game: GameName
    unit: Literal["dice", "stakes"]
    penalty: str | None
    rows: Sequence[TallyRowView]


class MatchView(Struct, frozen=True):
    players: Sequence[int]
    dice: Sequence[int]
    rounds: int
    starter: int
    palifico: bool
    winner: int | None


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


class SettingsView(Struct, frozen=True):
    game: GameName
    rules: str
    options: dict[str, str]
    spoken: bool
    clock: int
    unit: str
    locked: bool
    hints: bool
    end_after_rounds: int
    end_after_minutes: int
    end_at_penalties: int


class NightView(Struct, frozen=True):
    rounds: int
    most_lost: int
    time_up_at: int | None
    ended_by: NightLimit | None


class HostAwayView(Struct, frozen=True):
    until: int
    successor: int | None
    claimed: Sequence[int]
    grants: bool


class TableView(Struct, frozen=True):
    code: str
    host: int
    host_away: HostAwayView | None
    ended: bool
    settings: SettingsView
    players: Sequence[PlayerView]
    seat_changes: Sequence[SeatChange]
    tally: dict[GameName, Sequence[TallyRowView]]
    tally_by_unit: dict[GameName, Sequence[UnitTallyView]]
    tallies: Sequence[TallyView]
    summary: Sequence[TallyView] | None
    round: RoundView | None
    previous: RoundView | None
    previous_ordinal: int | None
    voidable: Sequence[int]
    voided_together: bool
    match: MatchView | None
    night: NightView | None


class ClaimView(Struct, frozen=True):
    claim: int
    player: int
    obstacle: str | None
    voids: bool


class YouView(Struct, frozen=True):
    player: int | None
    removed: bool
    dice: Sequence[int] | None
    actions: Sequence[str]
    calls: Sequence[str]
    reversals: Sequence[str]
    throws_for: Sequence[int]
    claims: Sequence[ClaimView]
    own_claim: int | None
