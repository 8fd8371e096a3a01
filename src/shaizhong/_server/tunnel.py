"""``serve --share``: a public https address, from a Cloudflare quick tunnel."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import IO, Any, Final, cast

from shaizhong._server.web_server import CannotServe
from shaizhong.errors import ShaizhongError

#: Only cloudflared's log gives the address. Its errors name api.trycloudflare.com, which is not it.
_ADDRESS: Final = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com\b")
_CONNECTED: Final = "Registered tunnel connection"
_ADDRESS_SECONDS: Final = 30.0
_CONNECTION_SECONDS: Final = 5.0

#: Runs a command until its own standard input closes, which happens however the server ends. A
#: tunnel that outlived the server would publish whatever listened on that port next.
_UNTIL_INPUT_CLOSES: Final = """
import os, subprocess, sys, threading, time
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
def stop():
    os.read(0, 1)
    child.terminate()
    time.sleep(2)
    child.kill()
threading.Thread(target=stop, daemon=True).start()
sys.exit(child.wait())
"""


def find_cloudflared() -> str:
    if not (program := shutil.which("cloudflared")):
        raise CannotServe("no_cloudflared")
    return program


@contextmanager
def open_tunnel(
    local_url: str, warn: Callable[[ShaizhongError], None], ended: Future[None]
) -> Iterator[str]:
    """Yields the public address. ``warn`` is told if it is slow to connect, or ends by itself."""
    process = _start_cloudflared(local_url)
    its_input = cast(IO[str], process.stdin)
    address, connected, last_line = Future[Any](), Future[None](), ""

    def read_log(log: IO[str]) -> None:
        """The log is not passed on, because its errors name tables' codes."""
        nonlocal last_line
        for line in filter(str.strip, log):
            last_line = line.strip()
            if not address.done() and (found := _ADDRESS.search(line)):
                address.set_result(found[0])
            if not connected.done() and _CONNECTED in line:
                connected.set_result(None)
        log.close()
        ended.set_result(None)

    def report_end(_: object) -> None:
        if not its_input.closed:
            warn(CannotServe("tunnel_ended", url=address.result()))

    threading.Thread(target=read_log, args=[process.stdout], daemon=True).start()
    try:
        wait([address, ended], _ADDRESS_SECONDS, FIRST_COMPLETED)
        if address.done():
            wait([connected, ended], _CONNECTION_SECONDS, FIRST_COMPLETED)
        if ended.done() or not address.done():
            raise CannotServe("no_tunnel", said=last_line)
        if not connected.done():
            warn(CannotServe("tunnel_slow"))
        ended.add_done_callback(report_end)
        yield address.result()
    finally:
        its_input.close()
        process.wait()


def _start_cloudflared(local_url: str) -> subprocess.Popen[str]:
    # A user's own configuration file or variables would send the traffic somewhere else.
    options = ["--config", os.devnull, "--no-autoupdate", "--url", local_url]
    return subprocess.Popen(
        [sys.executable, "-Ic", _UNTIL_INPUT_CLOSES, find_cloudflared(), "tunnel", *options],
        env={name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        # Both keep Ctrl-C from reaching it, so that it ends after the server and not before.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
