"""``shaizhong solve`` and ``shaizhong certify``."""

import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shaizhong.games import Call
from tests.solver.made import book_of
from tests.support.terminal import complaint, fields, printed

SMALL = "joker dice=1"


def test_what_is_solved_is_certified_by_its_file_or_its_rules():
    solved = fields("solve", "--rules", SMALL, "--target", 0.001)
    assert solved["value"][0] <= -7 / 327 <= solved["value"][1]
    assert solved["exploitability"] <= 0.001
    assert (solved["stopped"], solved["state"]) == ("target", None)
    for naming in ([solved["out"]], ["--rules", SMALL], [solved["out"], "--rules", SMALL]):
        certified = fields("certify", *naming)
        assert (certified["value"], certified["as_stated"]) == (solved["value"], True)


def test_people_are_told_why_it_stopped_and_how_to_carry_on():
    text = printed("solve", "--rules", "club", "--seconds", 0)
    assert "time limit" in text
    assert "club.book.state" in text
    assert "时间上限" in printed("solve", "--rules", "club", "--seconds", 0, "--lang", "zh-Hans")


def test_a_false_claim_is_pointed_out(tmp_path):
    book_of(SMALL, [(1, Call(2, 6), dict.fromkeys(range(6), 1))]).save(tmp_path / "a.book")
    assert "states otherwise" in printed("certify", tmp_path / "a.book")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve --rules nonsense", "nonsense"),
        ("solve --rules dice=2,2,2", "for two players"),
        ("solve --target -1", "target must be 0 or more"),
        ("solve --target nan", "target must be 0 or more"),
        ("solve --seconds -1", "seconds must be 0 or more"),
        ("solve --threads 0", "threads must be from 1"),
        ("solve --out nowhere/a.book", "Cannot write"),
        ("solve --out notes.txt", "is not a book"),
        ("solve --out .", "is not a book"),
        ("certify notes.txt", "not a Shaizhong book"),
        ("certify none.book", "Cannot read"),
        ("certify --rules fei=double", "no book"),
    ],
)
def test_bad_input_is_refused_at_once(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert cause in complaint(*arguments.split())
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_read_only_home_is_named_as_the_cause(user_books, monkeypatch):
    reason = os.strerror(errno.EROFS)

    def refuse(*_, **__):
        raise OSError(errno.EROFS, reason)

    # Permissions would not stop root.
    monkeypatch.setattr(Path, "mkdir", refuse)
    said = complaint("solve", "--rules", SMALL)
    assert f"{user_books}: {reason}. Choose another place with --out." in said


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process a Ctrl-C")
def test_progress_is_shown_and_ctrl_c_keeps_the_book(tmp_path):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from shaizhong._cli import main; from shaizhong._cli.commands import solve\n"
        "solve._LOG_SECONDS = 0.3; main()"
    )
    arguments = ["solve", "--target", "0", "--out", tmp_path / "a.book", "--json", "--lang", "en"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, *arguments], **pipes) as process:
        progress = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert "exploitability" in progress
    assert (process.returncode, result["stopped"]) == (130, "interrupt")
    assert fields("certify", tmp_path / "a.book")["value"] == result["value"]
