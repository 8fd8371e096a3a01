"""``shaizhong play`` on a real terminal, where people pass the keyboard round."""

import os
import re
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from shaizhong.notation import replay

pytest.importorskip("termios", reason="this system has no pseudo-terminals")

SECOND_SCREEN = re.compile(r"\x1b\[\?1049h(.*?)\x1b\[\?1049l", re.DOTALL)


class Terminal:
    def __init__(self, process, descriptor):
        self._process, self._descriptor, self._output = process, descriptor, b""

    @property
    def shown(self):
        return self._output.decode(errors="ignore")

    def wait_for_prompt(self):
        start = len(self._output)
        while not self._output[start:].endswith(b"> "):
            assert select.select([self._descriptor], [], [], 60)[0], self.shown
            self._output += os.read(self._descriptor, 65536)

    def type(self, *lines):
        for line in lines:
            os.write(self._descriptor, f"{line}\n".encode())
            self.wait_for_prompt()

    def interrupt(self):
        self._process.send_signal(signal.SIGINT)
        # Readline sleeps through a signal that comes just after its prompt, until a line ends.
        os.write(self._descriptor, b"\n")
        return self._process.wait(60)


def heed_interrupts():
    """Tests that are run in the background inherit an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def playing(*args):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "shaizhong", "play", "dahua", "--lang", "en", *map(str, args)]
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PYTHONUTF8": "1", "COLUMNS": "80"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=env, preexec_fn=heed_interrupts, **streams) as process:
        os.close(theirs)
        try:
            terminal = Terminal(process, ours)
            terminal.wait_for_prompt()
            yield terminal
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize(
    ("options", "first_looks"),
    [([], []), (["--rules", "club"], ["Ana", "Bo"]), (["--name", "Cy"], ["Ana", "Bo", "Cy"])],
    ids=["two", "re-shakes", "three"],
)
@pytest.mark.slow
def test_each_persons_dice_are_gone_before_the_next_takes_the_keyboard(options, first_looks):
    with playing("--name", "Ana", "--name", "Bo", *options, "--seed", 1) as terminal:
        terminal.type(*["", ""] * len(first_looks))  # each looks, and hides
        terminal.type("", "4x2", "", "dice", "4x3")
        private = SECOND_SCREEN.findall(terminal.shown)
        owners = [set(re.findall(r"(Ana|Bo|Cy), your dice", text)) for text in private]
        assert owners == [{name} for name in (*first_looks, "Ana", "Bo")]
        public = SECOND_SCREEN.sub("", terminal.shown)
        assert "four 3s" in public
        assert "●" not in public
        assert "your dice" not in public
        terminal.type("open")
        assert "●" in SECOND_SCREEN.sub("", terminal.shown)


@pytest.mark.slow
def test_a_person_cuts_in_before_a_bot_and_the_record_survives_ctrl_c(tmp_path):
    path = tmp_path / "record.txt"
    with playing("--bots", 2, "--seed", 1, "--save", path) as terminal:
        terminal.type("4x3")
        assert terminal.shown.endswith("cut in (open)> ")
        terminal.type("open")
        assert "Bot 1 called four 4s. You opened." in terminal.shown
        assert replay(path.read_bytes()).totals["You"].lost == 1
        terminal.type("")
        assert terminal.interrupt() == 130
    assert replay(path.read_bytes()).totals["You"].lost == 1


@pytest.mark.slow
def test_a_person_says_exact_before_a_bots_turn():
    with playing("--bots", 2, "--rules", "dudo", "--seed", 1) as terminal:
        terminal.type("2x3")
        assert terminal.shown.endswith("cut in (exact)> ")
        terminal.type("calza")
        assert "You said exact." in terminal.shown
