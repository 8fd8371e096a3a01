"""The database as a running server uses it: nothing here blocks the event loop."""

import asyncio
import logging
import math
import secrets
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Concatenate, Final, ParamSpec, TypeAlias, TypeVar

from sqlalchemy import Engine

from shaizhong._store.logs import Announcer, Logs, StorageDamaged, StorageDown
from shaizhong._table import Row

_P = ParamSpec("_P")
_T = TypeVar("_T")

#: How long after a failed write the server fails its health check, unless another succeeds.
_UNHEALTHY_SECONDS: Final = 5.0
#: A commit costs far more than a row, so a busy server lets rows gather for this long. With fewer
#: rows a second, that would slow each move and save little.
_COMMIT_EVERY_SECONDS: Final = 0.012
_BUSY_ROWS_PER_SECOND: Final = 300

_Outcome: TypeAlias = bool | Exception
_Batch: TypeAlias = list[tuple[Row, asyncio.Future[bool]]]

_logger = logging.getLogger("shaizhong")


class Store:
    """Reads on a few threads, and writes on one.

    On PostgreSQL, ``heard`` is called on the event loop when another process adds to a table that
    this one holds in memory. It gets the latest sequence numbers, by the tables' codes.
    """

    def __init__(self, engine: Engine, heard: Callable[[dict[str, int]], None]) -> None:
        #: Names this process among those that share the database, in at most eight bytes.
        self.server = secrets.token_hex(4)
        self._loop = loop = asyncio.get_running_loop()
        self._logs = Logs(engine)
        #: None unless other processes may share the database.
        self.peers = None
        if engine.dialect.name == "postgresql":
            from shaizhong._store.peers import Peers  # psycopg is an extra

            def hear(places: dict[str, int]) -> None:
                loop.call_soon_threadsafe(heard, places)

            self.peers = Peers(engine, self.server, hear)
        self._writer = Writer(self._logs, self.peers.announce if self.peers else None)
        self._readers = ThreadPoolExecutor(3, "reader")
        self._write_failed_at: float | None = None

    async def append(self, row: Row) -> bool:
        """True once the row is on disk; False if its sequence number or command id was taken."""
        try:
            stored = await self._writer.append(row)
        except StorageDown as error:
            if self._write_failed_at is None:
                _logger.error("Cannot write to the database: %s", error)
            self._write_failed_at = time.monotonic()
            raise
        if self._write_failed_at is not None:
            _logger.info("Writing to the database again")
            self._write_failed_at = None
        return stored

    def read(
        self, job: Callable[Concatenate[Logs, _P], _T], *args: _P.args, **kwargs: _P.kwargs
    ) -> Awaitable[_T]:
        return self._loop.run_in_executor(self._readers, lambda: job(self._logs, *args, **kwargs))

    async def running_servers(self) -> set[str]:
        if self.peers is None:
            return {self.server}
        return {self.server} | await self._loop.run_in_executor(self._readers, self.peers.running)

    async def check(self) -> None:
        """Raises StorageDown unless the database can be read, and has lately been written."""
        failed_at = self._write_failed_at
        if failed_at is not None and time.monotonic() - failed_at < _UNHEALTHY_SECONDS:
            raise StorageDown("a write has just failed")
        await self.read(Logs.has_table, "")

    def close(self) -> None:
        self._writer.close(seconds=5)
        if self.peers:
            self.peers.close(seconds=2)
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._logs.engine.dispose()


class Writer:
    """Commits rows on a thread of its own. Those that arrive during one commit share the next."""

    def __init__(self, logs: Logs, announce: Announcer | None) -> None:
        self._logs = logs
        self._announce = announce
        self._loop = asyncio.get_running_loop()
        self._arriving: _Batch = []
        #: The rows of each turn of the event loop, on their way to the thread.
        self._waiting: SimpleQueue[_Batch] = SimpleQueue()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._thread.start()

    def append(self, row: Row) -> asyncio.Future[bool]:
        if not self._arriving:
            # Rows from one turn of the event loop then share a commit.
            self._loop.call_soon(self._hand_over)
        self._arriving.append((row, done := self._loop.create_future()))
        return done

    def close(self, seconds: float) -> None:
        """Waits for the commit in hand. A row that is left was never acknowledged."""
        self._closing = True
        self._hand_over()
        self._thread.join(seconds)

    def _hand_over(self) -> None:
        self._waiting.put(self._arriving)
        self._arriving = []

    def _run(self) -> None:
        rows_per_second, began = 0.0, time.monotonic()
        while not self._closing and (batch := self._waiting.get()):
            while not self._waiting.empty():
                batch += self._waiting.get()
            before, began = began, time.monotonic()
            rows_per_second = len(batch) + rows_per_second * math.exp(before - began)
            # In one order everywhere, so that two processes cannot deadlock.
            batch.sort(key=lambda item: item[0].code)
            outcomes = self._commit([row for row, _ in batch])
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(_settle, batch, outcomes)
            has_company = len(batch) > 1 or not self._waiting.empty()
            if rows_per_second > _BUSY_ROWS_PER_SECOND and has_company:
                time.sleep(max(0.0, began + _COMMIT_EVERY_SECONDS - time.monotonic()))

    def _commit(self, rows: list[Row]) -> list[_Outcome]:
        outcome: _Outcome
        try:
            outcome = self._logs.append(rows, self._announce)
        except Exception as error:
            outcome = error
        if len(rows) > 1 and (outcome is False or isinstance(outcome, StorageDamaged)):
            half = len(rows) // 2  # find the row at fault, and let the others through
            return self._commit(rows[:half]) + self._commit(rows[half:])
        return [outcome] * len(rows)


def _settle(batch: _Batch, outcomes: list[_Outcome]) -> None:
    for (_, done), outcome in zip(batch, outcomes, strict=True):
        if done.cancelled():
            continue
        if isinstance(outcome, Exception):
            done.set_exception(outcome)
        else:
            done.set_result(outcome)
