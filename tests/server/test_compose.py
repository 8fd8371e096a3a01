"""The compose file as docker-compose reads it, and the Caddyfile in a real Caddy."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.caddy import CADDYFILE, running_caddy
from tests.support.needs import need
from tests.support.phone import PATIENCE, Phone, play
from tests.support.postgres import free_port
from tests.support.server import running_server

pytestmark = pytest.mark.slow


def compose_config(domain):
    need(program := shutil.which("docker-compose"), "docker-compose")
    return subprocess.run(
        [program, "--file", Path(__file__).parents[2] / "compose.yaml", "config"],
        env=os.environ | {"DOMAIN": domain},
        capture_output=True,
        text=True,
    )


def test_the_compose_file_needs_a_domain_and_nothing_else():
    read = compose_config("dice.example")
    assert read.returncode == 0, read.stderr
    assert "SHAIZHONG_PUBLIC_URL: https://dice.example\n" in read.stdout
    assert " DOMAIN: dice.example\n" in read.stdout
    # Whoever reached that port directly could claim any address.
    assert "8866" not in read.stdout
    assert "set DOMAIN" in compose_config("").stderr


def test_a_round_is_played_through_the_caddyfile_and_its_log_has_no_code(tmp_path):
    url = f"https://localhost:{(port := free_port())}"
    behind = {"public_url": url, "trusted_proxies": "127.0.0.1", "wrong_codes_per_minute": 1}
    with ExitStack() as serving:
        server = serving.enter_context(running_server(tmp_path, **behind))
        caddyfile = CADDYFILE.replace("shaizhong:8866", f"127.0.0.1:{server.port}")
        with (
            running_caddy(tmp_path, caddyfile, "localhost", port) as caddy,
            httpx.Client(verify=caddy.trust, trust_env=False, timeout=PATIENCE) as browser,
        ):
            made = browser.post(f"{url}/api/v1/tables", json={"name": "A"}).json()
            code, secure = made["code"], {"ssl": caddy.trust, "origin": url}
            a, b = (Phone(url, code, token, **secure) for token in (made["token"], None))
            assert b.link == f"{url}/t/{code}"
            b.do("join", name="B")
            a.do("start", round=1)
            play([a, b], (0, "3x3"), (1, "open"))

            # Caddy replaces the address that a visitor claims, so a new one buys no more guesses.
            guess = f"{url}/api/v1/tables/222222/record"
            claims = ({"X-Forwarded-For": f"203.0.113.{n}"} for n in (1, 2))
            assert [browser.get(guess, headers=claim).status_code for claim in claims] == [404, 429]

            serving.close()
            assert browser.get(b.link).status_code == 502
    assert "serving initial configuration" in caddy.log.read_text()
    assert code not in caddy.log.read_text()
