"""``serve --workers``."""

import asyncio
import os
import signal
import socket
import sys
from collections import Counter
from concurrent.futures import Future

import psutil
import pytest

from shaizhong._server import startup, workers
from shaizhong._server.workers import worker_for
from shaizhong._settings import Settings
from shaizhong._table import new_code
from tests.support import jobs
from tests.support.phone import PATIENCE, Phone, get, play, seat_people
from tests.support.postgres import free_port
from tests.support.process import ServerProcess, has_ended
from tests.support.refusal import refused
from tests.support.server import wait_until
from tests.support.stored import sql
from tests.support.terminal import complaint

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no workers")


def worker_of(server, phone):
    port = phone.socket.socket.getsockname()[1]

    def is_connected(worker):
        return any(each.raddr and each.raddr.port == port for each in worker.net_connections())

    [worker] = filter(is_connected, psutil.Process(server.process.pid).children())
    return worker


@pytest.mark.slow
def test_workers_share_the_tables_outlive_one_another_and_stop_together(cluster):
    db = cluster.new_database()
    with ServerProcess(db, workers=2, request_seconds=2) as server:
        silent = socket.create_connection(("127.0.0.1", server.url.rpartition(":")[2]), PATIENCE)
        tables = {}
        while len(tables) < 2:
            code, phones = seat_people(server.url, "ABC")
            [worker] = {worker_of(server, phone) for phone in phones}
            tables[worker] = code, phones
            phones[0].do("start", round=1)
            play(phones, (0, "5x3"))
        (doomed, (code, (_, b, _))), (_, (_, others)) = tables.items()
        answer = get(f"{server.url}/api/v1/tables/{code.lower()}/rounds")
        assert answer.headers["connection"] == "close"
        assert sql(db, "SELECT count(*) FROM table_holders WHERE code = :c", c=code) == [(1,)]

        doomed.kill()
        play(others, (1, "open"))
        again = Phone(server.url, code, b.token)
        assert again.you == b.you
        again.do("move", move="open")
        with silent:
            assert silent.recv(1) == b""

        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        assert server.wait() == 0
        wait_until(lambda: all(map(has_ended, family)))
    for once in ("is ready at", "ERROR", "ended with status -9", "Stopped."):
        assert server.output.count(once) == 1, server.output
    assert "Traceback" not in server.output


@pytest.mark.slow
def test_workers_serve_under_a_path_and_end_when_their_parent_is_killed(cluster):
    port, public = free_port(), "https://example.org/dice"
    with ServerProcess(cluster.new_database(), workers=2, port=port, public_url=public) as server:
        code, phones = seat_people([f"http://127.0.0.1:{port}{p}" for p in ("/dice", "")], "ABCD")
        assert {phone.link for phone in phones} == {f"{public}/t/{code}"}
        assert len({worker_of(server, phone) for phone in phones}) == 1
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert len(family) >= 2
        if sys.platform == "linux":  # elsewhere nothing can end a process that is stopped
            worker_of(server, phones[0]).suspend()
    wait_until(lambda: all(map(has_ended, family)))


@pytest.mark.slow
def test_a_worker_that_hangs_is_replaced_and_no_waiting_connection_is_lost(monkeypatch):
    monkeypatch.setattr(workers, "_work", jobs.answer_with_pid)
    monkeypatch.setattr(workers, "_HUNG_SECONDS", 1)

    async def who_answers(worker):
        ours, theirs = socket.socketpair()
        with ours:
            ours.setblocking(False)
            worker.give(theirs)
            return int(await asyncio.get_running_loop().sock_recv(ours, 20))

    async def hang():
        worker = workers.SupervisedWorker(Settings(), Future())
        assert await worker.start()
        supervising = asyncio.create_task(worker.supervise())
        try:
            os.kill(first := await who_answers(worker), signal.SIGSTOP)
            async with asyncio.timeout(PATIENCE):
                return first, await asyncio.gather(*(who_answers(worker) for _ in range(100)))
        finally:
            supervising.cancel()
            await worker.stop(5)

    first, answers = asyncio.run(hang())
    assert first not in answers
    assert not psutil.pid_exists(first)


@pytest.mark.slow
def test_a_worker_that_dies_idle_is_replaced_before_anybody_calls(cluster):
    with ServerProcess(cluster.new_database(), workers=2) as server:

        def running():
            children = psutil.Process(server.process.pid).children()
            return [c for c in children if not has_ended(c) and "spawn_main" in str(c.cmdline())]

        doomed, _ = running()
        doomed.kill()
        wait_until(lambda: "ended with status -9" in server.output and len(running()) == 2)


@pytest.mark.slow
def test_a_worker_that_cannot_start_stops_the_server(cluster):
    broken = (
        "from shaizhong._server import workers; workers._work = slice; "
        "from shaizhong._cli import main; main()"
    )
    server = ServerProcess(
        cluster.new_database(), program=[sys.executable, "-c", broken], workers=2
    )
    with pytest.raises(AssertionError, match="could not start"):
        server.start()
    assert (server.wait(), server.output.count("\n")) == (2, 1)


def test_every_way_to_name_a_table_leads_to_one_worker():
    requests = [
        b"GET /api/v1/tables/K7M2QX/socket HTTP/1.1",
        b"GET /api/v1/tables/k7m-2qx/rounds?before=3 HTTP/1.1",
        b"GET /page/tables/K7M%202QX/hint HTTP/1.1",
        b"GET /page/qr/K7M2QX HTTP/1.1",
        b"GET /games/dice/api/v1/tables/K7M2QX/socket?base=http://a/page/qr/222222 HTTP/1.1",
    ]
    [chosen] = {worker_for(request, 256) for request in requests}
    assert chosen is not None
    for other in (b"POST /api/v1/tables HTTP/1.1", b"GET /page/qr/K7M2QX", b"GET /page/qr/\xff "):
        assert worker_for(other, 256) is None
    shares = Counter(worker_for(f"GET /page/qr/{new_code(6)} ".encode(), 8) for _ in range(4000))
    assert len(shares) == 8
    assert min(shares.values()) > 350


def test_a_question_that_is_asked_again_goes_to_the_same_worker():
    lines = [f"GET /page/explore?calls=3x{face} HTTP/1.1\r\n".encode() for face in range(2, 7)]
    chosen = [worker_for(line + b"Host: a", 8) for line in lines]
    assert chosen == [worker_for(line + b"Accept: */*", 8) for line in lines]
    assert len(set(chosen)) > 1
    assert worker_for(b"POST /page/review?player=Ann HTTP/1.1", 8) is not None
    assert worker_for(b"POST /dice/page/review HTTP/1.1", 8) is not None


def test_workers_on_sqlite_get_one_line(tmp_path):
    flags = ["--host", "127.0.0.1", "--port", 0, "--db", tmp_path / "a.db", "--workers", 2]
    assert "postgresql://" in complaint("serve", *flags)
    assert not list(tmp_path.iterdir())


def test_workers_on_windows_get_one_line(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with refused("workers_on_windows"):
        startup.checked(Settings(db="postgresql://dice@127.0.0.1/dice", workers=2))
