"""Build the Dockerfile without Docker, play a round in the image, restart it, and find the table.

    python -m scripts.check_image [FOLDER]

It needs root, Debian's buildah and debootstrap, and about 4 GB of disk. The base is a Debian made
by debootstrap. With a FOLDER, that base is kept there for the next run.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.support.phone import Phone, get, play, seat_people
from tests.support.postgres import free_port
from tests.support.server import wait_until

ROOT = Path(__file__).parents[1]
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
USER = 10001


class Buildah:
    """With a store of its own, and no need of namespaces or overlays."""

    def __init__(self, folder: Path) -> None:
        store = ["--root", folder / "store", "--runroot", folder / "run"]
        self.command = ["buildah", *store, "--storage-driver", "vfs"]

    def __call__(self, *arguments: str | Path) -> str:
        return subprocess.check_output([*self.command, *arguments], text=True).strip()


def make_base(buildah: Buildah, debian: Path) -> None:
    if not debian.exists():
        python = "--include=python3-venv,ca-certificates"
        bootstrap = ["debootstrap", "--variant=minbase", python, "bookworm", debian]
        subprocess.run(bootstrap, check=True, stdout=subprocess.DEVNULL)
    # pip then trusts whatever index this machine does.
    shutil.copy(CERTIFICATES, debian / CERTIFICATES.lstrip("/"))
    base = buildah("from", "scratch")
    buildah("add", "--quiet", base, debian, "/")
    path = "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    buildah("config", "--env", path, "--env", f"PIP_CERT={CERTIFICATES}", base)
    buildah("commit", "--quiet", "--rm", base, "base")


class Container:
    """A fresh container of the image, with a folder as its volume."""

    def __init__(self, buildah: Buildah, volume: Path) -> None:
        name, port = buildah("from", "--pull-never", "shaizhong"), free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._config = json.loads(buildah("inspect", name))["Docker"]["config"]
        # buildah 1.28 would mount an empty volume of its own over the folder that it is given.
        assert list(self._config["Volumes"]) == ["/data"]
        buildah("config", "--volume", "/data-", name)
        self._cache = Path(buildah("mount", name), "var/cache/shaizhong")
        variables = [f"PORT={port}", "SHAIZHONG_HOST=127.0.0.1", "SHAIZHONG_PORT=tcp://127.0.0.1:1"]
        options = ["--isolation=chroot", f"--volume={volume}:/data"]
        options += [f"--env={variable}" for variable in variables]
        self._run = [*buildah.command, "run", *options, name, "--"]

    def run(self, *command: str) -> int:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.run([*self._run, *command], **quiet).returncode

    def is_healthy(self) -> bool:
        return self.run(*self._config["Healthcheck"]["Test"][1:]) == 0

    def compiled(self) -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in self._cache.rglob("*.nb?")}

    @contextmanager
    def serving(self) -> Iterator[None]:
        assert not self.is_healthy()
        with subprocess.Popen([*self._run, *self._config["Cmd"]], stdout=subprocess.PIPE) as runner:

            def is_ready() -> bool:
                assert runner.poll() is None
                with suppress(httpx.TransportError):
                    return get(f"{self.url}/healthz").is_success
                return False

            family = psutil.Process(runner.pid).children
            try:
                wait_until(is_ready, "the server", 120)
                server = next(each for each in family(recursive=True) if each.name() == "shaizhong")
                assert server.uids().real == USER
                assert self.is_healthy()
                yield
                server.terminate()
                assert b"Stopped." in runner.communicate(timeout=20)[0]
                assert runner.returncode == 0
            finally:
                with suppress(psutil.NoSuchProcess):
                    for process in family(recursive=True):
                        process.kill()


def check(folder: Path, debian: Path) -> None:
    buildah = Buildah(folder)
    make_base(buildah, debian)
    # Only Docker's format keeps a health check.
    options = ["--isolation=chroot", "--format=docker", "--pull-never", "--tag=shaizhong"]
    buildah("build", *options, "--build-arg=BASE=localhost/base", ROOT)
    print("The image is built.")
    (volume := folder / "volume").mkdir()
    os.chown(volume, USER, USER)

    first = Container(buildah, volume)
    compiled = first.compiled()
    with first.serving():
        code, (ann, bo) = seat_people(first.url, ["Ann", "Bo"], rules="dahua dice=3", hints=True)
        ann.do("start", round=1)
        play([ann, bo], (0, "3x3"))
        hint = f"{first.url}/page/tables/{code}/hint"
        wait_until(lambda: not get(hint, bo.token).json()["pending"], "a hint", 120)
        assert get(hint, bo.token).json()["advice"]["source"] not in ("book", "estimate")
        play([ann, bo], (1, "open"))
        record = get(f"{first.url}/api/v1/tables/{code}/record").text
    assert (volume / "shaizhong/tables.db").exists()
    print("A round was played, as a plain user, and the server stopped cleanly.")
    assert first.run("shaizhong", "solve", "--rules", "dudo dice=2", "--seconds", "1") == 0
    assert compiled
    assert first.compiled() == compiled
    print(f"The hint and a solve compiled nothing: the image has {len(compiled)} cached files.")

    second = Container(buildah, volume)
    with second.serving():
        assert Phone(second.url, code, bo.token).you["player"] == bo.you["player"]
        assert get(f"{second.url}/api/v1/tables/{code}/record").text == record
    print("A new container on the same volume has the table, and Bo's seat.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        check(Path(scratch), Path(sys.argv[1] if sys.argv[1:] else scratch, "debian"))
