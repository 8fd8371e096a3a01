"""``shaizhong solve`` and ``shaizhong certify``."""

import csv
import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shaizhong.games import Call
from shaizhong.solver import Book, _format
from tests.solver.made import book_of
from tests.support.terminal import complaint, fields, printed, run

pytestmark = pytest.mark.slow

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
    text, as_json = (run("certify", tmp_path / "a.book", *flags) for flags in ([], ["--json"]))
    assert "states otherwise" in text.stdout
    assert json.loads(as_json.stdout)["as_stated"] is False
    assert (text.exit_code, as_json.exit_code) == (1, 1)


@pytest.mark.parametrize(
    ("below", "above", "status"), [(0.1, 0.1, 0), (0.1, 0, 0), (0.1, -1e-6, 1), (-1e-6, 0.1, 1)]
)
def test_certify_fails_only_if_a_seat_does_worse_than_stated(
    tmp_path, solved, below, above, status
):
    book = solved(SMALL)
    low, high = book.guarantee.value
    strategies = [book._strategy(seat) for seat in (0, 1)]
    restated = _format.encode(book.rules, strategies, (low - below, high + above))
    Book(restated).save(tmp_path / "a.book")
    result = run("certify", tmp_path / "a.book")
    assert (result.exit_code, "Do not rely" in result.stdout) == (status, bool(status))


@pytest.mark.parametrize("flags", [[], ["--restart"]])
@pytest.mark.parametrize("rules", [SMALL, "dudo dice=1"])
def test_a_better_book_is_kept_and_a_worse_one_replaced(tmp_path, rules, flags):
    out = tmp_path / "a.book"
    solving = ("solve", "--rules", rules, "--out", out, *flags)
    printed(*solving, "--seconds", 0)
    assert fields(*solving, "--target", 0.001)["out"] == str(out)
    good = out.read_bytes()
    out.with_name("a.book.state").unlink()
    assert "already have a better book" in printed(*solving, "--seconds", 0)
    assert fields(*solving, "--seconds", 0)["out"] is None
    assert out.read_bytes() == good


@pytest.mark.parametrize("other", [SMALL, "dudo dice=1 dice-left=1,1"])
def test_restart_replaces_a_better_book_of_other_rules(tmp_path, other):
    out = tmp_path / "a.book"
    fields("solve", "--rules", "dudo dice=1", "--target", 0.001, "--out", out)
    hasty = fields("solve", "--rules", other, "--seconds", 0, "--out", out, "--restart")
    assert str(Book.load(out).rules) == hasty["rules"]


def test_a_later_releases_book_is_not_replaced_unasked(tmp_path):
    later = _format._PREFIX.pack(_format.MAGIC, _format.VERSION + 1, 0)
    (out := tmp_path / "a.book").write_bytes(later)
    assert "Upgrade Shaizhong" in complaint("solve", "--rules", SMALL, "--out", out)
    assert out.read_bytes() == later


def test_a_csv_of_unsettled_figures_says_so_and_leaves_out_what_the_text_does(tmp_path):
    printed("solve", "--rules", "dice=2 opening=any", "--seconds", 0, "--out", tmp_path / "a.book")
    result = run("explore", "--book", tmp_path / "a.book", "--csv")
    assert "It is very rough" in result.stderr
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert {(row["win"], row["value"], row["rough"]) for row in rows} == {("", "", "1")}
    assert all(0 <= float(row["probability"]) <= 1 for row in rows)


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
