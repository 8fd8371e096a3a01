"""A table's record and its pages of past rounds, which side processes read and write out."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Final, TypeVar, TypeVarTuple

from starlette.requests import Request

from shaizhong._server.addresses import client_address
from shaizhong._server.limits import network_of
from shaizhong._server.services import Services, from_storage
from shaizhong._server.side import database
from shaizhong._server.wire import pack, write
from shaizhong._store import Logs, Store, load_history
from shaizhong._table import Refused, record_text, round_view

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

#: Reading more rounds than this is no short job, so it goes to the solver's process.
_FEW_ROUNDS: Final = 200
#: While a job has not answered, the database is checked this often.
_CHECK_SECONDS: Final = 5.0


def record(code: str, token_hash: str | None) -> bytes:
    """A job: the table's record, with the dice that this token's holder saw."""
    return pack(record_text(load_history(database(), code), token_hash))


def page(code: str, numbers: range) -> bytes:
    """A job: these rounds as JSON, the latest first."""
    rounds = reversed(load_history(database(), code, numbers).rounds)
    views = [round_view(round_, whole=True) for round_ in rounds if round_.number in numbers]
    return pack(write({"rounds": views, "more": numbers.start > 1}))


async def read(
    request: Request, code: str, rounds: int, job: Callable[[str, *_Args], _T], *arguments: *_Args
) -> _T:
    """Runs a job that reads so many rounds. An address has one at a time, whatever the table."""
    services: Services = request.app.state.rooms.services
    jobs = services.side.solver if rounds > _FEW_ROUNDS else services.side.archive
    async with jobs.turn(network_of(client_address(request))):
        if await request.is_disconnected():
            raise Refused("busy")
        return await unless_storage_hangs(services.store, jobs.run(code, job, code, *arguments))


async def unless_storage_hangs(store: Store, work: Coroutine[Any, Any, _T]) -> _T:
    """Waits for slow work, but refuses with ``storage_down`` if the database stops answering."""
    task = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([task], timeout=_CHECK_SECONDS))[0]:
            await from_storage(store.read(Logs.has_table, ""))
        return task.result()
    finally:
        task.cancel()
