"""What runs inside a side process."""

import gc
import logging
import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

from shaizhong._server.side.desk import Desk
from shaizhong._server.side.frames import HEADER_BYTES, Fault, framed
from shaizhong._server.side.scheduler import Scheduler, Steps
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

_NICENESS: Final = 5
_THREAD_POOLS: Final = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(connection: socket.socket, database: str, name: str) -> None:
    # Ctrl-C reaches the whole process group, and stopping this is the server's job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for variable in _THREAD_POOLS:
        os.environ.setdefault(variable, "1")  # the arrays are small, and idle threads spin
    _give_way(name)
    sys.setswitchinterval(0.001)
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    # Even in the middle of a job, it must not outlive a server that was killed.
    serve(connection, database, on_close=partial(os._exit, 0))


def serve(
    connection: socket.socket, database: str, on_close: Callable[[], None] = lambda: None
) -> None:
    """Do the jobs that come, until the server's end closes."""
    desk, scheduler = Desk(database), Scheduler()

    def begin(pickled: bytes) -> Steps[object]:
        job, arguments = pickle.loads(pickled)
        return (yield from job(desk, *arguments))

    def reply(number: int, outcome: object) -> None:
        if isinstance(outcome, ShaizhongError):
            outcome = _plain(outcome)
        elif isinstance(outcome, Exception):
            outcome = Fault(type(outcome).__name__)
        with suppress(OSError):
            connection.sendall(framed((number, outcome)))

    def listen() -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError), connection.makefile("rb") as jobs:
            while size := int.from_bytes(jobs.read(HEADER_BYTES)):
                number, asker, pickled = pickle.loads(jobs.read(size))
                scheduler.add(asker, begin(pickled), partial(reply, number))
        on_close()
        scheduler.stop()

    with connection:
        connection.setblocking(True)
        threading.Thread(target=listen, daemon=True).start()
        scheduler.run()
        desk.close()


def _plain(error: ShaizhongError) -> ShaizhongError:
    """To unpickle the coach's own kind of error, the server would import the coach."""
    plain = (Refused if isinstance(error, Refused) else ShaizhongError)(error.code, **error.fields)
    plain.line = error.line
    return plain


def _give_way(name: str) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if sys.platform == "linux":
        with suppress(OSError):
            Path("/proc/self/comm").write_text(f"dice {name}")  # what top and ps show
            # Or it could take the core from the server that has just sent it a job.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
