"""The server's end of a worker process, which starts when first needed and again after a crash."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Final

from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

#: After this long, a worker is taken to have hung. It may have had to compile first.
_PATIENCE_SECONDS: Final = 600

_logger = logging.getLogger("shaizhong")


class Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._courier = ThreadPoolExecutor(1, "errands")
        self._has_answered = False
        self._closed = False
        self._lock = threading.Lock()

    @property
    def is_warm(self) -> bool:
        process = self.process
        return self._has_answered and process is not None and process.poll() is None

    def run(self, errand: str, arguments: Sequence[object]) -> asyncio.Future[list[Any]]:
        """The result of one of ``answers.ERRANDS`` for each argument, or a ``ShaizhongError``."""
        loop = asyncio.get_running_loop()
        return loop.run_in_executor(self._courier, self._run, errand, arguments)

    def close(self) -> None:
        self._closed = True
        self._courier.shutdown(wait=False, cancel_futures=True)
        self._stop()

    def _run(self, errand: str, arguments: Sequence[object]) -> list[Any]:
        try:
            result = _exchange(self._running(), (errand, arguments))
        except (OSError, EOFError, ValueError, pickle.PickleError) as error:
            result = type(error).__name__
            self._stop()
        if isinstance(result, list):
            self._has_answered = True
            return result
        if isinstance(result, ShaizhongError):
            raise result
        if not self._closed:
            _logger.error("The coach's errand %r failed with %s", errand, result)
        raise Refused("busy")

    def _running(self) -> subprocess.Popen[bytes]:
        if (process := self.process) and process.poll() is not None:
            self._stop()
        with self._lock:
            if self._closed:
                raise EOFError
            self.process = self.process or subprocess.Popen(
                [sys.executable, "-P", "-m", "shaizhong._server.coaching.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
            return self.process

    def _stop(self) -> None:
        with self._lock:
            process, self.process, self._has_answered = self.process, None, False
        if process:
            process.kill()
            # Leaving the block closes the pipes and reaps the process.
            with suppress(OSError), process:
                pass


def _exchange(process: subprocess.Popen[bytes], errand: object) -> object:
    assert process.stdin is not None
    assert process.stdout is not None
    alarm = threading.Timer(_PATIENCE_SECONDS, process.kill)
    alarm.start()
    try:
        pickle.dump(errand, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    finally:
        alarm.cancel()
