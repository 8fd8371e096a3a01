"""A table's past rounds, and its record."""

from collections.abc import Iterable
from typing import NamedTuple

from shaizhong import notation
from shaizhong._table.events import Event, Started
from shaizhong._table.reducer import evolve
from shaizhong._table.state import RoundState, SeatChange, Table
from shaizhong._table.transaction import Refused
from shaizhong.notation._internal import write_commented


class History(NamedTuple):
    #: As it stood after the last event.
    table: Table
    rounds: list[RoundState]


def fold_history(table: Table, events: Iterable[tuple[int, Event]]) -> History:
    """Every round that ``table`` still holds or that these events add, oldest first."""
    rounds = []
    for at, event in events:
        # Until now it could still have been voided.
        if isinstance(event, Started) and table.previous:
            rounds.append(table.previous)
        table = evolve(table, event, at)
    return History(table, rounds + [round_ for round_ in (table.previous, table.round) if round_])


def record_for(past: History, token_hash: str | None) -> notation.Record:
    """The record as this token's holder may see it: other dice only where they were shown."""
    table, reader = past.table, past.table.holder(token_hash)
    return notation.Record(
        tuple(
            _as_seen(table, round_, reader.id if reader and reader.held(round_) else None)
            for round_ in past.rounds
        )
    )


def record_text(past: History, token_hash: str | None) -> str:
    if not past.rounds:
        raise Refused("nothing_played")
    table = past.table
    comments = [[_told(table, moved, r.ordinal) for moved in r.seat_changes] for r in past.rounds]
    comments[-1] += [_told(table, moved, table.last_ordinal + 1) for moved in table.seat_changes]
    return write_commented(record_for(past, token_hash), comments)


def _told(table: Table, moved: SeatChange, ordinal: int | None) -> str:
    name, when = table.players[moved.player].name, "during" if moved.in_play else "before"
    played = f"round {ordinal}" if ordinal else "a game"
    told = f"{name}'s seat moved to another browser {when} {played}"
    return told + ", which made it void" * moved.voided


def _as_seen(table: Table, round_: RoundState, reader: int | None) -> notation.Round:
    names = tuple(table.players[player].name for player in round_.players)
    starter = round_.players.index(round_.start.starter)
    entries = round_.seen_by(reader).entries()
    return notation.Round(round_.rules, names, entries, starter, round_.void)
