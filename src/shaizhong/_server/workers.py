"""``--workers``: several server processes behind one port.

The parent accepts each connection and hands it to a worker, choosing by the table in its request.
Any worker can serve any table, so a poor choice only costs time. A good one means that a move is
judged once and read back by nobody, that a bot thinks once, and that the coach's cache is found.
"""

import asyncio
import logging
import os
import re
import signal
import socket
import sys
import zlib
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Final
from urllib.parse import unquote

import msgspec

from shaizhong._server.app import make_app
from shaizhong._server.web_server import (
    CannotServe,
    WebServer,
    accepted,
    prepare_process,
    run_until_stopped,
)
from shaizhong._settings import Settings
from shaizhong._store import database_url, engine_for
from shaizhong._table import read_code

_PROGRAM: Final = "from shaizhong._server.workers import run_worker; run_worker()"
#: A worker that takes no connection for this long has hung.
_HUNG_SECONDS: Final = 30.0
_START_SECONDS: Final = 300.0
_STOP_SECONDS: Final = 15.0
_RESTART_PAUSE_SECONDS: Final = 1.0
#: Connections sent and not yet taken: few enough to fit the channel's buffer on any system.
_MOST_ON_THE_WAY: Final = 32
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

    The worker sends a byte when it is ready, and one for each connection that it has taken. A
    connection stays open here until then, so if the worker dies its successor gets it.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: asyncio.subprocess.Process | None = None
        self._channel: socket.socket | None = None
        self._is_ready = False
        #: The connections that the worker has yet to take, oldest first.
        #: The first ``_on_the_way`` have been sent.
        self._connections: deque[socket.socket] = deque()
        self._on_the_way = 0
        self._supervising: asyncio.Task[None] | None = None

    async def start(self) -> bool:
        """Whether it came up. From then on it is replaced whenever it dies or hangs."""
        if has_started := await self._launch():
            self._supervising = asyncio.create_task(self._supervise())
        return has_started

    def give(self, connection: socket.socket) -> None:
        self._connections.append(connection)
        self._send_waiting()

    async def stop(self) -> None:
        if self._supervising:
            self._supervising.cancel()
            await asyncio.wait([self._supervising])
        await self._end(_STOP_SECONDS)

    async def _launch(self) -> bool:
        try:
            self._channel, theirs = socket.socketpair()
            self._channel.setblocking(False)
            with theirs:
                self._process = process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno())),
                    stdin=asyncio.subprocess.PIPE,
                    pass_fds=[theirs.fileno()],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    # Out of Ctrl-C's reach: stopping it is the parent's job.
                    start_new_session=True,
                )
        except OSError as error:
            _logger.error("Cannot start a worker: %s", error.strerror)
            return False
        assert process.stdin is not None
        # Not as an argument, where other users could read the database's password.
        process.stdin.write(msgspec.json.encode(self._settings))
        process.stdin.close()
        self._is_ready = bool(await self._receive(_START_SECONDS))
        return self._is_ready

    async def _supervise(self) -> None:
        while True:
            await self._hand_over_all()
            status = await self._end(_RESTART_PAUSE_SECONDS)
            _logger.error("A worker ended with status %s, and is being replaced", status)
            while not await self._launch():
                await self._end(_RESTART_PAUSE_SECONDS)
                while self._connections:
                    self._connections.pop().close()
                await asyncio.sleep(_RESTART_PAUSE_SECONDS)

    async def _hand_over_all(self) -> None:
        """Until the worker dies or hangs."""
        while True:
            self._send_waiting()
            was_awaited = bool(self._on_the_way)
            taken = await self._receive(_HUNG_SECONDS)
            if taken == 0 or (taken is None and was_awaited):
                return
            for _ in range(taken or 0):
                self._connections.popleft().close()
                self._on_the_way -= 1

    def _send_waiting(self) -> None:
        while self._is_ready and self._on_the_way < min(len(self._connections), _MOST_ON_THE_WAY):
            assert self._channel is not None
            try:
                socket.send_fds(
                    self._channel, [b"."], [self._connections[self._on_the_way].fileno()]
                )
            except OSError:  # it has died, or is behind: either way, this is called again
                return
            self._on_the_way += 1

    async def _receive(self, seconds: float) -> int | None:
        """How many bytes the worker sent: 0 if it has gone, and None if it sent none in time."""
        assert self._channel is not None
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        # It waits first and reads afterwards, so that a time-out cannot lose what was read.
        loop.add_reader(self._channel, readable.set)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await readable.wait()
        finally:
            loop.remove_reader(self._channel)
        try:
            return len(self._channel.recv(_MOST_ON_THE_WAY))
        except BlockingIOError:
            return None
        except OSError:
            return 0

    async def _end(self, patience: float) -> int | None:
        """Closing its channel asks a worker to stop. Returns its exit status."""
        self._is_ready, self._on_the_way = False, 0
        if self._channel:
            self._channel.close()
        if self._process is None:
            return None
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), patience)
        with suppress(ProcessLookupError):
            self._process.kill()
        return await self._process.wait()


def worker_for(request: bytes, workers: int) -> int | None:
    """The worker that a request's first bytes call for. None if any worker will do."""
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


class _WorkerServer(WebServer):
    async def connections(self, source: socket.socket) -> AsyncIterator[socket.socket]:
        source.setblocking(False)
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(source, readable.set)
        try:
            source.send(b".")
            while True:
                try:
                    message, descriptors, _, _ = socket.recv_fds(source, 1, 1)
                except BlockingIOError:
                    readable.clear()
                    await readable.wait()
                    continue
                if not message:
                    return
                source.send(b".")
                for descriptor in descriptors:  # none, if this process can open no more
                    connection = socket.socket(fileno=descriptor)
                    connection.set_inheritable(False)
                    yield connection
        except OSError:
            return
        finally:
            loop.remove_reader(source)


def run_worker() -> None:
    """Serves the connections that the parent hands over, and stops when the parent has gone."""
    if not (chosen := sys.stdin.buffer.read()):
        return
    settings = msgspec.json.decode(chosen, type=Settings)
    # The parent has migrated the database, and a successor must start even while that is away.
    server = _WorkerServer(make_app(settings, engine_for(database_url(settings.db))), settings)
    # One request to a connection, since the next may be for another worker's table.
    server.config.limit_connection_max_age = 0
    prepare_process(settings.log_level)
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        channel.set_inheritable(False)
        run_until_stopped(server, channel)
