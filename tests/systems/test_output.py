"""Output that cannot be written, and output saved with --out."""

import os
import subprocess
from pathlib import Path

import pytest

from shaizhong.notation import replay
from tests.support.phone import play, seat_people
from tests.support.process import ENGLISH, SHAIZHONG
from tests.support.server import running_server
from tests.support.terminal import complaint, printed

RECORD = "game: dahua\nplayers: 老王, Bo\n老王 rolls 15556\nBo rolls 22346\n老王: 4x2\nBo: open\n"
needs_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full here")


@pytest.fixture(autouse=True)
def evening(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("evening.txt").write_text(RECORD, "utf-8")


def in_shell(line, **streams):
    command = ["sh", "-c", f'exec "$@" {line}', "sh", *SHAIZHONG]
    streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
    done = subprocess.run(command, env=os.environ | ENGLISH, timeout=60, **streams)
    return done.returncode, done.stderr.decode()


@pytest.mark.slow
@needs_full_disk
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("replay evening.txt > /dev/full", "No space left on device"),
        ("play dahua > /dev/full", "No space left on device"),
        ("--version > /dev/full", "No space left on device"),
        ("score zuilu 11111 --json >&-", "Bad file descriptor"),
    ],
)
def test_output_that_fails_gets_one_line(line, reason):
    assert in_shell(line) == (2, f"shaizhong: Cannot write the output: {reason}.\n")


@pytest.mark.slow
@needs_full_disk
def test_a_full_standard_error_changes_no_result():
    assert in_shell("replay nothing.txt 2> /dev/full") == (2, "")
    assert in_shell("play dahua --json 2> /dev/full > result.json") == (0, "")
    assert "totals" in Path("result.json").read_text()


@pytest.mark.slow
@needs_full_disk
def test_a_reader_that_has_left_is_not_complained_of():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert in_shell("replay evening.txt", stdout=pipe) == (1, "")


@pytest.mark.parametrize("command", ["replay evening.txt", "tells evening.txt --json"])
def test_out_holds_what_would_be_printed(command):
    assert printed(*command.split(), "--out", "saved.txt") == ""
    saved = Path("saved.txt").read_text("utf-8")
    assert saved == printed(*command.split()) == printed(*command.split(), "--out", "-")
    assert "老王" in saved


@pytest.mark.slow
def test_export_saves_a_record_that_reads_back(tmp_path):
    with running_server(tmp_path) as server:
        code, phones = seat_people(server.url, ["老王", "Bo"])
        phones[0].do("start", round=1)
        play(phones, (0, "3x3"), (1, "open"))
        printed("export", code, "--db", server.db, "--out", "table.txt")
    assert replay(Path("table.txt").read_text("utf-8")).record.rounds[0].players == ("老王", "Bo")


def test_out_replaces_no_file_and_a_failure_leaves_none():
    assert "Give --out a new file" in complaint("replay", "evening.txt", "--out", "evening.txt")
    assert Path("evening.txt").read_text("utf-8") == RECORD
    assert "Cannot write" in complaint("replay", "evening.txt", "--out", "nowhere/saved.txt")
    assert "Cannot read" in complaint("replay", "nothing.txt", "--out", "saved.txt")
    assert not Path("saved.txt").exists()
