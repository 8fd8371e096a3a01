"""A change to a table as a row of its log."""

from typing import Final

from shaizhong._store.logs import Row
from shaizhong._table.change import Change
from shaizhong._table.log import write_checkpoint, write_events
from shaizhong._table.state import Table

_CHECKPOINT_EVERY: Final = 256


def row_for(change: Change, seq: int, command: str | None, before: Table) -> Row:
    table = change.table
    is_due = table.round_number != before.round_number or seq % _CHECKPOINT_EVERY == 0
    checkpoint = write_checkpoint(table) if is_due else None
    events = write_events(change.events)
    return Row(table.code, seq, change.now, table.round_number, command, events, checkpoint)
