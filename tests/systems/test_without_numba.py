"""Where Numba is missing or does not load, only what must be compiled is lost."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.phone import Phone, get, make_table
from tests.support.process import ServerProcess
from tests.support.server import wait_until

pytestmark = pytest.mark.slow

RECORD = """game: dahua
players: Lan, Bo
Lan rolls 15556
Bo rolls 22346
Lan: four 2s
Bo: four 5s
Lan: open
"""
WORKING = [
    "advise --dice 13356 --calls 3x3,3x5",
    "review evening.txt",
    "puzzle --seed 2",
    "puzzle --record evening.txt --player Lan",
    "arena master shark --rounds 3",
    "tells evening.txt",
    "explore --calls 3x3 --rules dice=2",
]
REFUSED = [
    "solve",
    "certify",
    "explore --book dahua.book",
    "advise --dice 13356 --book dahua.book",
]
IN_ONE_PROCESS = """
import json, sys
from shaizhong.solver import find_book
from tests.support.terminal import run
find_book("dahua").save("dahua.book")
results = {command: run(*command.split(), "--json") for command in sys.argv[1:]}
print(json.dumps({command: [r.exit_code, r.stdout, r.stderr] for command, r in results.items()}))
"""
#: A module to put first on the path, which reaches the server's workers too.
FAULTS = {
    "missing": ("sitecustomize.py", "import sys; sys.modules['numba'] = None"),
    "broken": ("numba.py", "raise OSError('Could not load llvmlite.dll.\\nMore words.')"),
}


@pytest.fixture
def spoil_numba(tmp_path, monkeypatch):
    def spoil(fault):
        name, source = FAULTS[fault]
        (tmp_path / name).write_text(source)
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))

    return spoil


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("missing", "is not installed."), ("broken", "does not load: Could not load llvmlite.dll.")],
)
def test_the_coach_estimates_and_the_solver_says_why_not(fault, cause, spoil_numba, tmp_path):
    spoil_numba(fault)
    (tmp_path / "evening.txt").write_text(RECORD)
    working = WORKING if fault == "missing" else WORKING[:2]
    command = [sys.executable, "-c", IN_ONE_PROCESS, *working, *REFUSED]
    results = json.loads(subprocess.check_output(command, cwd=tmp_path, timeout=120))

    assert {each: results[each][2] for each in working if results[each][0]} == {}
    advice, review = (json.loads(results[each][1]) for each in working[:2])
    assert advice["source"] == "estimate"
    assert ("need Numba" in advice["note"]) == (fault == "missing")
    assert review["moves"][-1]["grade"] == "blunder"
    for each in REFUSED:
        status, printed, said = results[each]
        assert (status, printed, said.count("\n")) == (2, "", 1)
        assert f"This needs Numba, which {cause}" in said


def test_a_table_has_its_book_bot_and_hints(spoil_numba, tmp_path):
    spoil_numba("missing")
    with ServerProcess(tmp_path / "tables.db") as server:
        code, token = make_table(server.url, bots=["master"], start=True)
        phone = Phone(server.url, code, token)

        def settled(what):
            def ask():
                answer = get(f"{server.url}/page/tables/{code}/{what}", token).json()
                return not answer["pending"] and answer

            return wait_until(ask, what)

        while not phone.you["calls"] and "open" not in phone.you["actions"]:
            phone.ask("move", move="keep") if "keep" in phone.you["actions"] else phone.next()
        hint = settled("hint")["advice"]
        assert (hint["source"], hint["notes"][-1]["code"]) == ("estimate", "no_numba")
        assert (
            get(f"{server.url}/page/explore/advice?dice=13356").json()["advice"]["source"]
            == "estimate"
        )
        phone.close()
    assert "ERROR" not in server.output
