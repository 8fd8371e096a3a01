"""A private PostgreSQL cluster on loopback, and a PgBouncer to put before it."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.support.needs import need
from tests.support.server import wait_until

# Neither program runs as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def postgres_programs():
    """The folder with ``initdb``, if there is one. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return Path(found).resolve().parent if found else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self._data = folder / "data"
        self._port = free_port()
        self._numbers = count(1)
        if _USER:
            shutil.chown(folder, _USER)
        self._run("initdb", "-U", "dice", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self._port}\nlisten_addresses = '127.0.0.1'\n")
            settings.write("unix_socket_directories = ''\n")

    @property
    def pid(self):
        return int((self._data / "postmaster.pid").read_text().split()[0])

    def start(self):
        self._run("pg_ctl", "start", "--wait", "-l", self._data / "log")

    def crash(self):
        """Stop without a shutdown, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "-m", "immediate")

    def new_database(self, encoding="UTF8"):
        name = f"tables_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://dice@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self._data, *arguments]
        done = subprocess.run(command, user=_USER, cwd=self._data.parent, capture_output=True)
        assert done.returncode == 0, done.stderr


@contextmanager
def running_cluster():
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(folder))
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()


@contextmanager
def through_pgbouncer(db):
    """The database's URL by way of a session pooler that rewrites ``application_name``."""
    need(program := shutil.which("pgbouncer"), "PgBouncer")
    direct, port = urlsplit(db), free_port()

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (settings := Path(folder, "pgbouncer.ini")).write_text(
            f"[databases]\n* = host=127.0.0.1 port={direct.port} user={direct.username}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = session\napplication_name_add_host = 1\n"
        )
        settings.chmod(0o644)
        with subprocess.Popen([program, "--quiet", settings], user=_USER, cwd=folder) as process:
            try:
                wait_until(is_listening, "PgBouncer")
                yield db.replace(f":{direct.port}/", f":{port}/")
            finally:
                process.kill()
