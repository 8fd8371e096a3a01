"""A process for the coach's work that needs Numba: pickled errands in, pickled results out."""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue
from typing import Any, Final

from shaizhong.errors import ShaizhongError

_NICENESS: Final = 5


def main() -> None:
    # Ctrl-C reaches the whole process group, and stopping this is the server's job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    from shaizhong._server.coaching.answers import ERRANDS

    errands: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(errands,), daemon=True).start()
    while True:
        name, arguments = errands.get()
        try:
            result: object = [ERRANDS[name](each) for each in arguments]
        except ShaizhongError as refusal:
            result = refusal
        except Exception as error:
            result = type(error).__name__  # its words could hold a player's dice
        pickle.dump(result, results)
        results.flush()


def _listen(errands: SimpleQueue[Any]) -> None:
    """The pipe closes however the server ends, and this process then ends even in mid-solve."""
    try:
        while True:
            errands.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
