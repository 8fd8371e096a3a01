"""Reading tables' past rounds in a side process. Long reads take turns apart from short ones."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Final, TypeVar, TypeVarTuple

from starlette.requests import Request

from shaizhong._server.addresses import client_address
from shaizhong._server.limits import network_of
from shaizhong._server.rooms import from_storage
from shaizhong._server.services import Services
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.scheduler import Steps
from shaizhong._server.side.turns import Turns
from shaizhong._store import Logs, Store
from shaizhong._table import Refused

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

#: A read of more rounds than this is a long one.
_FEW_ROUNDS: Final = 200
#: This often, a job that has not answered has the database checked.
_SUSPICION_SECONDS: Final = 5.0


class HistoryReader:
    def __init__(self, services: Services) -> None:
        self.short, self.long = Turns(3), Turns(2)
        self._store, self._archive = services.store, services.side.archive

    async def read(
        self,
        request: Request,
        code: str,
        rounds: int,
        job: Callable[[Desk, str, *_Args], Steps[_T]],
        *arguments: *_Args,
    ) -> _T:
        turns = self.long if rounds > _FEW_ROUNDS else self.short
        async with turns.of(network_of(client_address(request)), code):
            if await request.is_disconnected():
                raise Refused("busy")
            reading = self._archive.run(code, job, code, *arguments)
            return await unless_storage_hangs(self._store, reading)


async def unless_storage_hangs(store: Store, work: Coroutine[Any, Any, _T]) -> _T:
    """Work that is slow is waited for, unless the database is why."""
    task = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([task], timeout=_SUSPICION_SECONDS))[0]:
            await from_storage(store.read(Logs.has_table, ""))
        return task.result()
    finally:
        task.cancel()
