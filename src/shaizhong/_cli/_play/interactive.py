"""The part of playing in the terminal that is the same for every game."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from typing import Generic, TypeVar, cast

from shaizhong._cli._play.keyboard import Keyboard
from shaizhong._cli._play.session import Session
from shaizhong._cli._screen import Screen, digits
from shaizhong._cli.options import words
from shaizhong.dice import Dice
from shaizhong.games import Game

_Game = TypeVar("_Game", bound=Game)


class InteractivePlay(ABC, Generic[_Game]):
    """Asks the people of a session for their moves, and shows them what happens."""

    def __init__(self, session: Session, screen: Screen, keyboard: Keyboard) -> None:
        self._session, self._screen, self._keyboard = session, screen, keyboard
        self._alone = len(session.at_keyboard) == 1
        #: Whether people take the keyboard in turn, and must not see each other's dice.
        self._secret = keyboard.interactive and not self._alone

    @abstractmethod
    def play(self, most_rounds: int | None) -> Iterator[None]:
        """Play, stopping wherever the record is worth saving."""

    @property
    def _game(self) -> _Game:
        return cast(_Game, self._session.game)

    @property
    def _names(self) -> tuple[str, ...]:
        return self._session.names

    @property
    def _people(self) -> tuple[int, ...]:
        return self._session.people

    def _show_dice(self, seat: int, dice: Dice | None) -> None:
        key = "term.your_dice" if self._alone else "term.dice_of"
        self._screen.line(words(key, name=self._names[seat]), digits(dice or ()))
        self._screen.dice(dice or ())

    def _privacy(self) -> AbstractContextManager[None]:
        return self._screen.in_private() if self._secret else nullcontext()


class PlayInRounds(InteractivePlay[_Game]):
    """Plays round after round, with the running penalties in between."""

    def play(self, most_rounds: int | None) -> Iterator[None]:
        for number in count(1):
            self._screen.line("\n", words("term.round_title", number=number), style="bold")
            self._play_round()
            yield
            if number == most_rounds:
                return
            self._between_rounds()
            self._session.next_round()

    def _between_rounds(self) -> None:
        lost = [f"{name} ({score.lost})" for name, score in self._session.tally().totals.items()]
        self._screen.line(words("term.penalties", players=lost), style="dim")
        self._wait("term.ask.next_round")

    def _wait(self, prompt: str) -> None:
        if self._keyboard.interactive:
            self._keyboard.ask(words(prompt))

    @abstractmethod
    def _play_round(self) -> None: ...
