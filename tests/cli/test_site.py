"""What ``shaizhong site`` writes, and what it leaves alone."""

import json
import re

import pytest

from shaizhong._server.page import files
from tests.support.terminal import complaint, fields, printed


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


@pytest.fixture
def upgrade(monkeypatch):
    """Has the next run write another edition."""
    later = {
        name.replace(files.edition(), "later"): body.replace(files.edition().encode(), b"later")
        for name, body in files.site_files().items()
    }
    return lambda: monkeypatch.setattr("shaizhong._cli.commands.site.site_files", lambda: later)


def test_every_file_that_a_page_or_the_service_worker_names_is_written(tmp_path):
    site = tmp_path / "new" / "folder"
    written = fields("site", site)["files"]
    assert {"index.html", "cup/index.html", "rules/dudo/index.html"} < set(written)
    for page in (site / name for name in written if name.endswith("index.html")):
        base, *named = re.findall(r' (?:href|src)="([^"]+)"', page.read_text("utf-8"))
        assert (page.parent / base).resolve() == site.resolve()
        assert set(named) <= set(written)
    worker = (site / "service-worker.js").read_text("utf-8")
    given = json.loads(re.match(r"const GIVEN = (.*);", worker)[1])
    assert {f"static/{given['edition']}/{name}" for name in given["files"]} < set(written)


def test_a_second_run_replaces_the_old_edition_and_keeps_everybody_elses_files(tmp_path, upgrade):
    (tmp_path / "CNAME").write_text("dice.example.org")
    assert "Wrote" in printed("site", tmp_path)
    old = tmp_path / "static" / files.edition()
    (old / "style.css").write_text("edited")
    (old / "notes.txt").write_text("mine")
    upgrade()
    printed("site", tmp_path)
    assert "static/later/" in (tmp_path / "index.html").read_text("utf-8")
    assert (tmp_path / "CNAME").read_text() == "dice.example.org"
    assert sorted(path.name for path in old.iterdir()) == ["notes.txt", "style.css"]


@pytest.mark.parametrize("name", ["index.html", "cup", "static", ".shaizhong-site.json"])
def test_nothing_is_written_if_somebody_elses_file_is_in_the_way(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert f"{name} is in the way" in complaint("site", tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_a_file_of_the_site_that_was_edited_is_not_replaced(tmp_path):
    printed("site", tmp_path)
    (tmp_path / "index.html").write_text("edited")
    before = contents(tmp_path)
    assert "index.html" in complaint("site", tmp_path)
    assert contents(tmp_path) == before


def test_a_link_is_not_followed_out_of_the_folder(tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    site.mkdir()
    elsewhere.mkdir()
    (site / "cup").symlink_to(elsewhere)
    assert "cup" in complaint("site", site)
    assert contents(tmp_path) == {}


def test_a_folder_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "is a file" in complaint("site", tmp_path / "file")
    assert contents(tmp_path) == {"file": b"mine"}
