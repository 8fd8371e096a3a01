"""What it takes to run a browser that leaves nothing behind and reaches only loopback."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

_OWN_FOLDERS = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")


@contextmanager
def running(command, home, *, stdout=None, **variables):
    """The program, which is ended with all that it starts. Pytest shows its output on a failure."""
    environment = os.environ | dict.fromkeys(_OWN_FOLDERS, str(home)) | variables
    with subprocess.Popen(
        command, env=environment, stdout=stdout, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def dead_end():
    """A port that refuses every connection: the proxy for a browser's own traffic."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
