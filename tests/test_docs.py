"""The docs' examples run, and their links lead somewhere."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import ENGLISH
from tests.support.server import running_server
from tests.support.terminal import run

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pages_with("pycon")
@pytest.mark.slow
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, page.name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=LOOSELY).run(examples)
    assert outcome.attempted
    assert not outcome.failed


@pages_with("console")
@pytest.mark.slow
def test_terminal_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, shown = example.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "shaizhong"
        done = run(*arguments, COLUMNS="80")
        printed = done.stdout + done.stderr
        assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), printed


@pytest.mark.slow
def test_the_protocols_client_plays_a_round(tmp_path):
    (client,) = blocks(ROOT / "docs" / "protocol.md", "python")
    with running_server(tmp_path) as server:
        server.dice.queue("22334", "66666")
        printed = subprocess.check_output(
            [sys.executable, "-c", client, server.url],
            env=os.environ | ENGLISH | {"no_proxy": "*"},
            text=True,
            timeout=60,
        )
    assert printed == "I lost\n"


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links_lead_somewhere(page):
    links = re.findall(r'\]\(([^)\s]+)\)|src="([^"]+)"', page.read_text("utf-8"))
    for link in map("".join, links):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors_of(target), link


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
