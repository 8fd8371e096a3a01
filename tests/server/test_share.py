"""``serve --share``, with a stand-in for cloudflared that writes its log and carries nothing."""

import json
import os
import signal
import sys
from concurrent.futures import Future
from types import SimpleNamespace

import httpx
import psutil
import pytest

from shaizhong._server import tunnel
from tests.support.phone import Phone, get, make_table
from tests.support.process import ServerProcess
from tests.support.server import running_server, wait_until
from tests.support.terminal import complaint

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a script")

ADDRESS = "https://four-plain-english-words.trycloudflare.com"
ASKING = """INF Be aware of the terms (https://www.cloudflare.com/website-terms/)
INF Requesting new quick Tunnel on trycloudflare.com...
"""
GIVEN = f"{ASKING}INF |  {ADDRESS}    |\n"
CONNECTED = f"""{GIVEN}INF Registered tunnel connection connIndex=0 protocol=quic
ERR Request failed dest={ADDRESS}/t/K7M2QX
"""
OFFLINE = f'{ASKING}Post "https://api.trycloudflare.com/tunnel": no such host\n'
STAND_IN = """#!{python}
import json, os, signal, sys, time
signal.signal(signal.SIGTERM, signal.{on_sigterm})
with open(__file__ + ".json", "w") as note:
    json.dump(dict(pid=os.getpid(), arguments=sys.argv[1:], variables=list(os.environ)), note)
print({log!r}, file=sys.stderr, flush=True)
time.sleep({seconds})
"""


