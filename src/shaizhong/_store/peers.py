"""Server processes that share a PostgreSQL database: telling them, hearing them, counting them."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import Final

import psycopg
from sqlalchemy import Connection, Engine, text

from shaizhong._store.failures import classified
from shaizhong._store.logs import Row

_CHANNEL: Final = "shaizhong"
_NAME_PREFIX: Final = "shaizhong-"
#: Keeps a notification well under PostgreSQL's 8,000 bytes.
_ROWS_PER_NOTICE: Final = 200
_NOTIFY: Final = text(f"SELECT pg_notify('{_CHANNEL}', :notice)")
_LISTENERS: Final = text(
    "SELECT application_name FROM pg_stat_activity "
    f"WHERE datname = current_database() AND application_name LIKE '{_NAME_PREFIX}%'"
)

_logger = logging.getLogger("shaizhong")


class Peers:
    """``heard`` gets tables' new sequence numbers, or None if some may have been missed."""

    def __init__(
        self, engine: Engine, server: str, heard: Callable[[dict[str, int] | None], None]
    ) -> None:
        self._engine = engine
        self._server = server
        self._heard = heard
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="listener", daemon=True)
        self._thread.start()

    def announce(self, connection: Connection, rows: Sequence[Row]) -> None:
        """PostgreSQL delivers this when the rows commit, and only then."""
        for first in range(0, len(rows), _ROWS_PER_NOTICE):
            places = (f"{row.code}:{row.seq}" for row in rows[first : first + _ROWS_PER_NOTICE])
            connection.execute(_NOTIFY, {"notice": " ".join((self._server, *places))})

    def running(self) -> set[str]:
        """The processes that are listening now."""
        with classified(), self._engine.connect() as connection:
            return {name.removeprefix(_NAME_PREFIX) for name in connection.scalars(_LISTENERS)}

    def close(self, seconds: float) -> None:
        self._closing.set()
        self._thread.join(seconds)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._listen()
            except psycopg.Error as error:
                _logger.debug("Not listening to other servers: %s", type(error).__name__)
                self._closing.wait(0.5)

    def _listen(self) -> None:
        _, options = self._engine.dialect.create_connect_args(self._engine.url)
        options = {**options, "application_name": _NAME_PREFIX + self._server, "autocommit": True}
        with psycopg.connect(**options) as connection:
            connection.execute(f"LISTEN {_CHANNEL}")
            self._heard(None)
            while not self._closing.is_set():
                for notice in connection.notifies(timeout=0.5):
                    sender, *places = notice.payload.split(" ")
                    if sender != self._server:
                        pairs = (place.partition(":") for place in places)
                        self._heard({code: int(seq) for code, _, seq in pairs if seq.isdecimal()})
