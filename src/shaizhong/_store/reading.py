"""A table as its stored log has it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from shaizhong._settings import Settings
from shaizhong._store.failures import StorageDamaged, StorageDown
from shaizhong._store.logs import Logs
from shaizhong._table import (
    History,
    Position,
    Refused,
    Table,
    fold_history,
    read_checkpoint,
    read_events,
    table_view,
)


class Stored(NamedTuple):
    position: Position
    seq: int


def load(logs: Logs, code: str) -> Stored:
    """The table as it stands, from its latest checkpoint on."""
    with _unless_damaged(code):
        table, seq = _starting_point(logs, code)
    return catch_up(logs, Stored(Position(table), seq))


def catch_up(logs: Logs, known: Stored) -> Stored:
    """The table with any entries that came after those known."""
    code = known.position.table.code
    with _unless_damaged(code):
        entries = logs.entries(code, known.seq)
        if not entries and not logs.has_table(code):
            raise Refused("no_such_table")
        position = known.position.after(read_events(entries, known.seq))
        # A table that cannot be shown is found out here, where only its own players are stopped.
        table_view(position, Settings())
    return Stored(position, known.seq + len(entries))


def load_history(logs: Logs, code: str, rounds: range | None = None) -> History:
    """All of a table's rounds, or at least those with these numbers."""
    with _unless_damaged(code):
        table, seq = _starting_point(logs, code, rounds.start) if rounds else (Table(code), 0)
        # A round can be voided until the one after it is over.
        entries = logs.entries(code, seq, last_round=rounds.stop if rounds else None)
        if not entries and not logs.has_table(code):
            raise Refused("no_such_table")
        return fold_history(table, read_events(entries, seq))


def _starting_point(logs: Logs, code: str, last_round: int | None = None) -> tuple[Table, int]:
    checkpoint = logs.checkpoint(code, last_round=last_round)
    if checkpoint and (table := read_checkpoint(checkpoint.text)):
        return table, checkpoint.seq
    return Table(code), 0


@contextmanager
def _unless_damaged(code: str) -> Iterator[None]:
    try:
        yield
    except (StorageDown, Refused):
        raise
    except (StorageDamaged, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refused("damaged_table", table=code, cause=type(error).__name__) from None
