"""Adding one event to a table. Nothing here judges: the events were checked when they were made."""

from typing import Any, Final

from msgspec.structs import replace

from shaizhong._table import events
from shaizhong._table.state import (
    MATCH_DICE,
    Evening,
    MatchState,
    Player,
    Progress,
    RoundState,
    SeatChange,
    Table,
    Tallies,
    Tally,
)
from shaizhong.games import Score
from shaizhong.games._internal import game_type

#: A round that comes after a longer break begins a new evening.
_LONGEST_BREAK_MS: Final = 4 * 60 * 60 * 1000


def evolve(table: Table, event: events.Event, at: int) -> Table:
    """The table after an event that happened at this time."""
    match event:
        case events.Moved():
            round_ = _in_play(table)
            evening = _evening_at(table, at, round_.number)
            return replace(table, round=_after_move(round_, event, at), evening=evening)
        case events.Started():
            return _after_start(table, event, at)
        case events.StarterChanged(player):
            round_ = _in_play(table)
            start = replace(round_.start, starter=player)
            return replace(table, round=replace(round_, start=start, since=at))
        case events.Ended():
            round_ = _after_end(_in_play(table), event, at)
            table = _counted(replace(table, round=round_), round_, 1)
            return _with_standing(table, round_, event.match) if event.match else table
        case events.Voided(number):
            return _after_void(table, number)
        case events.NightEnded(limit):
            progress = table.progress and replace(table.progress, ended_by=limit)
            return replace(table, ended=True, progress=progress, match=None)
        case events.Configured(house):
            if playing := table.in_play:
                table = replace(table, round=_after_settings(playing, table.house, house, at))
            if table.progress and house.end_after_minutes != table.house.end_after_minutes:
                table = replace(table, progress=replace(table.progress, timed_from=at))
            return replace(table, house=house)
        case events.Joined(player, name, token_hash, bot, owner):
            new = Player(player, name, token_hash, bot, owner, away_since=at)
            return replace(table, players=table.players | {player: new}, last_id=player)
        case events.Renamed(player, name):
            return _with_player(table, player, name=name)
        case events.Left(player, removed):
            return _with_player(
                table, player, seated=False, removed=removed, stand_in=None, handed_over_at=at
            )
        case events.Forgotten(player):
            return replace(table, players={i: p for i, p in table.players.items() if i != player})
        case events.Returned(player):
            return _with_player(table, player, seated=True, removed=False, stand_in=None)
        case events.HandedOver(player, bot):
            return _with_player(table, player, stand_in=bot, handed_over_at=at)
        case events.Reordered(order):
            first = {player: table.players[player] for player in order}
            return replace(table, players=first | table.players)
        case events.MadeHost(player):
            return replace(table, host=table.players[player].id)
        case events.Claimed():
            return replace(table, claims=(*table.claims, event))
        case events.ClaimAnswered(number, granted):
            (claim,) = (claim for claim in table.claims if claim.claim == number)
            table = replace(table, claims=tuple(c for c in table.claims if c is not claim))
            if granted:
                table = _with_player(table, claim.player, owner=None, token_hash=claim.token_hash)
            return table
        case events.SeatMoved():
            return _after_seat_moved(table, event, at)
        case events.Connected(player, server):
            return _with_player(table, player, servers=(*table.players[player].servers, server))
        case events.Disconnected(player, server, since):
            servers = tuple(other for other in table.players[player].servers if other != server)
            return _with_player(table, player, servers=servers, away_since=since)
    raise NotImplementedError(type(event))


def _in_play(table: Table) -> RoundState:
    if (round_ := table.in_play) is None:
        raise ValueError("no round is in play")
    return round_


def _with_player(table: Table, player: int, **changes: Any) -> Table:
    changed = replace(table.players[player], **changes)
    return replace(table, players=table.players | {player: changed})


def _with_standing(table: Table, round_: RoundState, standing: events.Standing | None) -> Table:
    return replace(table, match=standing and MatchState(round_.start.rules, standing))


def _after_start(table: Table, start: events.Started, at: int) -> Table:
    scores, house = (Score(),) * len(start.players), table.house
    unit = MATCH_DICE if start.match else house.unit
    ordinal = table.last_ordinal + 1 if game_type(start.game).in_rounds else None
    round_ = RoundState(
        start, at, scores, unit, house.clock, house.hints, ordinal, seat_changes=table.seat_changes
    )
    for player in start.players:
        if not table.players[player].on_record:
            table = _with_player(table, player, on_record=True)
    progress = None if table.ended else table.progress
    table = replace(
        table,
        round=round_,
        previous=table.round,
        last_ordinal=ordinal or table.last_ordinal,
        ended=False,
        progress=progress or Progress(start.number, at),
        evening=_evening_at(table, at, start.number),
        seat_changes=(),
    )
    return _with_standing(table, round_, start.match)


def _evening_at(table: Table, at: int, number: int) -> Evening:
    """The evening in which this round is played now."""
    had_break = table.round is not None and at - table.round.since > _LONGEST_BREAK_MS
    return Evening(number) if table.ended or had_break else table.evening


