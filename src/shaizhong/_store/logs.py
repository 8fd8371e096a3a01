"""Reading and writing logs. Every method blocks, and may be called from any thread."""

import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, Final, NamedTuple

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Executable,
    TextClause,
    delete,
    exc,
    func,
    insert,
    select,
    text,
)

from shaizhong._store.failures import classified
from shaizhong._store.schema import dice_tables, table_log
from shaizhong._table import LogEntry

#: In a connection's ``info``: whether the database's encoding may lack some characters.
ASCII_ONLY: Final = "ascii_only"

_log = table_log.c


class Row(NamedTuple):
    code: str
    #: The first row makes the table.
    seq: int
    at: int
    #: The number of the table's latest round.
    round: int
    command: str | None
    events: str
    checkpoint: str | None


def _append_statement(rows_in_json: str, field: str) -> TextClause:
    fields = (field.format(index, _log[name].type) for index, name in enumerate(Row._fields))
    columns = ", ".join(Row._fields)
    # Python's sqlite3 begins no transaction for a WITH, which then commits itself if it is alone.
    # That spares two statements, each of which waits several times for the interpreter's lock.
    batch = f"WITH batch AS (SELECT {', '.join(fields)} FROM {rows_in_json})"
    return text(f"{batch} INSERT INTO table_log ({columns}) SELECT * FROM batch")


# A batch goes as one value. Row by row, the drivers let go of the interpreter's lock for each,
# and wait behind a busy event loop to get it back.
_APPEND: Final = {
    "sqlite": _append_statement("json_each(:rows)", "json_extract(value, '$[{0}]')"),
    "postgresql": _append_statement(
        "jsonb_array_elements(CAST(:rows AS jsonb))", "CAST(value ->> {0} AS {1})"
    ),
}


class Checkpoint(NamedTuple):
    seq: int
    text: str


class Summary(NamedTuple):
    code: str
    last_at: int
    rounds: int


class Logs:
    """Every table's log in one database."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def append(
        self, rows: Sequence[Row], announce: Callable[[Connection, Sequence[Row]], None] | None
    ) -> bool:
        """Commit all of these rows, or none and return False if a place or a command is taken."""
        with classified():
            new = [{"code": row.code, "created": row.at} for row in rows if row.seq == 1]
            try:
                if self.engine.dialect.name == "sqlite" and not (new or announce):
                    self._append_by_driver(rows)
                    return True
                with self.engine.begin() as connection:
                    if new:
                        connection.execute(insert(dice_tables), new)
                    stored = [*map(_in_ascii, rows)] if connection.info.get(ASCII_ONLY) else rows
                    connection.execute(_APPEND[self.engine.dialect.name], _as_batch(stored))
                    if announce:
                        announce(connection, rows)
            except exc.IntegrityError:
                return False
        return True

    def entries(
        self, code: str, after: int = 0, *, last_round: int | None = None
    ) -> list[LogEntry]:
        query = select(_log.seq, _log.at, _log.events).where(_log.code == code, _log.seq > after)
        if last_round is not None:
            next_round = select(func.min(_log.seq)).where(
                _log.code == code, _log.seq > after, _log.round > last_round
            )
            query = query.where(_log.seq < func.coalesce(next_round.scalar_subquery(), 2**31 - 1))
        return [LogEntry(*row) for row in self._read(query.order_by(_log.seq))]

    def checkpoint(self, code: str, *, last_round: int | None = None) -> Checkpoint | None:
        """The table's latest checkpoint, or its latest up to a round."""
        query = select(_log.seq, _log.checkpoint).where(
            _log.code == code, _log.checkpoint.is_not(None)
        )
        if last_round is not None:
            query = query.where(_log.round <= last_round)
        found = self._read(query.order_by(_log.seq.desc()).limit(1))
        return Checkpoint(*found[0]) if found else None

    def has_table(self, code: str) -> bool:
        return bool(self._read(select(dice_tables.c.code).where(dice_tables.c.code == code)))

    def place_of(self, code: str, command: str) -> int | None:
        """The entry that a command made, if it has been stored."""
        found = self._read(select(_log.seq).where(_log.code == code, _log.command == command))
        return found[0][0] if found else None

    def summaries(self, *, idle_since: int | None = None) -> list[Summary]:
        """The tables, most recently used last."""
        query = select(dice_tables.c.code, _last("at"), _last("round")).order_by(_last("at"))
        if idle_since is not None:
            query = query.where(_last("at") < idle_since)
        return [Summary(*row) for row in self._read(query)]

    def prune(self, idle_since: int) -> list[Summary]:
        """Delete the tables whose last entry is older than this."""
        pruned = []
        # One table a transaction, so that a running server never waits for long.
        for table in self.summaries(idle_since=idle_since):
            still_idle = (dice_tables.c.code == table.code, _last("at") < idle_since)
            with classified(), self.engine.begin() as connection:
                if connection.execute(delete(dice_tables).where(*still_idle)).rowcount:
                    pruned.append(table)
        return pruned

    def _append_by_driver(self, rows: Sequence[Row]) -> None:
        """On SQLite, where SQLAlchemy's own work would be over a quarter of a commit's."""
        try:
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute(_APPEND["sqlite"].text, _as_batch(rows))
                connection.commit()
        except sqlite3.Error as error:
            raise exc.DBAPIError.instance(None, None, error, sqlite3.Error) from None

    def _read(self, query: Executable) -> Sequence[Any]:
        with classified(), self.engine.connect() as connection:
            return connection.execute(query).all()


def _as_batch(rows: Sequence[Row]) -> dict[str, str]:
    return {"rows": msgspec.json.encode(rows).decode()}


def _in_ascii(row: Row) -> Row:
    """Events and checkpoints are JSON, which has an escape for every character."""

    def escaped(text: str) -> str:
        return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)

    checkpoint = row.checkpoint and escaped(row.checkpoint)
    return row._replace(events=escaped(row.events), checkpoint=checkpoint)


def _last(column: str) -> ColumnElement[int]:
    """A column of each table's last entry."""
    rows = select(_log[column]).where(_log.code == dice_tables.c.code).correlate(dice_tables)
    return func.coalesce(rows.order_by(_log.seq.desc()).limit(1).scalar_subquery(), 0)
