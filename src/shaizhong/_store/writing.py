"""A change to a table as a row of its log."""

from typing import Final

from shaizhong._store.logs import Row
from shaizhong._table import Table, Transaction, write_checkpoint, write_events

_CHECKPOINT_EVERY: Final = 256


def row_for(tx: Transaction, seq: int, command: str | None, before: Table) -> Row:
    table = tx.table
    is_due = table.round_number != before.round_number or seq % _CHECKPOINT_EVERY == 0
    checkpoint = write_checkpoint(table) if is_due else None
    events = write_events(tx.events)
    return Row(table.code, seq, tx.now, table.round_number, command, events, checkpoint)
