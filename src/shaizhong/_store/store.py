"""The database as a running server uses it: nothing here blocks the event loop."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, Final, ParamSpec, TypeVar

from sqlalchemy import Engine

from shaizhong._store.failures import StorageDown
from shaizhong._store.logs import Logs, Row
from shaizhong._store.writer import Writer

_P = ParamSpec("_P")
_T = TypeVar("_T")

#: How long after a failed write the server counts as unwell, unless another succeeds.
_UNWELL_SECONDS: Final = 5.0

_logger = logging.getLogger("shaizhong")


class Store:
    """``heard`` is called on the event loop with held tables' latest sequence numbers."""

    def __init__(self, engine: Engine, heard: Callable[[dict[str, int]], None]) -> None:
        #: Names this process among those that share the database, in at most eight bytes.
        self.server = secrets.token_hex(4)
        self._loop = loop = asyncio.get_running_loop()
        self._logs = Logs(engine)
        self._peers = None
        if engine.dialect.name == "postgresql":
            from shaizhong._store.peers import Peers  # psycopg is an extra

            def hear(places: dict[str, int]) -> None:
                loop.call_soon_threadsafe(heard, places)

            self._peers = Peers(engine, self.server, hear)
        self._writer = Writer(self._logs, self._peers.announce if self._peers else None)
        self._readers = ThreadPoolExecutor(3, "reader")
        self._write_failed_at: float | None = None

    @property
    def is_shared(self) -> bool:
        return self._peers is not None

    def hold(self, code: str) -> None:
        """Hear where this table stands now, and of each entry that another process adds."""
        if self._peers:
            self._peers.hold(code)

    def release(self, code: str) -> None:
        if self._peers:
            self._peers.release(code)

    async def append(self, row: Row) -> bool:
        """True once the row is on disk; False if its place or its command was taken."""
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
        if self._peers is None:
            return {self.server}
        return {self.server} | await self._loop.run_in_executor(self._readers, self._peers.running)

    async def check(self) -> None:
        """Raises StorageDown unless the database can be read, and has lately been written."""
        failed_at = self._write_failed_at
        if failed_at is not None and time.monotonic() - failed_at < _UNWELL_SECONDS:
            raise StorageDown("a write has just failed")
        await self.read(Logs.has_table, "")

    def close(self) -> None:
        self._writer.close(seconds=5)
        if self._peers:
            self._peers.close(seconds=2)
        self._readers.shutdown(wait=False, cancel_futures=True)
        self._logs.engine.dispose()
