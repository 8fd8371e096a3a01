"""Caddy on loopback, with certificates from its own authority, which no trust store is given."""

import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

from tests.support.needs import need
from tests.support.postgres import free_port
from tests.support.server import wait_until

CADDYFILE = (Path(__file__).parents[2] / "Caddyfile").read_text(encoding="utf-8")
_OFFLINE = """{
    admin off
    local_certs
    skip_install_trust
    default_bind 127.0.0.1
    auto_https disable_redirects
"""


@contextmanager
def running_caddy(folder, caddyfile, host, port):
    """``{$DOMAIN}`` is this host and port. The file must begin with its global options."""
    need(program := shutil.which("caddy"), "Caddy")
    assert caddyfile.startswith("{\n")
    text = f"{_OFFLINE}http_port {free_port()}{caddyfile[1:]}"
    (folder / "Caddyfile").write_text(text, encoding="utf-8")
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    variables = os.environ | homes | {"DOMAIN": f"{host}:{port}"}
    authority, log = folder / "caddy/pki/authorities/local/root.crt", folder / "caddy.log"

    def trust_once_certified():
        assert caddy.poll() is None, log.read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as plain:
            trust = ssl.create_default_context(cafile=authority)
            trust.wrap_socket(plain, server_hostname=host).close()
            return trust

    with (
        log.open("w") as output,
        subprocess.Popen([program, "run"], cwd=folder, env=variables, stderr=output) as caddy,
    ):
        try:
            yield SimpleNamespace(trust=wait_until(trust_once_certified, "Caddy"), log=log)
        finally:
            caddy.kill()
