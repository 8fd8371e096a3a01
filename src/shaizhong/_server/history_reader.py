"""Reading tables' past rounds. It is slow, so tables and addresses take turns at one thread."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Final, TypeVar

from starlette.requests import Request

from shaizhong._server.addresses import client_address
from shaizhong._server.rooms import from_storage
from shaizhong._store import Logs, Store
from shaizhong._table import Refused

_T = TypeVar("_T")

#: Enough for every seat and watcher of a table to ask at once.
_LONGEST_QUEUE: Final = 64


class HistoryReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._locks: dict[str, asyncio.Lock] = {}
        self._queued: Counter[str] = Counter()

    async def read(self, request: Request, code: str, job: Callable[[Logs], _T]) -> _T:
        async with self._turn_of(code), self._turn_of(client_address(request)):
            if await request.is_disconnected():
                raise Refused("busy")
            return await from_storage(self._store.read_long(job))

    @asynccontextmanager
    async def _turn_of(self, asker: str) -> AsyncIterator[None]:
        if self._queued[asker] >= _LONGEST_QUEUE:
            raise Refused("busy")
        self._queued[asker] += 1
        try:
            async with self._locks.setdefault(asker, asyncio.Lock()):
                yield
        finally:
            self._queued[asker] -= 1
            if not self._queued[asker]:
                del self._queued[asker], self._locks[asker]
