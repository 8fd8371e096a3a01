"""``--workers``: several server processes behind one port.

The parent accepts each connection and hands it to a worker, choosing by the table in its request.
Any worker can serve any table, so a poor choice only costs time. A good one means that a move is
judged once and read back by nobody, that a bot thinks once, and that the coach's cache is found.
"""

import asyncio
import logging
import re
import signal
import socket
import zlib
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from itertools import cycle
from typing import Final
from urllib.parse import unquote

from shaizhong._server.app import make_app, stop_sharing
from shaizhong._server.side import ChildProcess
from shaizhong._server.web_server import CannotServe, WebServer, accepted
from shaizhong._settings import Settings
from shaizhong._store import Database
from shaizhong._table import read_code

#: A worker that takes no connection for this long has hung.
_HUNG_SECONDS: Final = 30.0
#: An idle worker is sent an empty batch this often, to find out whether it has died or hung.
_CHECK_SECONDS: Final = 3.0
_START_SECONDS: Final = 300.0
_STOP_SECONDS: Final = 15.0
_RESTART_PAUSE_SECONDS: Final = 1.0
#: Few enough connections to fit one message on any system.
_BATCH: Final = 32
#: The byte that goes with each batch is one of these.
_NO_NEWS, _TUNNEL_ENDED = b".", b"x"

#: The path of ``--public-url`` may come first.
_TABLE_REQUEST: Final = re.compile(
    rb"[A-Z]+ [^? ]*/(?:api/v1/tables|page/tables|page/qr)/([^/? ]+)[/? ]"
)
#: These are asked again until a solve is done, so each must come back to the worker that began it.
_POLLED_REQUEST: Final = re.compile(rb"[A-Z]+ [^? ]*/page/(?:explore|review)\b[^ ]*")
_PEEK_BYTES: Final = 256

_logger = logging.getLogger("shaizhong")


class SupervisedWorker:
    """The parent's end of one worker: it starts it, hands it connections, and replaces it.

    The worker sends a byte whenever it is ready for a batch of connections. The batch before stays
    open here until then, so if the worker dies its successor gets it.
    """

    def __init__(self, settings: Settings, tunnel_ended: Future[None]) -> None:
        self._settings, self._tunnel_ended = settings, tunnel_ended
        self._process: ChildProcess | None = None
        self._waiting: list[socket.socket] = []
        self._has_work = asyncio.Event()

    async def start(self) -> bool:
        """Whether it came up."""
        try:
            self._channel, theirs = socket.socketpair()
            self._channel.setblocking(False)
            with theirs:
                process = ChildProcess(target=_work, args=(self._settings, theirs))
                process.start()
            self._process = process
        except OSError as error:
            _logger.error("Cannot start a worker: %s", error.strerror)
            return False
        return await self._is_ready(_START_SECONDS)

    async def stop(self, patience: float) -> int | None:
        """Closing its channel asks a worker to stop. Returns its exit status."""
        if (process := self._process) is None:
            return None
        self._channel.close()
        await asyncio.to_thread(process.join, patience)
        process.kill()
        await asyncio.to_thread(process.join)
        return process.exitcode

    def give(self, connection: socket.socket) -> None:
        self._waiting.append(connection)
        self._has_work.set()

    async def supervise(self) -> None:
        """Hands over all that it is given, and replaces a worker that does not take it."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_work.wait(), _CHECK_SECONDS)
            batch = self._waiting[:_BATCH]
            if not await self._hand_over(batch):
                status = await self.stop(_RESTART_PAUSE_SECONDS)
                _logger.error("A worker ended with status %s, and is being replaced", status)
                if await self.start():
                    continue
                await asyncio.sleep(_RESTART_PAUSE_SECONDS)
                batch = self._waiting.copy()  # nobody can serve them
            for connection in batch:
                connection.close()
            del self._waiting[: len(batch)]
            if not self._waiting:
                self._has_work.clear()

    async def _hand_over(self, batch: Sequence[socket.socket]) -> bool:
        news = _TUNNEL_ENDED if self._tunnel_ended.done() else _NO_NEWS
        with suppress(OSError):
            if batch:
                socket.send_fds(self._channel, [news], [each.fileno() for each in batch])
            else:
                self._channel.send(news)
            return await self._is_ready(_HUNG_SECONDS)
        return False

    async def _is_ready(self, seconds: float) -> bool:
        with suppress(OSError, TimeoutError):
            async with asyncio.timeout(seconds):
                return bool(await asyncio.get_running_loop().sock_recv(self._channel, 1))
        return False


def worker_for(request: bytes, workers: int) -> int | None:
    """The worker that a request's first bytes call for. None if any worker will do."""
    if polled := _POLLED_REQUEST.match(request):
        return zlib.crc32(polled[0]) % workers
    found = _TABLE_REQUEST.match(request)
    code = found and read_code(unquote(found[1].decode("latin-1")))
    return zlib.crc32(code.encode()) % workers if code else None


async def run_workers(
    settings: Settings,
    listener: socket.socket,
    on_ready: Callable[[], None],
    tunnel_ended: Future[None],
) -> None:
    """Serve until Ctrl-C or SIGTERM."""

    async def serve() -> None:
        if not all(await asyncio.gather(*(worker.start() for worker in workers))):
            raise CannotServe("worker_failed")
        on_ready()
        sharing_out = _share_out(listener, workers, settings.request_seconds)
        await asyncio.gather(sharing_out, *(worker.supervise() for worker in workers))

    workers = [SupervisedWorker(settings, tunnel_ended) for _ in range(settings.workers)]
    serving = asyncio.create_task(serve())
    for stopper in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stopper, serving.cancel)
    try:
        with suppress(asyncio.CancelledError), listener:
            await serving
    finally:
        await asyncio.gather(*(worker.stop(_STOP_SECONDS) for worker in workers))


async def _share_out(
    listener: socket.socket, workers: Sequence[SupervisedWorker], patience: float
) -> None:
    """Gives each connection to a worker, once its first bytes have come."""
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
        timer = loop.call_later(patience, drop, connection)
        loop.add_reader(connection, pass_on, connection, timer)


def _work(settings: Settings, channel: socket.socket) -> None:
    """Serves the connections that the parent hands over, until it closes the channel."""

    async def handed_over() -> AsyncIterator[socket.socket]:
        with suppress(OSError):
            try:
                while channel.send(b"."):
                    news, batch, _, _ = await asyncio.to_thread(socket.recv_fds, channel, 1, _BATCH)
                    if not news:
                        return
                    if news == _TUNNEL_ENDED:
                        stop_sharing(app)
                    for descriptor in batch:
                        yield socket.socket(fileno=descriptor)
            finally:
                channel.shutdown(socket.SHUT_RDWR)  # ends the thread's wait

    # The parent has migrated the database, and a successor must start even while that is away.
    app = make_app(settings, Database(settings.db).engine())
    server = WebServer(app, settings, handed_over())
    # One request to a connection, since the next may be for another worker's table.
    server.config.limit_connection_max_age = 0
    server.run_until_stopped()
