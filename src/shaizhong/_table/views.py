"""All that leaves the server of a table. A view is built up from what its reader may know.

This is protocol v1: a field may be added, and none may go. ``docs/protocol.md`` explains each
field, and the page's types come from here.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from shaizhong._settings import Settings
from shaizhong._table import automatic, events, hosting
from shaizhong._table.games import GameName, Offers, RoundView, ScoreView, part_for
from shaizhong._table.games.dahua import MatchView, match_view
from shaizhong._table.reducer import tallied
from shaizhong._table.state import (
    MATCH_DICE,
    Player,
    RoundState,
    SeatChange,
    Table,
    Tallies,
    Tally,
    rules_of,
    summed,
)
from shaizhong._table.transaction import Position
from shaizhong.games import DaHuaRules


class PlayerView(Struct, frozen=True):
    id: int
    name: str
    seated: bool
    online: bool
    bot: str | None
    stand_in: str | None
    owner: int | None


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
    ended_by: events.NightLimit | None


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


def table_view(position: Position, settings: Settings) -> TableView:
    """What everybody sees."""
    table = position.table
    round_, house = table.round, table.house
    previous = table.previous if round_ and not round_.has_begun else None
    rules, options = _written_rules(house.game, house.rules)
    players = sorted(table.players.values(), key=lambda player: not player.seated)
    match = table.match_under_way
    return TableView(
        code=table.code,
        host=table.host,
        host_away=_host_away_view(table, settings),
        ended=table.ended,
        settings=SettingsView(**asdict(replace(house, rules=rules)), options=options),
        players=[_player_view(table, player) for player in players],
        seat_changes=(*(round_.seat_changes if round_ else ()), *table.seat_changes),
        tally={game: _tally_view(rows) for game, rows in table.tally.items()},
        tally_by_unit={
            game: [UnitTallyView(_named(unit), _tally_view(rows)) for unit, rows in by_unit.items()]
            for game, by_unit in table.tallies.items()
            if list(by_unit) != [house.unit]
        },
        tallies=_tallies_view(_running_tallies(table)),
        summary=_tallies_view(table.evening.tallies) if table.ended else None,
        round=round_view(round_, position) if round_ else None,
        previous=round_view(previous) if previous else None,
        previous_ordinal=table.previous.ordinal if table.previous else None,
        voidable=table.voidable,
        voided_together=table.voided_together,
        match=match_view(match.standing if match else None),
        night=_night_view(table),
    )


def your_view(position: Position, token_hash: str) -> YouView:
    """What only the holder of this token sees."""
    table, game = position.table, position.game
    round_, you = table.round, table.holder(token_hash)
    dice, throws_for, offers = None, [], Offers()
    if you and round_:
        if round_.kind.has_secrets and you.held(round_):
            dice = round_.latest_dice(you.id)
        if game and you.seated and not you.stand_in:
            if you.id in round_.players:
                offers = part_for(game.name).offers(game, round_, round_.players.index(you.id))
            if not round_.kind.has_secrets:
                yours = [you.id, *(g.id for g in table.guests_of(you.id) if not g.stand_in)]
                throws_for = [player for player in position.awaited if player in yours]
    own = next((claim for claim in table.claims if claim.token_hash == token_hash), None)
    is_host = you is not None and you.id == table.host
    return YouView(
        player=you.id if you else None,
        removed=you is not None and you.removed,
        dice=dice,
        actions=list(map(str, offers.actions)),
        calls=list(map(str, offers.calls)),
        reversals=list(map(str, offers.reversals)),
        throws_for=throws_for,
        claims=[_claim_view(table, c) for c in table.claims if c is own or is_host],
        own_claim=own.claim if own else None,
    )


def round_view(
    round_: RoundState, position: Position | None = None, *, whole: bool = False
) -> RoundView:
    """A round as everybody sees it. One that is in play needs its ``position``."""
    start, game = round_.start, position.game if position else None
    rules, options = _written_rules(start.game, start.rules)
    scores = zip(start.players, round_.scores, strict=True)
    common = RoundView(
        number=start.number,
        ordinal=round_.ordinal,
        step=round_.step,
        game=start.game,
        rules=rules,
        options=options,
        players=start.players,
        phase="over" if game is None else "calling" if start.spoken else game.phase(),
        void=round_.void,
        unit=_named(round_.unit),
        hints=round_.hints,
        seat_changes=round_.seat_changes,
        awaited=position.awaited if position else (),
        deadline=automatic.deadline(position) if position else None,
        scores=[ScoreView(player, score.won, score.lost) for player, score in scores],
    )
    # A game's part is never given hidden dice, so it cannot leak them.
    open_game = None if round_.kind.has_secrets else game
    return part_for(start.game).view(common, round_.seen_by(None), open_game, whole)


def _host_away_view(table: Table, settings: Settings) -> HostAwayView | None:
    if (until := hosting.replaced_at(table, settings)) is None:
        return None
    heir = hosting.successor(table)
    return HostAwayView(
        until=until,
        successor=heir.id if heir else None,
        claimed=[claim.player for claim in table.claims],
        grants=hosting.uncontested_claim(table) is not None,
    )


def _claim_view(table: Table, claim: events.Claimed) -> ClaimView:
    voids = hosting.holds_hidden_dice(table, claim.player)
    return ClaimView(claim.claim, claim.player, hosting.obstacle(table, claim), voids)


def _night_view(table: Table) -> NightView | None:
    if (so_far := table.progress) is None:
        return None
    return NightView(so_far.rounds, so_far.most_lost, table.time_up_at, so_far.ended_by)


def _running_tallies(table: Table) -> Tallies:
    """With what has changed hands so far in Zui Lü or Chu Hong, which its record shows too."""
    round_ = table.in_play
    if round_ and round_.counts_unfinished:
        return tallied(table.tallies, round_)
    return table.tallies


def _tallies_view(tallies: Tallies) -> list[TallyView]:
    views = []
    for game, by_unit in tallies.items():
        if part_for(game).uses_penalty(game):
            for unit, rows in by_unit.items():
                if unit == MATCH_DICE:
                    views.append(TallyView(game, "dice", None, _tally_view(rows)))
                else:
                    views.append(TallyView(game, "stakes", unit, _tally_view(rows)))
        else:
            views.append(TallyView(game, "stakes", None, _tally_view(summed(*by_unit.values()))))
    return views


def _named(unit: str) -> str:
    return "dice" if unit == MATCH_DICE else unit


def _tally_view(rows: dict[int, Tally]) -> list[TallyRowView]:
    return [TallyRowView(player, **asdict(row)) for player, row in rows.items()]


def _player_view(table: Table, player: Player) -> PlayerView:
    return PlayerView(
        id=player.id,
        name=player.name,
        seated=player.seated,
        online=table.is_online(player),
        bot=player.bot,
        stand_in=player.stand_in,
        owner=player.owner,
    )


@lru_cache(maxsize=1024)
def _written_rules(game: str, in_full: str) -> tuple[str, dict[str, str]]:
    rules = rules_of(game, in_full)
    if isinstance(rules, DaHuaRules):
        rules = rules.at_match_start()  # the view's ``match`` has the dice left
    return str(rules), rules.options()
