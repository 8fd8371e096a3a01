"""Jobs for tests of side processes, which import them by name."""

import ctypes
import os
import socket
import sys
from pathlib import Path

from shaizhong._server import side
from shaizhong._server.side import give_way

_steps = []


def take_steps(letter, count):
    """Gives way after each step. Returns all the steps that this process has taken."""
    _steps.append(letter)
    if _steps.count(letter) < count:
        give_way(now=True)
    return "".join(_steps)


def forget_steps():
    _steps.clear()


def never_keep_progress(steps):
    for _ in range(steps):
        give_way()
        sum(range(10_000))
    return "done"


def hold_the_gil(sign):
    """Writes its process's id to a file, and then lets no other thread of the process run."""
    Path(f"{sign}.new").write_text(str(os.getpid()))
    Path(f"{sign}.new").rename(sign)
    ctypes.PyDLL(None).sleep(600)


def outlive_parent():
    """Undoes what only Linux can do, which is to kill a process when its parent dies."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(1, 0)
        side._worker.needs_watchdog = True


def answer_with_pid(_, channel):
    """Stands in for a worker of ``--workers``, and answers each connection with its id."""
    channel.send(b".")
    while True:
        news, batch, _, _ = socket.recv_fds(channel, 1, 100)
        if not news:
            return
        channel.send(b".")
        for descriptor in batch:
            with socket.socket(fileno=descriptor) as connection:
                connection.send(str(os.getpid()).encode())
