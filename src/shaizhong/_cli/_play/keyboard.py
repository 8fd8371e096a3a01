"""Reading what people type, or what a script pipes in."""

import importlib
import sys
import time
from contextlib import suppress
from typing import Final

from shaizhong._cli._games import part_for
from shaizhong._cli._play.session import Session
from shaizhong._cli._screen import Screen
from shaizhong._cli.options import language, words
from shaizhong._text import quotable
from shaizhong.errors import ShaizhongError
from shaizhong.notation._internal import LONGEST_LINE, bare

_BOT_PAUSE_SECONDS: Final = 0.6
_REQUESTS: Final = {
    word: request
    for request, spellings in {
        "quit": "quit q exit stop 退出 结束 結束 不玩了",
        "help": "help h ? 帮助 幫助 说明 說明",
        "tally": "tally score 比分 战绩 戰績",
        "rules": "rules 规则 規則",
        "hint": "hint 提示",
        "why": "why review 为什么 為什麼 复盘 覆盤 復盤",
    }.items()
    for word in spellings.split()
}


class Quit(Exception):
    """The people have asked to stop, or their input has ended."""


class Keyboard:
    """Asks the people at the terminal for lines, and answers requests such as ``help`` itself."""

    def __init__(self, screen: Screen, session: Session) -> None:
        self._screen, self._session = screen, session
        self._put_back: str | None = None
        #: A script is asked only for its moves. People are also asked when to go on.
        self.interactive = is_interactive()
        if self.interactive:
            with suppress(ImportError):
                importlib.import_module("readline")  # lets Backspace erase a wide character

    def ask(self, prompt: str) -> str:
        """The next line that is not a request such as ``help``, which is answered here."""
        while True:
            line, self._put_back = self._put_back or self._read(prompt), None
            match _REQUESTS.get(bare(line).casefold()):
                case "quit":
                    raise Quit
                case "help":
                    game = self._session.game
                    for text in (*part_for(game.name).help(game), words("term.help.requests")):
                        self._screen.line(text)
                case "tally":
                    self._session.tally().show(self._screen)
                case "rules":
                    self._screen.line(self._session.game.rules.in_full())
                case "hint" | "why" as request:
                    self._ask_coach(request)
                case _:
                    return line

    def put_back(self, line: str) -> None:
        """Keep a line for the next question."""
        self._put_back = line

    def refuse(self, error: ShaizhongError) -> None:
        self._screen.line(error.message(language()), style="yellow")

    def pause(self) -> None:
        """Give people the time to follow a bot."""
        if self.interactive:
            time.sleep(_BOT_PAUSE_SECONDS)

    def _ask_coach(self, request: str) -> None:
        from shaizhong._cli._play import coach  # NumPy is slow to import

        try:
            show = coach.show_hint if request == "hint" else coach.show_last_round
            show(self._screen, self._session)
        except ShaizhongError as error:
            self.refuse(error)

    def _read(self, prompt: str) -> str:
        prompt, console = f"{prompt}> ", self._screen.console
        try:
            if self.interactive and not console.stderr:
                return input(prompt).strip()
            console.out(prompt, end="")
            line = _read_line()
        except EOFError:
            console.line()
            raise Quit from None
        if not self.interactive:
            self._screen.line(quotable(line))
        return line


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line() -> str:
    """The start of the next line, which is enough to refuse a long one."""
    line = rest = sys.stdin.readline(LONGEST_LINE) if sys.stdin else ""
    if not line:
        raise EOFError
    while rest and not rest.endswith("\n"):
        rest = sys.stdin.readline(LONGEST_LINE)
    return line.lstrip("\ufeff").strip()
