"""Tables' logs in the database: the schema, the rows, and the tables that they add up to.

Everything here blocks, and may be called from any thread.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Final, NamedTuple

import msgspec
import sqlalchemy
from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    ForeignKey,
    Integer,
    MetaData,
    Text,
    TextClause,
    UniqueConstraint,
    delete,
    exc,
    func,
    insert,
    select,
    text,
)

from shaizhong._settings import Settings
from shaizhong._table import (
    History,
    LogEntry,
    Position,
    Refused,
    Table,
    Transaction,
    fold_history,
    read_checkpoint,
    read_events,
    table_view,
    write_checkpoint,
    write_events,
)

#: Change the schema only together with a migration.
metadata = MetaData()

dice_tables = sqlalchemy.Table(
    "dice_tables",
    metadata,
    Column("code", Text, primary_key=True),
    Column("created", BigInteger, nullable=False),
)

table_log = sqlalchemy.Table(
    "table_log",
    metadata,
    # The key settles every race for a table's next entry, in one process or between several.
    Column("code", Text, ForeignKey("dice_tables.code", ondelete="CASCADE"), primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("round", Integer, nullable=False),
    Column("command", Text),
    Column("events", Text, nullable=False),
    Column("checkpoint", Text),
    UniqueConstraint("code", "command", name="one_entry_per_command"),
)

postgres_metadata = MetaData()

#: The processes that have each table in memory. A crash may empty it, since they all reconnect.
table_holders = sqlalchemy.Table(
    "table_holders",
    postgres_metadata,
    Column("code", Text, primary_key=True),
    Column("server", Text, primary_key=True),
    prefixes=["UNLOGGED"],
)

#: In a connection's ``info``: whether the database's encoding may lack some characters.
ASCII_ONLY: Final = "ascii_only"

_log = table_log.c

#: A checkpoint is stored with each new round, and within a long one after this many rows.
_CHECKPOINT_EVERY: Final = 256


class StorageDown(Exception):
    """The database is away or full. A write that met this may have been stored, or not."""


class StorageDamaged(Exception):
    """The database answered, and cannot give or take these rows."""


def reason_of(error: exc.SQLAlchemyError) -> str:
    """The driver's first line. The rest may quote a row, and so somebody's dice."""
    return str(getattr(error, "orig", None) or type(error).__name__).strip().partition("\n")[0]


@contextmanager
def classified() -> Iterator[None]:
    """Turns SQLAlchemy's errors into ``StorageDown`` or ``StorageDamaged``."""
    try:
        yield
    except exc.SQLAlchemyError as error:
        # SQLite reports a malformed page as the bare DatabaseError, PostgreSQL as class XX.
        state = getattr(getattr(error, "orig", None), "sqlstate", None) or ""
        if type(error) in (exc.DatabaseError, exc.DataError) or state.startswith("XX"):
            raise StorageDamaged(reason_of(error)) from None
        raise StorageDown(reason_of(error)) from None


class Row(NamedTuple):
    code: str
    #: The row's sequence number in its table's log. Row 1 makes the table.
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
        """Commit all of these rows, or none and return False if one's key is taken."""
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
        """The sequence number of the entry that a command made, if it has been stored."""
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
        """Goes around SQLAlchemy, which on SQLite would take over a quarter of a commit's time."""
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
    """The row with JSON's escapes, for a database whose encoding lacks some characters."""

    def escaped(text: str) -> str:
        return re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text)

    checkpoint = row.checkpoint and escaped(row.checkpoint)
    return row._replace(events=escaped(row.events), checkpoint=checkpoint)


def _last(column: str) -> ColumnElement[int]:
    """A column of each table's last entry."""
    rows = select(_log[column]).where(_log.code == dice_tables.c.code).correlate(dice_tables)
    return func.coalesce(rows.order_by(_log.seq.desc()).limit(1).scalar_subquery(), 0)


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


def row_for(tx: Transaction, seq: int, command: str | None, before: Table) -> Row:
    """A change to a table as a row of its log."""
    table = tx.table
    is_due = table.round_number != before.round_number or seq % _CHECKPOINT_EVERY == 0
    checkpoint = write_checkpoint(table) if is_due else None
    events = write_events(tx.events)
    return Row(table.code, seq, tx.now, table.round_number, command, events, checkpoint)
