"""Real side processes: how they share their time, and how they fail, are replaced and end."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import psutil
import pytest

from shaizhong._server import side
from shaizhong._settings import Settings
from tests.support import jobs
from tests.support.coached import BOOKLESS
from tests.support.phone import Phone, get, make_table
from tests.support.process import ServerProcess, has_ended
from tests.support.refusal import refused
from tests.support.server import running_server, side_process, wait_until

slow = pytest.mark.slow
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")


def with_process(scenario, **options):
    async def run():
        process = side.SideProcess("test", "", **options)
        try:
            return await scenario(side.JobQueue(process, 20))
        finally:
            if ending := process.close():
                ending.join()

    return asyncio.run(run())


def test_a_table_waits_for_one_job_of_each_other_however_many_they_ask():
    async def scenario(process):
        await process.run("", jobs.forget_steps)
        asked = [("greedy", "a", 2), ("greedy", "b", 2), ("greedy", "c", 2), ("modest", "M", 3)]
        runs = (process.run(asker, jobs.take_steps, *steps) for asker, *steps in asked)
        return max(await asyncio.gather(*runs), key=len)

    assert with_process(scenario, as_thread=True) == "aMbMcMabc"


def test_a_table_cannot_fill_the_queue():
    async def scenario(process):
        runs = [process.run(asker, abs, -1) for asker in ["greedy"] * 65 + ["modest"]]
        return await asyncio.gather(*runs, return_exceptions=True)

    *answered, refusal, modest = with_process(scenario, as_thread=True)
    assert (answered, refusal.code, modest) == ([1] * 64, "busy", 1)


def test_a_table_gains_no_turns_by_cancelling():
    async def scenario(process):
        release = threading.Event()
        await process.run("", jobs.forget_steps)
        holding = asyncio.create_task(process.run("other", release.wait, 30))
        for letter in "abc":
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(process.run("fickle", jobs.take_steps, letter, 1), 0.01)
        release.set()
        await holding
        return await process.run("modest", jobs.take_steps, "M", 1)

    assert with_process(scenario, as_thread=True) == "aM"


def test_a_job_that_loses_its_progress_each_time_still_ends(monkeypatch):
    monkeypatch.setattr(side, "_STRETCH_SECONDS", 0.0002)
    done = with_process(lambda p: p.run("", jobs.never_keep_progress, 10), as_thread=True)
    assert done == "done"


@slow
def test_only_a_crash_costs_the_process_and_no_failure_logs_dice(caplog):
    async def scenario(process):
        first = await process.run("A", os.getpid)
        with refused("server_fault"):
            await process.run("A", int, "dice 13356")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(process.run("A", time.sleep, 0.3), 0.05)
        assert await process.run("B", os.getpid) == first

        crash, behind = process.run("A", os._exit, 1), process.run("B", os.getpid)
        refusal, second = await asyncio.gather(crash, behind, return_exceptions=True)
        assert (refusal.code, psutil.pid_exists(second)) == ("busy", True)

    with_process(scenario)
    assert caplog.messages == [
        "The job 'int' failed with ValueError",
        "The job '_exit' failed with ProcessExpired",
    ]


@slow
def test_a_process_that_dies_as_it_starts_is_noticed(tmp_path, monkeypatch, caplog):
    dying = "import os, sys\nif '--multiprocessing-fork' in sys.orig_argv: os._exit(3)"
    (tmp_path / "sitecustomize.py").write_text(dying)

    async def scenario(process):
        with monkeypatch.context() as patch, refused("busy"):
            patch.setenv("PYTHONPATH", str(tmp_path))
            await process.run("", os.getpid)
        return await process.run("", abs, -1)

    assert with_process(scenario) == 1
    assert caplog.messages == ["The job 'getpid' failed with BrokenProcessPool"]


@slow
@needs_signals
def test_a_job_that_hangs_is_ended_in_its_own_time_even_in_the_solvers_process(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(side, "_LIMIT_SECONDS", 0.3)

    async def scenario():
        with closing(side.SideProcesses(Settings(side_processes=1))) as queues:
            hung = psutil.Process(await queues.solver.run("", os.getpid))
            assert await queues.solver.run("", time.sleep, 0.4) is None
            with refused("busy"):
                await queues.bots.run("", jobs.hold_the_gil, tmp_path / "sign")
            wait_until(lambda: has_ended(hung), "the hung process to end")

    asyncio.run(scenario())


@slow
@needs_signals
def test_stopped_and_killed_processes_are_replaced_while_play_goes_on(
    tmp_path, monkeypatch, caplog
):
    @contextmanager
    def stopped(kind):
        process = side_process(server, kind)
        process.suspend()
        with monkeypatch.context() as patch:
            patch.setattr(getattr(server.app.state.coach.side, kind), "limit", 0.2)
            yield
        wait_until(lambda: has_ended(process), f"the stopped {kind} process to end")

    with running_server(tmp_path, pace=0.001) as server:
        code, token = make_table(server.url, bots=["odds", "shark"], start=True)
        hint = f"{server.url}/page/tables/{code}/hint"
        with stopped("coach"):
            assert get(hint, token).json()["code"] == "busy"
        assert "advice" in get(hint, token, patience=120).json()

        code, token = make_table(server.url, bots=["master"], start=True)
        with stopped("bots"), closing(Phone(server.url, code, token)) as ann:
            ann.do("move", move="10x6")
            ann.until(lambda: ann.round["result"])

        side_process(server, "coach").kill()
        killed = server.app.state.coach.side.coach.process
        wait_until(lambda: not killed.pool, "the death to be noticed")
        last = [side_process(server, kind) for kind in ("coach", "bots")]
        last[0].suspend()
    assert all(map(has_ended, last))
    assert caplog.messages == [
        "The job 'hint' failed with TimeoutError",
        "The job 'choose' failed with TimeoutError",
    ]


def side_processes_of(server):
    return [child for child in server.children() if "--multiprocessing-fork" in child.cmdline()]


@slow
def test_processes_start_only_when_asked_and_end_with_a_killed_server(tmp_path):
    with ServerProcess(str(tmp_path / "tables.db"), solve_wait_seconds=0) as server:
        code, token = make_table(server.url, bots=["odds"], rules=BOOKLESS, start=True)
        parent = psutil.Process(server.process.pid)
        assert parent.children() == []
        get(f"{server.url}/api/v1/tables/{code}/record").raise_for_status()
        [archive] = side_processes_of(parent)
        assert get(f"{server.url}/page/tables/{code}/hint", token).json()["pending"]
        if sys.platform == "linux":
            archive.suspend()
        children = parent.children()  # with multiprocessing's resource tracker
        server.process.kill()
        wait_until(lambda: all(map(has_ended, children)), "the side processes to end")


@slow
@needs_signals
@pytest.mark.parametrize("ended_by", ["the kernel", "its own time limit"])
def test_a_hung_process_does_not_outlive_a_killed_server(tmp_path, ended_by):
    """Only Linux can end a process with its parent. The second case is what other systems have."""
    if ended_by == "the kernel" and sys.platform != "linux":
        pytest.skip("needs Linux")
    program = """if True:
        import asyncio, os, sys
        from shaizhong._server import side
        from tests.support import jobs

        async def hang():
            process = side.JobQueue(side.SideProcess("test", ""), 20)
            if sys.argv[2] != "the kernel":
                await process.run("", jobs.outlive_parent)
                process.limit, side._START_SECONDS = 0.1, 0
            asking = asyncio.create_task(process.run("", jobs.hold_the_gil, sys.argv[1]))
            side.SideProcess._stop = lambda _: None  # as if the server were killed just in time
            await asyncio.sleep(600)

        asyncio.run(hang())
    """
    sign = tmp_path / "sign"
    with subprocess.Popen([sys.executable, "-c", program, sign, ended_by]) as server:
        try:
            wait_until(sign.exists, "the job", 120)
            hung = psutil.Process(int(sign.read_text()))
        finally:
            server.kill()
    wait_until(lambda: has_ended(hung), "the hung process to end")


@slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("stop", ["Ctrl-C as it starts", "Ctrl-C", "SIGTERM"])
def test_a_server_with_a_side_process_stops_cleanly_whatever_its_folder_holds(tmp_path, stop):
    (tmp_path / "signal.py").write_text("raise SystemExit('not the standard library')")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} --db t.db --solve-wait-seconds 0".split()
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    with (
        socket.socket() as asker,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "shaizhong", "serve", *flags],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": path},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process,
    ):

        def is_listening():
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_until(is_listening, "the server", 60)
            url, server = f"http://127.0.0.1:{port}", psutil.Process(process.pid)
            code, _ = make_table(url, bots=["odds"], start=True)
            asker.connect(("127.0.0.1", port))
            asker.sendall(f"GET /api/v1/tables/{code}/record HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            worker, *_ = wait_until(lambda: side_processes_of(server), "the side process")
            if stop != "Ctrl-C as it starts":
                wait_until(lambda: worker.nice() > server.nice(), "a lower priority", 60)
            if stop == "SIGTERM":
                process.terminate()
            else:
                os.killpg(process.pid, signal.SIGINT)
            errors = process.communicate(timeout=60)[1].decode()
            assert not errors.strip(), errors
            assert has_ended(worker)
        finally:
            process.kill()
