"""The server's end of a side process."""

import asyncio
import logging
import math
import multiprocessing
import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import Any, Final, TypeVar, TypeVarTuple, cast

from shaizhong._server.side import serving
from shaizhong._server.side.desk import Desk
from shaizhong._server.side.frames import HEADER_BYTES, Fault, framed
from shaizhong._server.side.scheduler import Steps
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

#: After this long, a job is taken to have hung. It may have had to compile first.
_TIMEOUT_SECONDS: Final = 600
_LOST: Final = "a lost process"

_logger = logging.getLogger("shaizhong")


class SideProcess:
    """It starts when first needed, and again after a crash or a hang.

    With ``as_thread`` it is a thread of this process, which saves memory and slows the tables.
    """

    def __init__(self, name: str, database: str, *, as_thread: bool = False) -> None:
        self.process: BaseProcess | None = None
        #: How often it has been lost. What it kept is then gone.
        self.losses = 0
        self._name, self._database, self._as_thread = name, database, as_thread
        self._link: _Link | None = None
        self.is_closed = False

    async def run(
        self,
        asker: str,
        job: Callable[[Desk, *_Args], Steps[_T]],
        *arguments: *_Args,
        delay: float = 0,
    ) -> _T:
        """A job's result, or a ``ShaizhongError``. ``asker`` is a table's code, or an address.

        The job may wait up to ``delay`` seconds, to be sent together with others.
        """
        if self.is_closed:
            raise Refused("busy")
        link, code = None, "busy"
        try:
            link = self._link = self._link or self._start()
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                outcome: _T = await link.send(asker, job, arguments, delay)
        except OSError as error:  # which includes a timeout
            self._stop(link)
            failure = type(error).__name__
        else:
            if isinstance(outcome, ShaizhongError):
                raise outcome
            if not isinstance(outcome, Fault):
                return outcome
            failure = str(outcome)
            if failure != _LOST:
                code = "server_fault"
        if not self.is_closed:
            _logger.error("The job %r failed with %s", job.__name__, failure)
        raise Refused(code)

    def tell(self, asker: str, job: Callable[[Desk, str], Steps[None]]) -> None:
        """A job that matters only if the process is running, and that nobody waits for."""
        if self._link:
            self._link.send(asker, job, (asker,), 0)

    def close(self) -> None:
        self.is_closed, process = True, self.process
        self._stop(self._link)
        if process:
            process.join()

    def _start(self) -> "_Link":
        ours, theirs = socket.socketpair()
        if self._as_thread:
            arguments = theirs, self._database
            threading.Thread(target=serving.serve, args=arguments, daemon=True).start()
        else:
            process = multiprocessing.get_context("spawn").Process(
                target=serving.main, args=(theirs, self._database, self._name), daemon=True
            )
            with theirs, _safe_path(), _sigint_blocked():
                process.start()
            self.process = process
        return _Link(ours, self._stop)

    def _stop(self, link: "_Link | None") -> None:
        if link and link is self._link:
            if self.process:
                self.process.kill()
            self.process, self._link = None, None
            self.losses += 1
            link.close()


class _Link(asyncio.Protocol):
    """The connection to one process, and the jobs that it has yet to answer."""

    def __init__(self, connection: socket.socket, on_loss: Callable[["_Link"], None]) -> None:
        self._loop, self._on_loss = asyncio.get_running_loop(), on_loss
        self._connection = connection
        self._connecting = asyncio.create_task(
            self._loop.create_connection(lambda: self, sock=connection)
        )
        self._connecting.add_done_callback(
            lambda task: connection.close() if task.cancelled() else None
        )
        self._transport: asyncio.WriteTransport | None = None
        self._unsent, self._unread = bytearray(), bytearray()
        self._flush_due = math.inf
        self._flush_timer: asyncio.TimerHandle | None = None
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    def send(self, asker: str, job: object, arguments: object, delay: float) -> asyncio.Future[Any]:
        number, pickled = next(self._numbers), pickle.dumps((job, arguments))
        if (due := self._loop.time() + delay) < self._flush_due:
            if self._flush_timer:
                self._flush_timer.cancel()
            self._flush_due, self._flush_timer = due, self._loop.call_later(delay, self._flush)
        self._unsent += framed((number, asker, pickled))
        self._waiting[number] = outcome = self._loop.create_future()
        return outcome

    def close(self) -> None:
        self._connecting.cancel()
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        if self._transport:
            self._transport.abort()
        for number in list(self._waiting):
            self._settle(number, Fault(_LOST))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.WriteTransport, transport)
        self._flush()

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= (end := HEADER_BYTES + int.from_bytes(unread[:HEADER_BYTES])):
            self._settle(*pickle.loads(unread[HEADER_BYTES:end]))
            del unread[:end]

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_loss(self)

    def _flush(self) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(bytes(self._unsent))
            self._unsent.clear()
            self._flush_due = math.inf

    def _settle(self, number: int, outcome: object) -> None:
        if (waiting := self._waiting.pop(number, None)) and not waiting.done():
            waiting.set_result(outcome)


@contextmanager
def _safe_path() -> Iterator[None]:
    """Python started meanwhile imports nothing from the current folder in place of its own."""
    with ExitStack() as stack:
        if "PYTHONSAFEPATH" not in os.environ:
            os.environ["PYTHONSAFEPATH"] = "1"
            stack.callback(os.environ.pop, "PYTHONSAFEPATH")
        yield


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """A process started meanwhile inherits the mask, so Ctrl-C cannot interrupt its start-up."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # starting it would undo the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
