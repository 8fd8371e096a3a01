"""What runs inside a worker process, which does the coach's work that needs Numba."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import Final

_NICENESS: Final = 5


def initialize() -> None:
    # Ctrl-C reaches the whole process group, and stopping this is the server's job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threading.Thread(target=_exit_with_server, daemon=True).start()


def run(job: str, arguments: Sequence[object]) -> list[object]:
    from shaizhong._server.coaching.answers import JOBS

    return [JOBS[job](each) for each in arguments]


def _exit_with_server() -> None:
    """A pool's process would outlive a server that was killed."""
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(0)
