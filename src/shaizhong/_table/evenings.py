"""Where one evening at a table ends and the next begins."""

from collections.abc import Iterable
from typing import Final

from shaizhong._table.events import Event, NightEnded, Started

LONGEST_BREAK_MS: Final = 4 * 60 * 60 * 1000


def evening_starts(events: Iterable[tuple[int, Event]]) -> list[int]:
    """The numbers of the rounds that came after the end of a night, or after a long break."""
    starts, started_at, night_ended = [], None, False
    for at, event in events:
        if isinstance(event, NightEnded):
            night_ended = True
        elif isinstance(event, Started):
            if night_ended or (started_at is not None and at - started_at > LONGEST_BREAK_MS):
                starts.append(event.number)
            started_at, night_ended = at, False
    return starts
