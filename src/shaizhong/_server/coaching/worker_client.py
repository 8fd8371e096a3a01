"""The server's end of a worker process."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Final

from shaizhong._server.coaching import worker
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

#: After this long, a worker is taken to have hung. It may have had to compile first.
_TIMEOUT_SECONDS: Final = 600

_logger = logging.getLogger("shaizhong")


class WorkerClient:
    """A pool of one process, which starts when first needed and again after a crash or a hang."""

    def __init__(self) -> None:
        self.process: BaseProcess | None = None
        self._pool: ProcessPoolExecutor | None = None
        # Jobs wait here, not in the pool, where a crash would fail them all.
        self._turn = asyncio.Lock()
        self._has_answered = False
        self._closed = False

    @property
    def is_warm(self) -> bool:
        """Whether a job would begin at once, with nothing to import or compile."""
        return self._has_answered and self._is_running()

    async def run(self, job: str, arguments: Sequence[object]) -> list[Any]:
        """The result of one of ``answers.JOBS`` for each argument, or a ``ShaizhongError``."""
        async with self._turn:
            if self._closed:
                raise Refused("busy")
            try:
                future = self._running_pool().submit(worker.run, job, arguments)
                results = await asyncio.wait_for(asyncio.wrap_future(future), _TIMEOUT_SECONDS)
            except ShaizhongError:
                raise
            except Exception as error:
                if isinstance(error, BrokenExecutor | OSError):  # which includes a timeout
                    self._stop()
                if not self._closed:
                    # Only the type: the message could hold a player's dice.
                    _logger.error("The coach's job %r failed with %s", job, type(error).__name__)
                raise Refused("busy") from None
            self._has_answered = True
            return results

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _is_running(self) -> bool:
        process = self.process
        return process is not None and not wait([process.sentinel], timeout=0)

    def _running_pool(self) -> ProcessPoolExecutor:
        if self._pool is None or not self._is_running():
            self._stop()
            others = set(multiprocessing.active_children())
            with _safe_path():
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(1, context, worker.initialize)
                with _sigint_blocked():
                    self._pool.submit(os.getpid)  # the first job starts the process
            # Before Python 3.14, a pool has no way to kill a process that is busy.
            [self.process] = set(multiprocessing.active_children()) - others
        return self._pool

    def _stop(self) -> None:
        if self.process:
            self.process.kill()
        if self._pool:
            # Waiting holds up the event loop, so it is only done at the end, to free semaphores.
            self._pool.shutdown(wait=self._closed)
        self.process, self._pool, self._has_answered = None, None, False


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
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
