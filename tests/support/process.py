"""``shaizhong serve`` as a process of its own."""

import os
import re
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import psutil

from tests.support.server import wait_until

SHAIZHONG = [sys.executable, "-m", "shaizhong"]
ENGLISH = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en", "PYTHONUTF8": "1"}


class ServerProcess:
    """Any setting may be chosen. It keeps its port when it is started again."""

    def __init__(self, db, *, program=SHAIZHONG, cwd=None, env=None, **chosen):
        settings = {"db": db, "host": "127.0.0.1", "port": 0, "pace": 0.02} | chosen
        self._variables = {f"SHAIZHONG_{name.upper()}": str(v) for name, v in settings.items()}
        self._variables |= env or {}
        self._command, self._cwd = [*program, "serve"], cwd
        self.output = ""

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(
            self._command,
            cwd=self._cwd,
            env=os.environ | ENGLISH | self._variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        earlier = len(self.output)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

        def address():
            assert self._reader.is_alive(), self.output
            return re.search(r"http://127\.0\.0\.1:\d+|https://\S+", self.output[earlier:])

        try:
            found = wait_until(address, seconds=60)
        except BaseException:
            self.kill()
            raise
        self.url = found[0]
        if port := urlsplit(self.url).port:
            self._variables["SHAIZHONG_PORT"] = str(port)

    def kill(self):
        self.process.kill()
        self.wait()

    def wait(self):
        status = self.process.wait(30)
        self._reader.join(30)
        return status

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.output += line


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def run(*arguments, **options):
    return subprocess.run(
        [*SHAIZHONG, *map(str, arguments)],
        env=os.environ | ENGLISH,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
