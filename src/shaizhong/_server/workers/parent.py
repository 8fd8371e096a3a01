"""The process that owns the port, and chooses a worker for each connection."""

import asyncio
import re
import signal
import socket
import zlib
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Final
from urllib.parse import unquote

from shaizhong._server.web_server import CannotServe, accepted
from shaizhong._server.workers.supervised import SupervisedWorker
from shaizhong._settings import Settings
from shaizhong._table import read_code

#: The path of ``--public-url`` may come first.
_TABLE_REQUEST: Final = re.compile(
    rb"[A-Z]+ [^? ]*/(?:api/v1/tables|page/tables|page/qr)/([^/? ]+)[/? ]"
)
#: These are asked again until a solve is done, so each must come back to the worker that began it.
_POLLED_REQUEST: Final = re.compile(rb"[A-Z]+ [^? ]*/page/(?:explore|review)\b[^ ]*")
_PEEK_BYTES: Final = 256


def worker_for(request: bytes, workers: int) -> int | None:
    """The worker of the table that a request begins by naming. None if any worker will do."""
    if polled := _POLLED_REQUEST.match(request):
        return zlib.crc32(polled[0]) % workers
    found = _TABLE_REQUEST.match(request)
    code = found and read_code(unquote(found[1].decode("latin-1")))
    return zlib.crc32(code.encode()) % workers if code else None


async def run_workers(
    settings: Settings, listener: socket.socket, on_ready: Callable[[], None]
) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    workers = [SupervisedWorker(settings) for _ in range(settings.workers)]
    serving = asyncio.create_task(_serve(workers, listener, settings, on_ready))
    for stopper in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stopper, serving.cancel)
    await asyncio.wait([serving])
    listener.close()
    await asyncio.gather(*(worker.stop() for worker in workers))
    if not serving.cancelled():
        serving.result()


async def _serve(
    workers: Sequence[SupervisedWorker],
    listener: socket.socket,
    settings: Settings,
    on_ready: Callable[[], None],
) -> None:
    if not all(await asyncio.gather(*(worker.start() for worker in workers))):
        raise CannotServe("worker_failed")
    on_ready()
    loop, in_turn = asyncio.get_running_loop(), cycle(workers)

    def drop(connection: socket.socket) -> None:
        loop.remove_reader(connection)
        connection.close()

    def pass_on(connection: socket.socket, timer: asyncio.TimerHandle) -> None:
        timer.cancel()
        try:
            request = connection.recv(_PEEK_BYTES, socket.MSG_PEEK)
        except OSError:
            request = b""
        if not request:
            return drop(connection)
        loop.remove_reader(connection)
        index = worker_for(request, len(workers))
        return (next(in_turn) if index is None else workers[index]).give(connection)

    async for connection in accepted(listener):
        timer = loop.call_later(settings.request_seconds, drop, connection)
        loop.add_reader(connection, pass_on, connection, timer)
