"""Connections that never finish a request are closed, and no others."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from starlette.responses import Response
from starlette.routing import Route

from tests.support.phone import PATIENCE, play, seat_people
from tests.support.server import running_server

pytestmark = pytest.mark.slow

LIMIT = 1.5
GET = b"GET /healthz HTTP/1.1\r\nHost: x\r\n"
POST = b"POST /api/v1/tables HTTP/1.1\r\nHost: x\r\n"
UPGRADE = b"Host: x\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
LARGE = b"GET /large HTTP/1.1\r\nHost: x\r\n\r\n"
LARGE_BYTES = 16 << 20
#: What is sent at once, and what is then sent again and again.
STALLS = {
    "nothing": (b"", b""),
    "half a header": (GET, b""),
    "a trickled header": (GET + b"X-Slow: ", b"a"),
    "no body": (POST + b"Content-Length: 900\r\n\r\n", b""),
    "a trickled body": (POST + b"Content-Length: 4000\r\n\r\n", b" "),
    "trickled chunks": (POST + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n"),
    "a body after its answer": (GET + b"Content-Length: 4000\r\n\r\n", b" "),
    "idle after an answer": (GET + b"\r\n", b""),
    "half a second request": (GET + b"\r\nGET /", b"a"),
    "half an upgrade": (b"GET /api/v1/tables/222222/socket HTTP/1.1\r\n" + UPGRADE, b""),
    "an upgrade with a body": (b"GET / HTTP/1.1\r\n" + UPGRADE + b"Content-Length: 9\r\n\r\n", b""),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    async def late(_):
        await asyncio.sleep(1.5 * LIMIT)
        return Response("at last")

    async def large(_):
        return Response(bytes(LARGE_BYTES))

    with running_server(tmp_path_factory.mktemp("server"), request_seconds=LIMIT) as server:
        server.app.router.routes[:0] = [Route("/late", late), Route("/large", large)]
        yield server


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), PATIENCE)


def is_closed_in_the_end(server, first, again):
    give_up = time.monotonic() + PATIENCE
    with connect(server) as connection:
        connection.sendall(first)
        connection.settimeout(0.1)
        with suppress(ConnectionError):
            while time.monotonic() < give_up:
                connection.sendall(again)
                with suppress(TimeoutError):
                    if not connection.recv(4096):
                        return True
            return False
    return True


def test_stalled_connections_are_closed_while_a_quiet_table_stays(server, caplog):
    _, (a, b) = seat_people(server.url, "AB")
    with ThreadPoolExecutor(len(STALLS)) as threads:
        closed = threads.map(lambda stall: is_closed_in_the_end(server, *stall), STALLS.values())
        assert dict(zip(STALLS, closed, strict=True)) == dict.fromkeys(STALLS, True)
    a.do("start", round=1)
    play([a, b], (0, "3x3"))
    assert "Traceback" not in caplog.text


def test_each_request_has_its_own_time_and_an_answer_may_be_slow(server):
    with connect(server) as connection:
        connection.sendall(b"GET /late HTTP/1.1\r\nHost: x\r\n\r\n")
        answer = b""
        while not answer.endswith(b"at last"):
            answer += (more := connection.recv(4096))
            assert more
        for piece in (POST, b'Content-Length: 13\r\n\r\n{"name"', b': "A"}'):
            time.sleep(0.05)
            connection.sendall(piece)
        assert connection.recv(4096).startswith(b"HTTP/1.1 201")


def test_an_answer_may_be_read_slowly_but_must_be_read(server):
    with connect(server) as slow, connect(server) as stopped:
        for connection in (slow, stopped):
            connection.sendall(LARGE)
        received = 0
        while received < LARGE_BYTES:
            time.sleep(2.5 * LIMIT * len(more := slow.recv(1 << 16)) / LARGE_BYTES)
            assert more
            received += len(more)
        assert len(stopped.makefile("rb").read()) < LARGE_BYTES
