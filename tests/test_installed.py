"""The package as users get it: outside the checkout, with only the files that it ships."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.support.needs import need
from tests.support.phone import Phone, get, make_table
from tests.support.process import ServerProcess

ROOT = Path(__file__).parents[1]


def pip(command, *arguments):
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", command, "-q", *offline, *arguments], check=True)


def built_wheel(folder):
    pip("wheel", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    need(shutil.which("git") and (ROOT / ".git").exists(), "git, with this project's history,")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
@pytest.mark.slow
def test_an_installed_copy_serves_and_plays(source, tmp_path, monkeypatch):
    site = tmp_path / "site"
    pip("install", "--target", site, source(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.chdir(tmp_path)
    where = [sys.executable, "-c", "import shaizhong; print(shaizhong.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(site))
    assert list(site.glob("shaizhong/solver/books/dahua*"))

    with ServerProcess(
        "tables.db", program=[shutil.which("shaizhong", path=site / "bin")]
    ) as server:
        files = re.findall(r'(?:src|href)="([^"]*static/[^"]+)"', get(server.url).text)
        assert len(files) >= 2
        assert {get(urljoin(server.url, path)).status_code for path in files} == {200}
        for game, rules in [("dahua", ""), ("zuilu", "turns=1"), ("chuhong", "turns=1")]:
            code, token = make_table(
                server.url, game=game, rules=rules, bots=["master"], start=True
            )
            phone = Phone(server.url, code, token)
            while phone.round["phase"] != "over":
                if moves := phone.you["actions"] + phone.you["calls"]:
                    phone.ask("move", move=moves[0])
                else:
                    phone.next()
    assert "ERROR" not in server.output
