"""The hosting page's nginx configuration, in a real nginx."""

import re
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.support.needs import need
from tests.support.phone import PATIENCE, Phone, get, play
from tests.support.postgres import free_port
from tests.support.server import running_server, wait_until

pytestmark = pytest.mark.slow

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
HOST = "dice.example"
#: What matters of Debian's own files: both logs are on, and a default site takes port 80.
AROUND = """
daemon off;
pid nginx.pid;
error_log error.log;
{top}
http {{
    access_log access.log;
    {temporary_paths}
    server {{
        listen 127.0.0.1:{plain} default_server;
        listen 127.0.0.1:{plain_v6} default_server;
    }}
    {sites}
}}
"""


@pytest.fixture
def folder(tmp_path):
    need(NGINX and shutil.which("openssl"), "nginx or openssl")
    certify = (
        "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
        f"-subj /CN={HOST} -addext subjectAltName=IP:127.0.0.1 -keyout {HOST}.key -out {HOST}.pem"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    return tmp_path


@contextmanager
def running_nginx(folder, upstream):
    """Only the addresses and the certificate's place differ from the page."""
    page = (Path(__file__).parents[2] / "docs/hosting.md").read_text(encoding="utf-8")
    sites, top = re.findall(r"```nginx\n(.*?)```", page, re.DOTALL)
    secure, plain, plain_v6 = free_port(), free_port(), free_port()
    sites = re.sub(r"/etc/ssl/(private/)?", "", sites).replace(":8866", f":{upstream}")
    sites = sites.replace("listen 443", f"listen 127.0.0.1:{secure}")
    sites = sites.replace("listen 80", f"listen 127.0.0.1:{plain}")
    # Not every machine has IPv6, so other ports stand in for it.
    sites = sites.replace("[::]:443", f"127.0.0.1:{free_port()}")
    sites = sites.replace("[::]:80", f"127.0.0.1:{plain_v6}")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = " ".join(f"{kind}_temp_path temporary;" for kind in kinds)
    text = AROUND.format(
        top=top, sites=sites, plain=plain, plain_v6=plain_v6, temporary_paths=paths
    )
    (folder / "nginx.conf").write_text(text, encoding="utf-8")
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as nginx:

        def is_listening():
            assert nginx.poll() is None
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", plain)):
                return True

        try:
            wait_until(is_listening)
            yield SimpleNamespace(
                port=secure,
                url=f"https://127.0.0.1:{secure}",
                plain_url=f"http://127.0.0.1:{plain}",
                plain_v6_url=f"http://127.0.0.1:{plain_v6}",
                trust=ssl.create_default_context(cafile=folder / f"{HOST}.pem"),
            )
        finally:
            nginx.terminate()


def test_a_round_is_played_through_it_and_no_log_has_the_code(folder):
    behind = {"public_url": f"https://{HOST}", "trusted_proxies": "127.0.0.1"}
    with ExitStack() as serving:
        server = serving.enter_context(running_server(folder, **behind))
        with (
            running_nginx(folder, server.port) as nginx,
            httpx.Client(verify=nginx.trust, trust_env=False, timeout=PATIENCE) as browser,
        ):
            made = browser.post(f"{nginx.url}/api/v1/tables", json={"name": "A"}).json()
            code, secure = made["code"], {"ssl": nginx.trust, "origin": f"https://{HOST}"}
            a, b = (Phone(nginx.url, code, token, **secure) for token in (made["token"], None))
            assert b.link == f"https://{HOST}/t/{code}"
            b.do("join", name="B")
            a.do("start", round=1)
            play([a, b], (0, "3x3"), (1, "open"))
            for url in (nginx.plain_url, nginx.plain_v6_url):
                assert get(f"{url}/t/{code}", Host=HOST).headers["location"] == b.link
            serving.close()
            assert browser.get(f"{nginx.url}/t/{code}").status_code == 502
            get(f"{nginx.plain_url}/another-site")
    for log in ("access.log", "error.log"):
        assert "another-site" in (logged := (folder / log).read_text())
        assert code not in logged
