"""Colours and the QR code, on a made-up Windows console."""

import io
import re
import sys
from contextlib import suppress

import pytest
import segno

from shaizhong import _cli
from shaizhong._cli import streams
from shaizhong._cli.commands import serve
from shaizhong._settings import Settings

URL = "http://192.168.100.105:8866"
SQUARES = [list(row) for row in segno.make(URL, micro=False).matrix_iter(border=2)]
READS_ESCAPES = 0x4
LIGHT_HALVES = {"█": (1, 1), "▀": (1, 0), "▄": (0, 1), " ": (0, 0)}


class Console(io.StringIO):
    """Standard output, and the part of kernel32 that rules it."""

    encoding = "utf-8"

    def __init__(self, code_page, is_legacy):
        super().__init__()
        self.code_page, self.is_legacy = code_page, is_legacy
        self.modes = {1: 0x3, 2: 0x3}

    def isatty(self):
        return True

    def write(self, text):
        assert "\x1b" not in text or self.modes[1] & READS_ESCAPES, "it would show as ←[97m"
        return super().write(text)

    def GetStdHandle(self, number):
        return {-11: 1, -12: 2}[number]

    def GetConsoleMode(self, handle, mode):
        mode.contents.value = self.modes[handle.value]
        return True

    def SetConsoleMode(self, handle, mode):
        if not self.is_legacy:
            self.modes[handle.value] = mode
        return not self.is_legacy

    def GetConsoleOutputCP(self):
        return self.code_page


@pytest.fixture
def start_on(monkeypatch):
    """Gives the console, once the command has said where the table is."""
    monkeypatch.delenv("WT_SESSION", raising=False)

    def start(code_page=437, is_legacy=False):
        console = Console(code_page, is_legacy)
        with monkeypatch.context() as patch, suppress(SystemExit):
            patch.setattr(streams, "_kernel32", lambda: console)
            patch.setattr(sys, "stdout", console)
            patch.setattr(sys, "stderr", io.StringIO())
            patch.setattr(sys, "argv", ["shaizhong", "serve"])
            announce = lambda **_: serve._announce(Settings(public_url=URL), 8866, "tables.db")  # noqa: E731
            patch.setattr(serve.serve_command, "callback", announce)
            _cli.main()
        return console

    return start


def squares_in_blocks(text):
    rows = re.findall(r"^  ([█▀▄ ]{20,})$", re.sub(r"\x1b\[\d+m", "", text), re.M)
    halves = [[1 - LIGHT_HALVES[cell][half] for cell in row] for row in rows for half in (0, 1)]
    return halves[: len(SQUARES)]


def test_the_console_is_asked_to_read_colours_before_any_are_sent(start_on):
    console = start_on()
    assert console.modes == {1: 0x7, 2: 0x7}
    assert "\x1b[97m" in console.getvalue()
    assert squares_in_blocks(console.getvalue()) == SQUARES


def test_a_console_that_cannot_gets_the_code_without_colours(start_on):
    assert squares_in_blocks(start_on(is_legacy=True).getvalue()) == SQUARES


def test_a_chinese_console_gets_the_code_last_and_in_coloured_spaces(start_on, monkeypatch):
    last_rows = start_on(936).getvalue().splitlines()[-len(SQUARES) :]
    backgrounds = [re.findall(r"\x1b\[(40|107)m  ", row) for row in last_rows]
    assert [[int(colour == "40") for colour in row] for row in backgrounds] == SQUARES

    monkeypatch.setenv("WT_SESSION", "1")
    assert squares_in_blocks(start_on(936).getvalue()) == SQUARES