@pytest.fixture
def cloudflared(tmp_path, monkeypatch):
    """The stand-in is alone on the PATH, so that no real tunnel can start."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    program, note = folder / "cloudflared", folder / "cloudflared.json"

    def install(log, seconds=120, on_sigterm="SIG_DFL"):
        fields = {"log": log, "seconds": seconds, "on_sigterm": on_sigterm}
        program.write_text(STAND_IN.format(python=sys.executable, **fields))
        program.chmod(0o755)

    def run():
        return SimpleNamespace(**json.loads(note.read_text()))

    return SimpleNamespace(install=install, run=run, has_run=note.exists)


def refusal(tmp_path, *flags):
    sound = ["--host", "127.0.0.1", "--port", 0, "--db", tmp_path / "tables.db"]
    return complaint("serve", "--share", *sound, *flags)


@pytest.mark.slow
def test_the_address_is_shown_and_used_and_the_tunnel_ends_with_the_server(tmp_path, cloudflared):
    cloudflared.install(CONNECTED)
    own = {"TUNNEL_NAME": "another-tunnel"}
    with ServerProcess(str(tmp_path / "tables.db"), share=True, env=own) as server:
        run = cloudflared.run()
        *options, local = run.arguments
        assert options == ["tunnel", "--config", os.devnull, "--no-autoupdate", "--url"]
        assert "TUNNEL_NAME" not in run.variables
        code, _ = make_table(local)
        assert Phone(local, code, origin=ADDRESS).link == f"{ADDRESS}/t/{code}"
        assert get(f"{local}/page/grant").json()["withheld"]
        server.process.send_signal(signal.SIGINT)
        assert server.wait() == 0
        assert not psutil.pid_exists(run.pid)
    assert server.url == ADDRESS
    for shown in ("█", "Cloudflare carries", "Stopped."):
        assert shown in server.output
    for absent in ("K7M2QX", "has ended", "not connected", "Traceback"):
        assert absent not in server.output


@pytest.mark.slow
def test_a_stubborn_tunnel_ends_when_the_server_is_killed(tmp_path, cloudflared):
    cloudflared.install(CONNECTED, on_sigterm="SIG_IGN")
    with ServerProcess(str(tmp_path / "tables.db"), share=True):
        pid = cloudflared.run().pid
        assert psutil.pid_exists(pid)
    wait_until(lambda: not psutil.pid_exists(pid))


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_the_tunnels_death_is_reported_and_the_server_goes_on(cluster, cloudflared, workers):
    cloudflared.install(CONNECTED)
    with ServerProcess(cluster.new_database(), share=True, workers=workers) as server:
        code, _ = make_table(local := cloudflared.run().arguments[-1])
        assert Phone(local, code).link == f"{ADDRESS}/t/{code}"
        os.kill(cloudflared.run().pid, signal.SIGKILL)
        wait_until(lambda: f"cloudflared stopped, and {ADDRESS} no longer" in server.output)
        wait_until(lambda: Phone(local, code).link == f"{local}/t/{code}")


@pytest.mark.slow
def test_workers_use_the_tunnels_address_and_header(cluster, cloudflared):
    cloudflared.install(CONNECTED)
    db = cluster.new_database()
    with ServerProcess(db, share=True, workers=2, wrong_codes_per_minute=1):
        code, _ = make_table(local := cloudflared.run().arguments[-1])
        assert Phone(local, code).link == f"{ADDRESS}/t/{code}"
        url = f"{local}/api/v1/tables/222222/record"
        answers = [get(url, **{"CF-Connecting-IP": f"203.0.113.{n}"}) for n in (1, 2, 2)]
        assert [answer.status_code for answer in answers] == [404, 404, 429]
    wait_until(lambda: not psutil.pid_exists(cloudflared.run().pid))


@pytest.mark.slow
def test_nothing_is_shared_unless_asked(tmp_path, cloudflared):
    cloudflared.install(CONNECTED)
    with ServerProcess(str(tmp_path / "tables.db")):
        assert not cloudflared.has_run()


def test_a_missing_program_is_told_how_to_install(tmp_path, cloudflared):
    assert "brew install cloudflared" in refusal(tmp_path)
    assert not (tmp_path / "tables.db").exists()


def test_a_server_that_cannot_start_opens_no_tunnel(tmp_path, cloudflared):
    cloudflared.install(CONNECTED)
    assert "leave out --public-url" in refusal(tmp_path, "--public-url", "https://dice.example")
    assert "Cannot use" in refusal(tmp_path, "--db", tmp_path)
    assert not cloudflared.has_run()


def test_a_tunnel_that_fails_says_why(tmp_path, cloudflared):
    cloudflared.install(OFFLINE, seconds=0)
    assert "no such host" in refusal(tmp_path)


@pytest.mark.slow
def test_a_tunnel_that_gives_no_address_is_given_up(tmp_path, cloudflared, monkeypatch):
    monkeypatch.setattr(tunnel, "_ADDRESS_SECONDS", 2)
    cloudflared.install(OFFLINE)
    assert "could not open a tunnel" in refusal(tmp_path)
    assert not psutil.pid_exists(cloudflared.run().pid)


def test_a_tunnel_that_is_slow_to_connect_gets_a_warning(cloudflared, monkeypatch):
    monkeypatch.setattr(tunnel, "_CONNECTION_SECONDS", 0)
    cloudflared.install(GIVEN)
    warnings = []
    with tunnel.open_tunnel("http://127.0.0.1:1", warnings.append, Future()) as address:
        assert address == ADDRESS
    assert [warning.code for warning in warnings] == ["tunnel_slow"]


@pytest.mark.parametrize(
    ("sender", "header", "is_believed"),
    [
        ("127.0.0.1", "CF-Connecting-IP", True),
        ("127.0.0.1", "X-Forwarded-For", False),
        pytest.param(
            *("127.0.0.2", "CF-Connecting-IP", False),
            marks=pytest.mark.skipif(sys.platform != "linux", reason="It has one loopback address"),
        ),
    ],
)
def test_only_the_tunnel_may_say_where_a_visitor_is(
    tmp_path, cloudflared, sender, header, is_believed
):
    cloudflared.install(CONNECTED)
    with (
        running_server(tmp_path, share=True, wrong_codes_per_minute=1) as server,
        httpx.Client(transport=httpx.HTTPTransport(verify=False, local_address=sender)) as client,
    ):
        url = f"{server.url}/api/v1/tables/222222/record"
        answers = [client.get(url, headers={header: f"203.0.113.{n}"}) for n in (1, 2, 2)]
    assert [answer.status_code for answer in answers] == [404, 404 if is_believed else 429, 429]
