"""Tables' logs in the database: the rows, and the tables that they add up to.

The schema is in ``migrations``. Everything here blocks, and may be called from any thread.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Final, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import Connection, Engine, exc, text

from shaizhong._settings import Settings
from shaizhong._table import (
    History,
    Position,
    Refused,
    Row,
    Table,
    fold_history,
    read_checkpoint,
    table_view,
)

#: In a connection's ``info``: whether the database's encoding may lack some characters.
ASCII_ONLY: Final = "ascii_only"
#: Higher than any sequence number, or any round's.
_ENDLESS: Final = 2**31 - 1


class StorageDown(Exception):
    """The database is away or full. A write that met this may have been stored, or not."""


class StorageDamaged(Exception):
    """The database answered, and cannot give or take these rows."""


@contextmanager
def classified() -> Iterator[None]:
    """Turns SQLAlchemy's errors into ``StorageDown`` or ``StorageDamaged``."""
    try:
        yield
    except exc.SQLAlchemyError as error:
        cause = getattr(error, "orig", None)
        # Only the driver's first line is kept. The rest may quote a row, and so somebody's dice.
        reason = str(cause or type(error).__name__).strip().partition("\n")[0]
        # SQLite reports a malformed page as the bare DatabaseError, PostgreSQL as class XX.
        state = getattr(cause, "sqlstate", None) or ""
        if type(error) in (exc.DatabaseError, exc.DataError) or state.startswith("XX"):
            raise StorageDamaged(reason) from None
        raise StorageDown(reason) from None


#: Tells other processes of rows, within the transaction that adds them.
Announcer: TypeAlias = Callable[[Connection, Sequence[Row]], None]

# A batch goes as one value. Row by row, the drivers let go of the interpreter's lock for each,
# and wait behind a busy event loop to get it back.
_APPEND_TO_POSTGRES: Final = text(
    "INSERT INTO table_log SELECT * FROM jsonb_populate_recordset(NULL::table_log, :rows)"
)
_FROM_JSON: Final = ", ".join(f"json_extract(value, '$.{name}')" for name in Row.__struct_fields__)
# Python's sqlite3 begins no transaction for a WITH, which then commits itself if it is alone.
# That spares two statements, each of which waits several times for the interpreter's lock.
_APPEND_TO_SQLITE: Final = text(
    f"WITH batch AS (SELECT {_FROM_JSON} FROM json_each(:rows)) "
    f"INSERT INTO table_log ({', '.join(Row.__struct_fields__)}) SELECT * FROM batch"
)
#: A column of the last row in the log of each table in ``dice_tables``.
_LAST: Final = "(SELECT {} FROM table_log WHERE code = dice_tables.code ORDER BY seq DESC LIMIT 1)"
_LAST_AT: Final = f"coalesce({_LAST.format('at')}, 0)"
_LAST_ROUND: Final = f"coalesce({_LAST.format('round')}, 0)"


class Summary(NamedTuple):
    code: str
    last_at: int
    rounds: int


