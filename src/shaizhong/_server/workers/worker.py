"""A server process that gets its connections from its parent, and stops when that has gone."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator

import msgspec

from shaizhong._server.app import make_app
from shaizhong._server.web_server import WebServer, prepare_process, run_until_stopped
from shaizhong._settings import Settings
from shaizhong._store import database_url, engine_for


class _WorkerServer(WebServer):
    async def connections(self, source: socket.socket) -> AsyncIterator[socket.socket]:
        source.setblocking(False)
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(source, readable.set)
        try:
            source.send(b".")
            while True:
                try:
                    message, descriptors, _, _ = socket.recv_fds(source, 1, 1)
                except BlockingIOError:
                    readable.clear()
                    await readable.wait()
                    continue
                if not message:
                    return
                source.send(b".")
                for descriptor in descriptors:  # none, if this process can open no more
                    connection = socket.socket(fileno=descriptor)
                    connection.set_inheritable(False)
                    yield connection
        except OSError:
            return
        finally:
            loop.remove_reader(source)


def main() -> None:
    if not (chosen := sys.stdin.buffer.read()):
        return
    settings = msgspec.json.decode(chosen, type=Settings)
    # The parent has migrated the database, and a successor must start even while that is away.
    server = _WorkerServer(make_app(settings, engine_for(database_url(settings.db))), settings)
    # One request to a connection, since the next may be for another worker's table.
    server.config.limit_connection_max_age = 0
    prepare_process(settings.log_level)
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        channel.set_inheritable(False)
        run_until_stopped(server, channel)
