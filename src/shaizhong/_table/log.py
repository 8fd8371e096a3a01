"""A table's log as text, and reading it back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from shaizhong._table.events import Event
from shaizhong._table.state import CHECKPOINT_VERSION, Table

_events = msgspec.json.Decoder(list[Event])
_checkpoint = msgspec.json.Decoder(tuple[int, Table])


class LogEntry(NamedTuple):
    """The events of one command: they are stored together or not at all."""

    #: Counts from 1 without a gap.
    seq: int
    at: int
    events: str


def write_events(events: list[Event]) -> str:
    return msgspec.json.encode(events).decode()


def read_events(entries: Iterable[LogEntry], after: int) -> Iterator[tuple[int, Event]]:
    """Each event with its time. Raises ValueError unless the entries follow on from ``after``."""
    for expected, (seq, at, text) in enumerate(entries, after + 1):
        if seq != expected:
            raise ValueError(f"entry {expected} is missing")
        for event in _events.decode(text):
            yield int(at), event


def write_checkpoint(table: Table) -> str:
    return msgspec.json.encode((CHECKPOINT_VERSION, table)).decode()


def read_checkpoint(text: str) -> Table | None:
    """None for one that cannot be used. A checkpoint only saves time: the log has it all."""
    try:
        version, table = _checkpoint.decode(text)
    except msgspec.DecodeError:
        return None
    return table if version == CHECKPOINT_VERSION else None