class Logs:
    """Every table's log in one database."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def append(self, rows: Sequence[Row], announce: Announcer | None = None) -> bool:
        """Commit all of these rows, or none and return False if one's key is taken."""
        is_sqlite = self.engine.dialect.name == "sqlite"
        new = [{"code": row.code, "at": row.at} for row in rows if row.seq == 1]
        with classified():
            try:
                if is_sqlite and not new:
                    self._append_by_driver(rows)
                    return True
                with self.engine.begin() as connection:
                    if new:
                        connection.execute(text("INSERT INTO dice_tables VALUES (:code, :at)"), new)
                    stored = [*map(_in_ascii, rows)] if connection.info.get(ASCII_ONLY) else rows
                    statement = _APPEND_TO_SQLITE if is_sqlite else _APPEND_TO_POSTGRES
                    connection.execute(statement, _as_batch(stored))
                    if announce:
                        announce(connection, rows)
            except exc.IntegrityError:
                return False
        return True

    def rows_after(self, known: Position, last_round: int = _ENDLESS) -> list[Row]:
        """The table's later rows, up to the end of a round, without their checkpoints."""
        code = known.table.code
        later = "FROM table_log WHERE code = :code AND seq > :seq"
        end = f"coalesce((SELECT min(seq) {later} AND round > :last_round), {_ENDLESS})"
        query = f"SELECT code, seq, at, round, command, events {later} AND seq < {end} ORDER BY seq"
        found = self._read(query, code=code, seq=known.seq, last_round=last_round)
        if not found and not self.has_table(code):
            raise Refused("no_such_table")
        return [Row(*columns) for columns in found]

    def checkpoint(self, code: str, last_round: int = _ENDLESS) -> Position:
        """The table at its latest checkpoint up to a round, or else before its first row."""
        query = (
            "SELECT checkpoint, seq FROM table_log WHERE code = :code AND round <= :last_round "
            "AND checkpoint IS NOT NULL ORDER BY seq DESC LIMIT 1"
        )
        for checkpoint, seq in self._read(query, code=code, last_round=last_round):
            if table := read_checkpoint(checkpoint):
                return Position(table, seq=seq)
        return Position(Table(code))

    def has_table(self, code: str) -> bool:
        return bool(self._read("SELECT 1 FROM dice_tables WHERE code = :code", code=code))

    def has_command(self, code: str, command: str) -> bool:
        query = "SELECT 1 FROM table_log WHERE code = :code AND command = :command"
        return bool(self._read(query, code=code, command=command))

    def summaries(self, before: int = 2**62) -> list[Summary]:
        """The tables whose last row came before this time, most recently used last."""
        query = (
            f"SELECT code, {_LAST_AT} AS last_at, {_LAST_ROUND} FROM dice_tables "
            f"WHERE {_LAST_AT} < :before ORDER BY last_at"
        )
        return [Summary(*row) for row in self._read(query, before=before)]

    def prune(self, before: int) -> list[Summary]:
        """Delete the tables whose last row came before this time."""
        pruned = []
        delete = text(f"DELETE FROM dice_tables WHERE code = :code AND {_LAST_AT} < :before")
        # One table a transaction, so that a running server never waits for long.
        for table in self.summaries(before):
            with classified(), self.engine.begin() as connection:
                if connection.execute(delete, {"code": table.code, "before": before}).rowcount:
                    pruned.append(table)
        return pruned

    def _append_by_driver(self, rows: Sequence[Row]) -> None:
        """Goes around SQLAlchemy, which on SQLite would take over a quarter of a commit's time."""
        try:
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute(_APPEND_TO_SQLITE.text, _as_batch(rows))
                connection.commit()
        except sqlite3.Error as error:
            raise exc.DBAPIError.instance(None, None, error, sqlite3.Error) from None

    def _read(self, query: str, **values: object) -> Sequence[Any]:
        with classified(), self.engine.connect() as connection:
            return connection.execute(text(query), values).all()


def _as_batch(rows: Sequence[Row]) -> dict[str, str]:
    return {"rows": msgspec.json.encode(rows).decode()}


def _in_ascii(row: Row) -> Row:
    """The row with JSON's escapes, for a database whose encoding lacks some characters."""

    def escaped(text: str) -> str:
        return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)

    checkpoint = row.checkpoint and escaped(row.checkpoint)
    return msgspec.structs.replace(row, events=escaped(row.events), checkpoint=checkpoint)


def load(logs: Logs, code: str) -> Position:
    """The table as it stands, from its latest checkpoint on."""
    with _unless_damaged(code):
        return catch_up(logs, logs.checkpoint(code))


def catch_up(logs: Logs, known: Position) -> Position:
    """The table with any rows that came after those known."""
    with _unless_damaged(known.table.code):
        position = known.after(logs.rows_after(known))
        # A table that cannot be shown is found out here, where only its own players are stopped.
        table_view(position, Settings())
    return position


def load_history(logs: Logs, code: str, rounds: range | None = None) -> History:
    """All of a table's rounds, or at least those with these numbers."""
    with _unless_damaged(code):
        start = logs.checkpoint(code, rounds.start) if rounds else Position(Table(code))
        # A round can be voided until the one after it is over.
        return fold_history(start, logs.rows_after(start, rounds.stop if rounds else _ENDLESS))


@contextmanager
def _unless_damaged(code: str) -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except (StorageDamaged, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refused("damaged_table", table=code, cause=type(error).__name__) from None
