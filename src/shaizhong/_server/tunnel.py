"""``serve --share``: a public https address, from a Cloudflare quick tunnel."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Final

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


class Tunnel:
    """Entering it gives the public address, which leads to ``local_url`` until it is left.

    ``warn`` is told if the tunnel is slow to connect, or ends by itself.
    """

    def __init__(self, local_url: str, warn: Callable[[ShaizhongError], None]) -> None:
        self._warn = warn
        self._last_line = ""
        self._is_closing = False
        self._address: Future[Any] = Future()
        self._connected: Future[Any] = Future()
        self.ended: Future[Any] = Future()
        # A user's own configuration file or variables would send the traffic somewhere else.
        options = ["--config", os.devnull, "--no-autoupdate", "--url", local_url]
        variables = {name: v for name, v in os.environ.items() if not name.startswith("TUNNEL_")}
        self._process = subprocess.Popen(
            [sys.executable, "-Ic", _UNTIL_INPUT_CLOSES, find_cloudflared(), "tunnel", *options],
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Both keep Ctrl-C from reaching it, so that it ends after the server and not before.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        threading.Thread(target=self._read_log, name="tunnel", daemon=True).start()

    def __enter__(self) -> str:
        try:
            return self._wait_until_ready()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        self._is_closing = True
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.wait()

    def _wait_until_ready(self) -> str:
        wait([self._address, self.ended], _ADDRESS_SECONDS, FIRST_COMPLETED)
        if self._address.done():
            wait([self._connected, self.ended], _CONNECTION_SECONDS, FIRST_COMPLETED)
        if self.ended.done() or not self._address.done():
            raise CannotServe("no_tunnel", said=self._last_line)
        if not self._connected.done():
            self._warn(CannotServe("tunnel_slow"))
        self.ended.add_done_callback(self._report_end)
        return str(self._address.result())

    def _report_end(self, _: object) -> None:
        if not self._is_closing:
            self._warn(CannotServe("tunnel_ended", url=self._address.result()))

    def _read_log(self) -> None:
        """The log is not passed on, because its errors name tables' codes."""
        assert self._process.stdout is not None
        with self._process.stdout as log:
            for line in filter(str.strip, log):
                self._last_line = line.strip()
                if not self._address.done() and (found := _ADDRESS.search(line)):
                    self._address.set_result(found[0])
                if not self._connected.done() and _CONNECTED in line:
                    self._connected.set_result(None)
        self.ended.set_result(None)
