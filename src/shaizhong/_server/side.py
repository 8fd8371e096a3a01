"""Side processes, which do all of a server's heavy work so that the event loop does none.

Each is a pool of one worker, so what a job keeps in a module's cache is there for the next. A job
is a plain function. One that could take long keeps its progress in a cache and calls ``give_way``.
"""

import asyncio
import ctypes
import faulthandler
import gc
import logging
import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import FIRST_COMPLETED, Future
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path
from typing import Any, Final, TypeVar, TypeVarTuple

import pebble

from shaizhong._settings import Settings
from shaizhong._store import Database, Logs, StorageDamaged, StorageDown
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

#: A job that takes longer has hung, and its process is replaced.
_LIMIT_SECONDS: Final = 20.0
#: The solver's jobs may have to compile its kernels first.
_SOLVER_LIMIT_SECONDS: Final = 600.0
#: A process's first job gets this much more, for starting Python and importing NumPy.
_START_SECONDS: Final = 100.0
#: ``give_way`` lets a job work for this long at a stretch.
_STRETCH_SECONDS: Final = 0.05
#: Jobs that one asker may have waiting: enough for every seat and watcher of a table.
_LONGEST_QUEUE: Final = 64

#: For each value of ``--side-processes``, the processes of the bots, coach, archive and solver.
_NAMES: Final = {
    0: ("bots", "coach", "archive", "solver"),  # as threads
    1: ("work", "work", "work", "work"),
    2: ("quick", "quick", "quick", "solver"),
    3: ("bots", "coach", "coach", "solver"),
    4: ("bots", "coach", "archive", "solver"),
}
_NICENESS: Final = 5
_PR_SET_PDEATHSIG: Final = 1

_logger = logging.getLogger("shaizhong")


class Unfinished(Exception):
    """A job raises a subclass of this to tell its caller what it lacks."""


class _GaveWay(Unfinished):
    """The job is to be called again when the other askers have had their turns."""


class _Fault(Exception):
    """Holds only the type of a job's exception, since its message could hold somebody's dice."""


# The server's end


class SideProcesses:
    """A server's queues of jobs, by the kind of work. Several kinds may share a process."""

    def __init__(self, settings: Settings) -> None:
        names, as_thread = _NAMES[settings.side_processes], not settings.side_processes
        self._all = {name: SideProcess(name, settings.db, as_thread=as_thread) for name in names}
        quick = {name: JobQueue(self._all[name], _LIMIT_SECONDS) for name in names[:3]}
        #: The moves of the bots that need NumPy.
        self.bots = quick[names[0]]
        #: Hints, reviews and puzzles from a player's mistakes.
        self.coach = quick[names[1]]
        #: Past rounds, records, tells, and reading what was pasted or typed.
        self.archive = quick[names[2]]
        #: Whatever may take seconds: fresh solves, the explorer, numbered puzzles, long records.
        self.solver = JobQueue(self._all[names[3]], _SOLVER_LIMIT_SECONDS)

    def close(self) -> None:
        for ending in [each.close() for each in self._all.values()]:
            if ending:
                ending.join()


class JobQueue:
    """Shares a process among askers. An asker is a table's code or an address.

    Each has one job at a time in the process's queue, so a job waits for at most one job of each
    other asker.
    """

    def __init__(self, process: "SideProcess", limit: float) -> None:
        self.process = process
        #: In seconds, for a job, and for the wait behind the same asker's earlier jobs.
        self.limit = limit
        #: By asker, the jobs that are waiting or running.
        self.queued: Counter[str] = Counter()
        self._turns: dict[str, asyncio.Lock] = {}

    async def run(self, asker: str, job: Callable[[*_Args], _T], *arguments: *_Args) -> _T:
        """The job's result. It is refused as ``busy`` if the process dies or hangs."""

        async def call_and_end(turn: AsyncExitStack) -> Any:
            async with turn:
                return await self.process.call(job, arguments, stretch, self.limit)

        stretch = _STRETCH_SECONDS
        while True:
            turn = AsyncExitStack()
            await turn.enter_async_context(self.turn(asker))
            # If the caller is cancelled, the job runs on and keeps its turn. To cancel the job,
            # pebble would kill the process.
            outcome: _T | Exception = await asyncio.shield(call_and_end(turn))
            if not isinstance(outcome, Exception):
                return outcome
            if not isinstance(outcome, _GaveWay):
                raise outcome
            stretch *= 1.05  # so that even a job whose progress drops out of its cache will end

    @asynccontextmanager
    async def turn(self, asker: str) -> AsyncIterator[None]:
        """Waits for the asker's earlier turns. Refuses as ``busy`` if they are too many or slow."""
        if self.queued[asker] >= _LONGEST_QUEUE:
            raise Refused("busy")
        lock = self._turns.setdefault(asker, asyncio.Lock())
        self.queued[asker] += 1
        try:
            try:
                async with asyncio.timeout(self.limit):
                    await lock.acquire()
            except TimeoutError:
                raise Refused("busy") from None
            try:
                yield
            finally:
                lock.release()
        finally:
            self.queued[asker] -= 1
            if not self.queued[asker]:
                del self.queued[asker], self._turns[asker]