def _after_settings(
    round_: RoundState, old: events.House, new: events.House, at: int
) -> RoundState:
    has_scored = any(score.won or score.lost for score in round_.scores)
    return replace(
        round_,
        since=round_.since if new.clock == old.clock else at,
        clock=round_.clock and new.clock and max(round_.clock, new.clock),
        unit=round_.unit if has_scored or round_.start.match else new.unit,
    )


def _after_move(round_: RoundState, moved: events.Moved, at: int) -> RoundState:
    if thrown := moved.thrown:
        round_ = _scored(round_, moved.player, Score(thrown.won, thrown.lost))
        if thrown.mark:
            round_ = _scored(round_, thrown.mark[0], Score(lost=thrown.owner_lost))
    moves = (*round_.moves, moved)
    if moved.same_wait:
        return replace(round_, moves=moves, moved_at=round_.moved_at | {moved.player: at})
    return replace(round_, moves=moves, since=at)


def _after_seat_moved(table: Table, moved: events.SeatMoved, at: int) -> Table:
    held_since = table.first_unfinished + moved.voids
    table = _with_player(table, moved.player, held_since=held_since, away_since=at, on_record=True)
    if moved.vacated is not None:
        table = _with_player(table, moved.vacated, token_hash=None, servers=(), seated=False)
        for guest in [p for p in table.players.values() if p.owner == moved.vacated]:
            table = _with_player(table, guest.id, owner=moved.player)
    change = SeatChange(
        moved.player, table.first_unfinished, table.in_play is not None, moved.voids
    )
    if round_ := table.in_play:
        return replace(table, round=replace(round_, seat_changes=(*round_.seat_changes, change)))
    return replace(table, seat_changes=(*table.seat_changes, change))


def _after_end(round_: RoundState, end: events.Ended, at: int) -> RoundState:
    for duel in end.verdict.duels if end.verdict else ():
        if duel.loser is not None:
            round_ = _scored(round_, duel.loser, Score(lost=duel.stake))
        if duel.winner is not None:
            round_ = _scored(round_, duel.winner, Score(won=duel.stake))
    for scored in end.scores:
        round_ = _scored(round_, scored.player, Score(scored.won, scored.lost))
    return replace(round_, end=end, since=at)


def _scored(round_: RoundState, player: int, score: Score) -> RoundState:
    scores = list(round_.scores)
    scores[round_.players.index(player)] += score
    return replace(round_, scores=tuple(scores))


def _after_void(table: Table, number: int) -> Table:
    which = "round" if number == table.round_number else "previous"
    round_: RoundState = getattr(table, which)
    voided = {which: replace(round_, void=True)}
    if table.progress and table.progress.ended_by:
        # The evening ended by itself, on a count that no longer holds.
        table = replace(table, ended=False, progress=replace(table.progress, ended_by=None))
    if table.gives_dice_back(round_):
        table = _with_standing(table, round_, round_.start.match)
    return _counted(replace(table, **voided), round_, -1)


def _counted(table: Table, round_: RoundState, sign: int) -> Table:
    """The table with a finished round added to its tallies and its progress, or taken away."""
    progress, evening = table.progress, table.evening
    if progress and round_.number >= progress.first_round:
        scores = zip(round_.players, round_.scores, strict=True)
        lost = {
            player: progress.lost.get(player, 0) + sign * score.lost for player, score in scores
        }
        progress = replace(progress, rounds=progress.rounds + sign, lost=progress.lost | lost)
    if round_.number >= evening.first_round:
        evening = replace(evening, tallies=tallied(evening.tallies, round_, sign))
    tallies = tallied(table.tallies, round_, sign)
    return replace(table, tallies=tallies, progress=progress, evening=evening)


def tallied(tallies: Tallies, round_: RoundState, sign: int = 1) -> Tallies:
    by_unit = tallies.get(round_.start.game, {})
    rows = dict(by_unit.get(round_.unit, {}))
    for player, score in zip(round_.players, round_.scores, strict=True):
        rows[player] = rows.get(player, Tally()).plus(_tally_of(round_, player, score), sign)
    rows = {player: row for player, row in rows.items() if row.rounds}
    by_unit = {unit: rows for unit, rows in (by_unit | {round_.unit: rows}).items() if rows}
    tallies = tallies | {round_.start.game: by_unit}
    return {game: by_unit for game, by_unit in tallies.items() if by_unit}


def _tally_of(round_: RoundState, player: int, score: Score) -> Tally:
    verdict, standing = round_.verdict, round_.end.match if round_.end else None
    # A third straight and an exact call have no winner, and are nobody's open.
    duels = [duel for duel in verdict.duels if duel.winner is not None] if verdict else []
    opened, faced = (duels, []) if verdict and verdict.challenger == player else ([], duels)
    return Tally(
        rounds=1,
        won=score.won,
        lost=score.lost,
        opens=len(opened),
        good_opens=sum(duel.winner == player for duel in opened),
        caught=sum(duel.loser == player for duel in faced),
        ante=round_.ante,
        matches_won=int(standing is not None and standing.winner == player),
    )
