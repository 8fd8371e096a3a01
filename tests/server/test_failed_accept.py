"""Windows' event loop, which is Python's own here too, over a stand-in for its completion port."""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from select import select

import pytest
from starlette.applications import Starlette

from shaizhong._server.web_server import WebServer, accepted, listen
from shaizhong._settings import Settings


class CompletionPort:
    """Its first accept fails, as when the other end has reset the connection by then."""

    def __init__(self):
        self._reads = []
        self.has_failed = False

    def set_loop(self, loop):
        self._loop = loop

    def accept(self, listener):
        def accept():
            connection, address = listener.accept()
            if self.has_failed:
                return connection, address
            self.has_failed = True
            connection.close()
            raise OSError(22, "The specified network name is no longer available")

        return self._when_readable(listener, accept)

    def recv(self, connection, size):
        return self._when_readable(connection, lambda: connection.recv(size))

    def recv_into(self, connection, buffer):
        return self._when_readable(connection, lambda: connection.recv_into(buffer))

    def send(self, connection, data):
        (sent := self._loop.create_future()).set_result(connection.send(data))
        return sent

    def select(self, timeout):
        self._reads = [read for read in self._reads if not read[2].done() and read[0].fileno() >= 0]
        ready, _, _ = select([source for source, _, _ in self._reads], [], [], timeout)
        for source, operation, done in self._reads:
            if source in ready:
                try:
                    done.set_result(operation())
                except OSError as error:
                    done.set_exception(error)
        return []

    def _stop_serving(self, listener):
        pass

    def close(self):
        pass

    def _when_readable(self, source, operation):
        self._reads.append((source, operation, done := self._loop.create_future()))
        return done


class WindowsLoop(BaseProactorEventLoop):
    def __init__(self):
        super().__init__(CompletionPort())
        self.call_soon(self._loop_self_reading)


def answer_after_a_failed_accept():
    def visit_twice(address):
        with socket.create_connection(address, 30) as first:
            assert first.recv(1) == b""
        try:
            with socket.create_connection(address, 30) as second:
                second.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
                return second.recv(12)
        except ConnectionError:
            return b""

    async def serve(listener):
        server = WebServer(Starlette(), Settings(), accepted(listener))
        serving = asyncio.create_task(server.serve())
        try:
            return await asyncio.to_thread(visit_twice, listener.getsockname())
        finally:
            server.should_exit = True
            await serving

    listener = listen(Settings(host="127.0.0.1", port=0))
    with listener, asyncio.Runner(loop_factory=WindowsLoop) as runner:
        return runner.run(serve(listener))


def test_the_server_goes_on_after_a_failed_accept():
    assert answer_after_a_failed_accept() == b"HTTP/1.1 404"


@pytest.mark.parametrize(
    ("error", "is_logged"),
    [
        (ConnectionResetError(10054, "An existing connection was forcibly closed"), False),
        (OSError(22, "An invalid argument was supplied"), False),
        (ValueError("a fault of the program"), True),
    ],
)
def test_a_dropped_connection_logs_no_traceback(monkeypatch, caplog, error, is_logged):
    shut = []

    def shutdown(*_):
        shut.append(True)
        raise error

    monkeypatch.setattr(socket.socket, "shutdown", shutdown)
    answer_after_a_failed_accept()
    assert shut
    assert any(record.exc_info for record in caplog.records) == is_logged
