"""Fresh solves: a worker process that starts when first needed, its queue, and what it found."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Final, TypeAlias

from shaizhong.games import DaHuaView

if TYPE_CHECKING:
    from shaizhong.coach._figures import Figures

#: A table's code and a view at it. Tables share nothing, so none can tell what another has asked.
Question: TypeAlias = tuple[str, DaHuaView]

_REMEMBERED: Final = 1000
#: After this long, a worker is taken to have hung. Its first solve may have to compile.
_PATIENCE_SECONDS: Final = {"cold": 600, "warm": 60}

_logger = logging.getLogger("shaizhong")


class Solves:
    def __init__(self, queue_length: int) -> None:
        #: None where solving failed, so that it is not tried again. Any thread may read it.
        self.found: dict[Question, Figures | None] = {}
        self.worker = Worker()
        self._queue_length = queue_length
        self._queued: dict[Question, asyncio.Future[Figures | None]] = {}
        self._courier = ThreadPoolExecutor(1, "solves")

    def ask(self, question: Question) -> "asyncio.Future[Figures | None] | None":
        """The solve's future, unless the queue is full."""
        if question not in self._queued and len(self._queued) < self._queue_length:
            loop = asyncio.get_running_loop()
            future = loop.run_in_executor(self._courier, self.worker.solve, question[1])
            future.add_done_callback(lambda _: self._keep(question))
            self._queued[question] = future
        return self._queued.get(question)

    def close(self) -> None:
        self._courier.shutdown(wait=False, cancel_futures=True)
        self.worker.close()

    def _keep(self, question: Question) -> None:
        if not (future := self._queued.pop(question)).cancelled():
            self.found[question] = future.result()
        if len(self.found) > _REMEMBERED:
            del self.found[next(iter(self.found))]


class Worker:
    """One thread may ``solve``, and any may ``close``."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._has_solved = False
        self._closed = False
        self._lock = threading.Lock()

    @property
    def is_warm(self) -> bool:
        process = self.process
        return self._has_solved and process is not None and process.poll() is None

    def solve(self, view: DaHuaView) -> "Figures | None":
        try:
            answer = self._exchange(self._running(), view)
        except (OSError, EOFError, ValueError, pickle.PickleError) as error:
            answer = type(error).__name__
            self._stop()
        if isinstance(answer, str):
            if not self._closed:
                _logger.error("A fresh solve failed with %s, so an estimate stands", answer)
            return None
        self._has_solved |= answer is not None
        return answer

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _running(self) -> subprocess.Popen[bytes]:
        if self.process and self.process.poll() is not None:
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

    def _exchange(
        self, process: subprocess.Popen[bytes], view: DaHuaView
    ) -> "Figures | str | None":
        assert process.stdin is not None
        assert process.stdout is not None
        alarm = threading.Timer(_PATIENCE_SECONDS["warm" if self.is_warm else "cold"], process.kill)
        alarm.start()
        try:
            pickle.dump(view, process.stdin)
            process.stdin.flush()
            answer: Figures | str | None = pickle.load(process.stdout)
            return answer
        finally:
            alarm.cancel()

    def _stop(self) -> None:
        with self._lock:
            process, self.process, self._has_solved = self.process, None, False
        if process:
            process.kill()
            # Leaving the block closes the pipes and reaps the process.
            with suppress(OSError), process:
                pass
