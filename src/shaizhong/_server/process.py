"""Making the process fit to serve many sockets for a long time, and to stop cleanly."""

import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn


def prepare_process(log_level: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("shaizhong").setLevel(log_level.upper())
    # The event loop and the thread that commits wait this long for each other to let go.
    sys.setswitchinterval(0.0002)
    # A full collection walks every open socket's objects, and stops all tables meanwhile.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, yet refuses a high soft one.
        for wanted in (10_240, hard):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def run_until_stopped(
    server: uvicorn.Server, source: socket.socket, on_ready: Callable[[], None] = lambda: None
) -> None:
    # The web server passes on the signal that stopped it, once it has shut down cleanly.
    def stop(*_: object) -> None:
        server.should_exit = True

    for stopper in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stopper, stop)
    on_ready()
    server.run([source])
