"""The process that solves positions afresh: pickled views in, pickled figures out."""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue
from typing import Any, Final

_NICENESS: Final = 5


def main() -> None:
    # Ctrl-C reaches the whole process group, and stopping this is the server's job.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    views: SimpleQueue[Any] = SimpleQueue()
    from shaizhong.coach._figures import afresh

    threading.Thread(target=_listen, args=(views,), daemon=True).start()
    while True:
        view = views.get()
        try:
            answer: object = afresh(view)
        except Exception as error:
            answer = type(error).__name__  # its words could hold a player's dice
        pickle.dump(answer, answers)
        answers.flush()


def _listen(views: SimpleQueue[Any]) -> None:
    """The pipe closes however the server ends, and this process then ends even in mid-solve."""
    try:
        while True:
            views.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
