"""The parent's end of one worker: starting it, handing it connections, and replacing it."""

import asyncio
import logging
import os
import socket
import sys
from collections import deque
from contextlib import suppress
from typing import Final

import msgspec

from shaizhong._settings import Settings

_PROGRAM: Final = "from shaizhong._server.workers.worker import main; main()"
#: A worker that takes no connection for this long has hung.
_HUNG_SECONDS: Final = 30.0
_START_SECONDS: Final = 300.0
_STOP_SECONDS: Final = 15.0
_RESTART_PAUSE_SECONDS: Final = 1.0
#: Few enough to fit the channel's buffer on any system.
_MOST_ON_THE_WAY: Final = 32

_logger = logging.getLogger("shaizhong")


class SupervisedWorker:
    """The worker sends a byte when it is ready, and one for each connection that it has taken.

    A connection stays open here until then, so if the worker dies its successor gets it.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: asyncio.subprocess.Process | None = None
        self._channel: socket.socket | None = None
        self._is_ready = False
        #: Oldest first. The first ``_on_the_way`` have been sent.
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
        # Waiting comes apart from reading, so that a time-out cannot lose what was read.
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