class SideProcess:
    """Runs jobs in order. It starts when first needed, and again after a crash or a hang."""

    def __init__(self, name: str, database: str, *, as_thread: bool = False) -> None:
        self._name, self._database, self._as_thread = name, database, as_thread
        self._pool: pebble.ProcessPool | pebble.ThreadPool | None = None
        self._has_answered = False
        #: Held for the job that is first in the pool's queue, so that only its time is counted.
        self._first_in_line = asyncio.Lock()
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @property
    def pool(self) -> pebble.ProcessPool | pebble.ThreadPool | None:
        """None unless the process is running. Pebble gives up a pool whose worker dies idle."""
        return self._pool if self._pool and self._pool.active else None

    async def call(
        self, job: Callable[..., Any], arguments: object, stretch: float, limit: float
    ) -> Any:
        """The job's result, or the exception that its caller is to raise."""
        call = job, arguments, stretch, limit + _START_SECONDS
        try:
            # It is sent at once, so that the worker goes from one job to the next with no pause.
            answer, pool = self._schedule(call), self._pool
            async with self._first_in_line:
                if pool is not self._pool:  # an earlier job has crashed or hung the process
                    answer = self._schedule(call)
                outcome = await self._in_time(answer, limit)
        except Exception as loss:
            if not self.closed.done():
                _logger.error("The job %r failed with %s", job.__name__, type(loss).__name__)
            return Refused("busy")
        if isinstance(outcome, _Fault):
            _logger.error("The job %r failed with %s", job.__name__, outcome)
            return Refused("server_fault")
        return outcome

    def close(self) -> threading.Thread | None:
        """All jobs are refused from now on. Returns the thread that is ending the process."""
        if not self.closed.done():
            self.closed.set_result(None)
        return self._stop()

    def _schedule(self, call: tuple[object, ...]) -> Future[Any]:
        if self.closed.done():
            raise Refused("busy")
        pool = self.pool or self._new_pool()
        scheduled = pool.schedule(_call, call)
        self._pool = pool  # only now, since its process may have failed to start
        return scheduled

    def _new_pool(self) -> pebble.ProcessPool | pebble.ThreadPool:
        self._stop()
        if self._as_thread:
            return pebble.ThreadPool(1, initializer=_open_database, initargs=[self._database])
        names = self._name, self._database
        return pebble.ProcessPool(1, initializer=_prepare, initargs=names, context=_Context())

    async def _in_time(self, scheduled: Future[Any], limit: float) -> Any:
        """Pebble's own time limit starts when the worker takes a job. A stopped one never does."""
        pool, answer = self._pool, asyncio.wrap_future(scheduled)
        limit += 0 if self._has_answered else _START_SECONDS
        await asyncio.wait([answer, self.closed], timeout=limit, return_when=FIRST_COMPLETED)
        if pool is self._pool:
            self._has_answered = answer.done() and not answer.exception()
            if not self._has_answered:
                self._stop()
        if answer.cancel():
            raise TimeoutError
        return answer.result()

    def _stop(self) -> threading.Thread | None:
        pool, self._pool, self._has_answered = self._pool, None, False
        if pool is None:
            return None
        pool.stop()  # type: ignore[no-untyped-call]
        ending = threading.Thread(target=pool.join, daemon=True)
        ending.start()
        return None if self._as_thread else ending  # a thread's job cannot be ended


