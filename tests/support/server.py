"""A real server on loopback, in a thread of the test's process."""

import asyncio
import os
import threading
import time
from collections import deque
from contextlib import contextmanager
from types import SimpleNamespace

import psutil

from shaizhong._server import startup
from shaizhong._server.app import make_app
from shaizhong._server.services import roll_live
from shaizhong._server.web_server import WebServer, accepted, listen
from shaizhong._settings import Settings
from shaizhong._store import Database
from shaizhong.dice import read_dice


class LoadedDice:
    """Rolls what has been queued, then fairly."""

    def __init__(self, *rolls):
        self._rolls = deque()
        self.queue(*rolls)

    def queue(self, *rolls):
        self._rolls.extend(map(read_dice, rolls))

    def clear(self):
        self._rolls.clear()

    def __call__(self, count, sides):
        return self._rolls.popleft() if self._rolls else roll_live(count, sides)


def wait_until(condition, what="the condition", seconds=30):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def side_process(server, kind):
    """The process that does a kind of work for a running server. It is started if need be."""
    side = getattr(server.app.state.rooms.services.side, kind)
    loop = side.process.closed.get_loop()
    asking = asyncio.run_coroutine_threadsafe(side.run("", os.getpid), loop)
    assert asking.result() != os.getpid(), "this server's side work runs on threads"
    return psutil.Process(asking.result())


@contextmanager
def running_server(tmp_path, *, dice=None, **chosen):
    """Any field of ``Settings`` may be chosen. One ``tmp_path`` has one database.

    It has side processes as shipped, and each takes a second to start when first needed. With
    ``side_processes=0`` their jobs run on threads of this process, where a test can patch them.
    """
    defaults = {"host": "127.0.0.1", "port": 0, "db": str(tmp_path / "tables.db"), "pace": 0.02}
    settings = startup.checked(Settings(**defaults | chosen))
    dice = dice or LoadedDice()
    with listen(settings) as listener:
        port = listener.getsockname()[1]
        app = make_app(settings, Database(settings.db).open(), dice)
        server = WebServer(app, settings, accepted(listener))
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started, "the server to start")
            url = f"http://127.0.0.1:{port}"
            yield SimpleNamespace(port=port, url=url, dice=dice, app=app, db=settings.db)
        finally:
            server.should_exit = True
            thread.join(30)
