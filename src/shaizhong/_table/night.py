"""When a night ends by itself. It never does in the middle of a round, or of a match."""

from shaizhong._table.events import NightLimit
from shaizhong._table.state import Table


def time_up_at(table: Table) -> int | None:
    minutes = table.house.end_after_minutes
    if not minutes or table.night is None or table.ended:
        return None
    return table.night.timed_from + 60_000 * minutes


def ends_at(table: Table) -> int | None:
    """When the night ends if nobody starts another round."""
    return time_up_at(table) if _may_end(table) else None


def limit_reached(table: Table, now: int) -> NightLimit | None:
    """The limit that ends the night, now that a round has been played out."""
    house, night = table.house, table.night
    if night is None or not _may_end(table):
        return None
    if 0 < house.end_at_penalties <= night.most_lost:
        return "penalties"
    if 0 < house.end_after_rounds <= night.rounds:
        return "rounds"
    due = time_up_at(table)
    return "minutes" if due is not None and due <= now else None


def _may_end(table: Table) -> bool:
    return not (table.in_play or table.match_under_way)