class JobsIn:
    """Stands for a module that only side processes may import, because it needs NumPy.

    ``JobsIn("a.b").c`` is a job that imports ``a.b`` wherever it runs, and calls ``c``.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return _NamedJob(self._module, name)


class _NamedJob:
    def __init__(self, module: str, name: str) -> None:
        self._module, self.__name__ = module, name

    def __call__(self, *arguments: object) -> Any:
        return pkgutil.resolve_name(f"{self._module}:{self.__name__}")(*arguments)


class ChildProcess(SpawnProcess):
    """A process that its parent stops. Ctrl-C does not reach it, and it ends if the parent dies."""

    def start(self) -> None:
        """The new process inherits a variable and a signal mask, which are then put back."""
        with ExitStack() as undo:
            if "PYTHONSAFEPATH" not in os.environ:
                os.environ["PYTHONSAFEPATH"] = "1"  # it must import nothing from the current folder
                undo.callback(os.environ.pop, "PYTHONSAFEPATH", None)
            if sys.platform != "win32":
                # Ctrl-C must not interrupt its start. Starting the tracker would undo the mask.
                resource_tracker.ensure_running()
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            super().start()

    def run(self) -> None:
        _end_with_server()
        super().run()

    def terminate(self) -> None:
        self.kill()  # a process that is stopped, or stuck in compiled code, ignores SIGTERM


class _Context(SpawnContext):
    Process = ChildProcess


# The worker's end


class _Worker(threading.local):
    """It is local to a thread because with ``--side-processes 0`` the workers are threads."""

    database: Logs
    stretch: float
    #: The thread's CPU time at which the job in hand gives way.
    stretch_ends: float | None
    #: Whether it is a process that the kernel will not end with the server.
    needs_watchdog = False


_worker = _Worker()


def database() -> Logs:
    """For jobs only: the worker's own connection to the tables' logs."""
    return _worker.database


def give_way(*, now: bool = False) -> None:
    """Ends a job that has worked for its stretch. It is called again after the others' turns.

    Call this between the steps of a long job, and only where the steps so far are in a cache.
    """
    _worker.stretch_ends = _worker.stretch_ends or time.thread_time() + _worker.stretch
    if now or time.thread_time() > _worker.stretch_ends:
        raise _GaveWay


def _call(job: Callable[..., Any], arguments: tuple[Any, ...], stretch: float, limit: float) -> Any:
    _worker.stretch, _worker.stretch_ends = stretch, None
    if _worker.needs_watchdog:
        # If the server has been killed, nothing else would end a job that holds the GIL for ever.
        faulthandler.dump_traceback_later(limit + 1, exit=True)
    try:
        return job(*arguments)
    except Unfinished as unfinished:
        return unfinished
    except (StorageDown, StorageDamaged):
        return Refused("storage_down")
    except ShaizhongError as error:
        # To unpickle the coach's own kinds of error, the server would have to import the coach.
        kind = Refused if isinstance(error, Refused) else ShaizhongError
        plain = kind(error.code, **error.fields)
        plain.line = error.line
        return plain
    except Exception as error:
        return _Fault(type(error).__name__)
    finally:
        if _worker.needs_watchdog:
            faulthandler.cancel_dump_traceback_later()


def _open_database(name: str) -> None:
    # Without the ping, a connection that has lain idle since the database restarted would fail.
    _worker.database = Logs(Database(name).engine(pool_pre_ping=True))


def _prepare(name: str, database: str) -> None:
    _open_database(database)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")  # the arrays are small, and idle threads spin
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if sys.platform == "linux":
        with suppress(OSError):
            Path("/proc/self/comm").write_text(f"dice {name}")  # what top and ps show
            # Otherwise it could take the core from the server that has just sent it a job.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    sys.setswitchinterval(0.001)  # so that a thread that loads a book delays jobs little
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)


def _end_with_server() -> None:
    """Even in the middle of a job, and even if the server is killed."""

    def watch() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":
        # The kernel can also end a process that is stopped, or whose job holds the GIL.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        _worker.needs_watchdog = True
