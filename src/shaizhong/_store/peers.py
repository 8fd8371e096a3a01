"""How server processes that share a PostgreSQL database tell each other of moves.

Each process listens on a channel of its own, and lists the tables that it holds in
``table_holders``. A commit notifies the other holders of its tables, and nobody else.

A process that takes up a table during a commit does not miss that commit. The commit's foreign key
locks the table's row in ``dice_tables`` before it looks for holders, and a new holder needs that
row to itself. So either the commit sees the holder, or it is over by the time that the holder reads
the table's latest sequence number.
"""

import logging
import selectors
import socket
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Final

import psycopg
from sqlalchemy import Connection, Engine, text

from shaizhong._store.database import READ_COMMITTED
from shaizhong._store.logs import classified
from shaizhong._table import Row

#: Before a process's name, in its channel and in its listening connection's label.
_PREFIX: Final = "shaizhong-"
#: Keeps a notification well under PostgreSQL's 8,000 bytes.
_ROWS_PER_NOTICE: Final = 200
_RETRY_LOCKED_SECONDS: Final = 0.02
_RECONNECT_SECONDS: Final = 0.5

_NOTIFY: Final = text(
    f"SELECT pg_notify('{_PREFIX}' || server, string_agg(place, ' ')) "
    "FROM string_to_array(:places, ' ') AS places, unnest(places) AS place, LATERAL ("
    "  SELECT server FROM table_holders WHERE code = split_part(place, ':', 1) OFFSET 0"
    ") AS holders WHERE server <> :server GROUP BY server"
)
# A process's listening connection holds an advisory lock, whose key is the eight bytes of the
# process's name. A pooler may change a connection's label, but a session keeps its locks.
_SHOW_RUNNING: Final = "SELECT pg_advisory_lock_shared(%s)"
_RUNNING: Final = (
    "SELECT rtrim(encode(int8send(classid::bigint << 32 | objid::bigint), 'escape')) "
    "FROM pg_locks JOIN pg_database ON pg_database.oid = database "
    "WHERE locktype = 'advisory' AND objsubid = 1 AND datname = current_database()"
)
_FORGET_STOPPED: Final = (
    f"DELETE FROM table_holders WHERE server = %s OR server NOT IN ({_RUNNING})"
)
# Waiting for a row would keep this process from hearing of all its other tables.
_HOLD: Final = (
    "WITH free AS (SELECT code FROM dice_tables WHERE code = ANY(%s) FOR UPDATE SKIP LOCKED), "
    "added AS (INSERT INTO table_holders SELECT code, %s FROM free ON CONFLICT DO NOTHING) "
    "SELECT code FROM free"
)
_RELEASE: Final = "DELETE FROM table_holders WHERE code = ANY(%s) AND server = %s"
_LATEST: Final = (
    "SELECT code, (SELECT coalesce(max(seq), 0) FROM table_log WHERE code = dice_tables.code) "
    "FROM dice_tables WHERE code = ANY(%s)"
)

_logger = logging.getLogger("shaizhong")


class Peers:
    """``heard`` gets the latest sequence numbers of held tables, on a thread of its own."""

    def __init__(
        self, engine: Engine, server: str, heard: Callable[[dict[str, int]], None]
    ) -> None:
        self._engine = engine
        self._server = server
        self._heard = heard
        #: Each is a table's code, and whether it is now held. Only the thread touches ``_held``.
        self._changes: SimpleQueue[tuple[str, bool]] = SimpleQueue()
        self._held: set[str] = set()
        #: A byte sent through this pair wakes the thread from waiting on the database.
        self._wake_reader, self._wake_writer = socket.socketpair()
        self._wake_reader.setblocking(False)
        self._wake_writer.setblocking(False)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="listener", daemon=True)
        self._thread.start()

    def hold(self, code: str) -> None:
        """Hear where this table stands now, and of each entry that another process adds."""
        self._changes.put((code, True))
        self._wake()

    def release(self, code: str) -> None:
        self._changes.put((code, False))
        self._wake()

    def announce(self, connection: Connection, rows: Sequence[Row]) -> None:
        """Call it after inserting the rows. PostgreSQL delivers it if they commit."""
        for first in range(0, len(rows), _ROWS_PER_NOTICE):
            places = (f"{row.code}:{row.seq}" for row in rows[first : first + _ROWS_PER_NOTICE])
            connection.execute(_NOTIFY, {"places": " ".join(places), "server": self._server})

    def running(self) -> set[str]:
        """The processes that are listening now."""
        with classified(), self._engine.connect() as connection:
            return set(connection.scalars(text(_RUNNING)))

    def close(self, seconds: float) -> None:
        self._closing.set()
        self._wake()
        self._thread.join(seconds)

    def _wake(self) -> None:
        with suppress(OSError):  # a byte is waiting already, or the thread has ended
            self._wake_writer.send(b"!")

    def _run(self) -> None:
        _, options = self._engine.dialect.create_connect_args(self._engine.url)
        options = {**options, "application_name": _PREFIX + self._server, "autocommit": True}
        with self._wake_reader, self._wake_writer:
            while not self._closing.is_set():
                try:
                    with psycopg.connect(**options) as connection:
                        self._listen(connection)
                except psycopg.Error as error:
                    _logger.debug("Not listening to other servers: %s", type(error).__name__)
                    self._closing.wait(_RECONNECT_SECONDS)

    def _listen(self, connection: psycopg.Connection[Any]) -> None:
        connection.execute(READ_COMMITTED)
        # Nothing that this connection writes needs to outlive it.
        connection.execute("SET synchronous_commit = off")
        connection.execute(_SHOW_RUNNING, [int.from_bytes(self._server.encode().ljust(8))])
        connection.execute(f'LISTEN "{_PREFIX}{self._server}"')
        connection.execute(_FORGET_STOPPED, [self._server])
        unlisted = set(self._held)
        with selectors.DefaultSelector() as selector:
            selector.register(connection.fileno(), selectors.EVENT_READ)
            selector.register(self._wake_reader, selectors.EVENT_READ)
            while not self._closing.is_set():
                unlisted = self._update_holdings(connection, unlisted)
                for notice in connection.notifies(timeout=0):
                    pairs = (place.partition(":") for place in notice.payload.split(" "))
                    self._heard({code: int(seq) for code, _, seq in pairs if seq.isdecimal()})
                selector.select(_RETRY_LOCKED_SECONDS if unlisted else 1.0)
                with suppress(BlockingIOError):
                    self._wake_reader.recv(4096)
        connection.execute(_FORGET_STOPPED, [self._server])

    def _update_holdings(self, connection: psycopg.Connection[Any], unlisted: set[str]) -> set[str]:
        """Returns the tables that were in the middle of a commit, and must be tried again."""
        changes = dict(self._changes.get() for _ in range(self._changes.qsize()))
        dropped = {code for code, is_held in changes.items() if not is_held}
        taken = (unlisted | changes.keys()) - dropped
        self._held |= taken
        self._held -= dropped
        if dropped:
            connection.execute(_RELEASE, [list(dropped), self._server])
        if not taken:
            return set()
        listed = {code for (code,) in connection.execute(_HOLD, [list(taken), self._server])}
        latest: dict[str, int] = dict(connection.execute(_LATEST, [list(taken)]).fetchall())
        self._heard(latest)
        return latest.keys() - listed
