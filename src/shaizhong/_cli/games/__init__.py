"""Playing and retelling each game in the terminal. A game's module here names its subclass of
``Part`` as ``PART``.
"""

import importlib
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import count
from typing import Any, Final, Generic, TypeVar, cast

from rich.cells import cell_len, set_cell_size

from shaizhong._cli.options import language, words
from shaizhong._cli.screen import Screen, digits, is_interactive
from shaizhong._cli.session import Session
from shaizhong.dice import Dice
from shaizhong.errors import ShaizhongError
from shaizhong.games import Game
from shaizhong.games._internal import match_after, part_in
from shaizhong.notation import Round
from shaizhong.notation._internal import bare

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
_Game = TypeVar("_Game", bound=Game)


class Quit(Exception):
    """The people have asked to stop, or their input has ended."""


class Keyboard:
    """Asks the people at the terminal for lines, and answers requests such as ``help`` itself."""

    def __init__(self, screen: Screen, session: Session, help_lines: Sequence[str]) -> None:
        self._screen, self._session, self._help_lines = screen, session, help_lines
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
            if (request := _REQUESTS.get(bare(line).casefold())) is None:
                return line
            with self.refusing():
                self._answer(request)

    def put_back(self, line: str) -> None:
        """Keep a line for the next question."""
        self._put_back = line

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Bad input is given its reason, and play goes on."""
        try:
            yield
        except ShaizhongError as error:
            self._screen.line(error.message(language()), style="yellow")

    def pause(self) -> None:
        """Give people the time to follow a bot."""
        if self.interactive:
            time.sleep(_BOT_PAUSE_SECONDS)

    def _answer(self, request: str) -> None:
        match request:
            case "quit":
                raise Quit
            case "help":
                for text in (*self._help_lines, words("term.help.requests")):
                    self._screen.line(text)
            case "tally":
                self._session.tally().show(self._screen)
            case "rules":
                self._screen.line(self._session.game.rules.in_full())
            case _:
                from shaizhong._cli import hints  # NumPy is slow to import

                show = hints.show_hint if request == "hint" else hints.show_last_round
                show(self._screen, self._session)

    def _read(self, prompt: str) -> str:
        prompt, console = f"{prompt}> ", self._screen.console
        try:
            if self.interactive and not console.stderr:
                return input(prompt).strip()
            return self._screen.ask(prompt)
        except EOFError:
            console.line()
            raise Quit from None


class Part(ABC, Generic[_Game]):
    """Asks the people of a session for their moves, and shows them what happens.

    ``replay`` has no session, and uses only the static methods.
    """

    def __init__(self, session: Session, screen: Screen) -> None:
        self._session, self._screen = session, screen
        self._keyboard = Keyboard(screen, session, list(self._help()))
        self._alone = len(session.at_keyboard) == 1
        #: Whether people take the keyboard in turn, and must not see each other's dice.
        self._secret = self._keyboard.interactive and not self._alone

    @abstractmethod
    def play(self, most_rounds: int | None) -> Iterator[None]:
        """Play, stopping wherever the record is worth saving."""

    @staticmethod
    def story(round_: Round) -> Iterator[str]:
        """The lines that ``replay`` prints before a round's ending."""
        return iter(())

    @staticmethod
    @abstractmethod
    def ending(game: _Game, names: tuple[str, ...]) -> str:
        """How a round that is not void came out, or that it is unfinished."""

    def _help(self) -> Iterator[str]:
        """The lines that answer ``help``."""
        yield words(f"term.help.{self._game.name}")

    @property
    def _game(self) -> _Game:
        return cast(_Game, self._session.game)

    @property
    def _names(self) -> tuple[str, ...]:
        return self._session.names

    def _label(self, seat: int) -> str:
        """The seat's name, as wide as the column of names."""
        return set_cell_size(self._names[seat], max(map(cell_len, self._names)) + 2)

    def _show_dice(self, seat: int, dice: Dice | None) -> None:
        key = "term.your_dice" if self._alone else "term.dice_of"
        self._screen.line(words(key, name=self._names[seat]), digits(dice or ()))
        self._screen.dice(dice or ())

    def _pass_keyboard(self, seat: int) -> None:
        if self._secret:
            self._keyboard.ask(words("term.ask.take_keyboard", name=self._names[seat]))

    def _privacy(self) -> AbstractContextManager[None]:
        return self._screen.in_private() if self._secret else nullcontext()


class PartInRounds(Part[_Game]):
    """Plays round after round, with the running penalties in between."""

    def play(self, most_rounds: int | None) -> Iterator[None]:
        for number in count(1):
            self._screen.line("\n", words("term.round_title", number=number), style="bold")
            self._play_round()
            yield
            if number == most_rounds:
                return
            if not (match := match_after(self._game)):
                totals = self._session.tally().totals
                lost = [f"{name} ({score.lost})" for name, score in totals.items()]
                self._screen.line(words("term.penalties", players=lost), style="dim")
            if self._keyboard.interactive:
                prompt = "term.ask.next_match" if match and match.over else "term.ask.next_round"
                self._keyboard.ask(words(prompt))
            self._session.next_round()

    @abstractmethod
    def _play_round(self) -> None: ...


def part_for(game: Game) -> type[Part[Any]]:
    part: type[Part[Any]] = part_in(__name__, type(game))
    return part
