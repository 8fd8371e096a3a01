"""Evenings at a table: where each begins, and when one ends by itself."""

from collections.abc import Iterable
from typing import Final

from shaizhong._table.events import Event, NightEnded, NightLimit, Started
from shaizhong._table.state import Table

#: A round that comes after a longer break begins a new evening.
LONGEST_BREAK_MS: Final = 4 * 60 * 60 * 1000


def evening_starts(events: Iterable[tuple[int, Event]]) -> list[int]:
    """The numbers of the rounds that came after the end of an evening, or after a long break."""
    starts, started_at, ended = [], None, False
    for at, event in events:
        if isinstance(event, NightEnded):
            ended = True
        elif isinstance(event, Started):
            if ended or (started_at is not None and at - started_at > LONGEST_BREAK_MS):
                starts.append(event.number)
            started_at, ended = at, False
    return starts


def time_up_at(table: Table) -> int | None:
    """When the host's limit of minutes is reached."""
    minutes = table.house.end_after_minutes
    if not minutes or table.progress is None or table.ended:
        return None
    return table.progress.timed_from + 60_000 * minutes


def ends_at(table: Table) -> int | None:
    """When the evening ends if nobody starts another round."""
    return time_up_at(table) if _may_end(table) else None


def limit_reached(table: Table, now: int) -> NightLimit | None:
    """The limit that ends the evening, now that a round has been played out."""
    house, progress = table.house, table.progress
    if progress is None or not _may_end(table):
        return None
    if 0 < house.end_at_penalties <= progress.most_lost:
        return "penalties"
    if 0 < house.end_after_rounds <= progress.rounds:
        return "rounds"
    due = time_up_at(table)
    return "minutes" if due is not None and due <= now else None


def _may_end(table: Table) -> bool:
    """An evening never ends by itself in the middle of a round, or of a match."""
    return not (table.in_play or table.match_under_way)
