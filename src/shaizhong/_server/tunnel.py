"""``serve --share``: a public https address, from a Cloudflare quick tunnel."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Final

from shaizhong._server.web_server import CannotServe
from shaizhong.errors import ShaizhongError

#: cloudflared has only its log to tell these by. Its errors name api.trycloudflare.com.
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
        self._url = self._last_line = ""
        self._is_connected = self._has_ended = self._is_in_use = False
        self._changed = threading.Condition()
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
        self._is_in_use = False
        assert self._process.stdin is not None
        self._process.stdin.close()
        self._process.wait()

    def _wait_until_ready(self) -> str:
        with self._changed:
            if self._changed.wait_for(lambda: self._url or self._has_ended, _ADDRESS_SECONDS):
                self._changed.wait_for(
                    lambda: self._is_connected or self._has_ended, _CONNECTION_SECONDS
                )
            if self._has_ended or not self._url:
                raise CannotServe("no_tunnel", said=self._last_line)
            if not self._is_connected:
                self._warn(CannotServe("tunnel_slow"))
            self._is_in_use = True
        return self._url

    def _read_log(self) -> None:
        """The log is not passed on, because its errors name tables' codes."""
        assert self._process.stdout is not None
        with self._process.stdout as log:
            for line in filter(str.strip, log):
                with self._changed:
                    self._last_line = line.strip()
                    self._is_connected |= _CONNECTED in line
                    if not self._url and (found := _ADDRESS.search(line)):
                        self._url = found[0]
                    self._changed.notify()
        with self._changed:
            self._has_ended = True
            self._changed.notify()
            if self._is_in_use:
                self._warn(CannotServe("tunnel_ended", url=self._url))
