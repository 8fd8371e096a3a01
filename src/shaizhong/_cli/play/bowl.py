"""Zui Lü and Chu Hong in the terminal."""

from collections.abc import Iterator
from contextlib import suppress

from shaizhong._cli.games.bowl import mark_words, outcome_words, pot_words, throw_title
from shaizhong._cli.options import sentences, words
from shaizhong._cli.play.interactive import InteractivePlay
from shaizhong._cli.screen import digits
from shaizhong.errors import ShaizhongError
from shaizhong.games import Action, ChuHong, ZuiLu
from shaizhong.notation import read_move


class BowlPlay(InteractivePlay[ZuiLu | ChuHong]):
    def play(self, most_rounds: int | None) -> Iterator[None]:
        self._throw_for_order()
        lap = 0
        while not self._game.over:
            view = self._game.view(None)
            if view.lap != lap:
                lap = view.lap
                title = words("term.turn_title", number=lap, turns=self._game.rules.turns)
                self._screen.line("\n", title, style="bold")
            self._throw(self._game.turn)
            yield
        self._screen.line("\n", sentences(words("term.game_over"), pot_words(self._game)))

    def _throw_for_order(self) -> None:
        self._screen.line("\n", words("term.order_title"), style="bold")
        while self._game.ordering:
            throws = []
            for seat in self._game.awaited:
                (face,) = self._session.apply(seat, Action.ROLL)
                throws.append(words("term.order_die", name=self._names[seat], face=face))
            self._screen.line(words("list.separator").join(throws))
        order = [self._names[seat] for (seat,) in self._game.view(None).order]
        self._screen.line(words("term.order", players=order))

    def _throw(self, seat: int) -> None:
        name, by_person = self._names[seat], seat in self._session.people
        if by_person:
            self._screen.line()
            mark = mark_words("term.mark", self._game.mark, self._names)
            if standing := sentences(mark, pot_words(self._game)):
                self._screen.line(standing, style="dim")
            while not _means_throw(self._keyboard.ask(words("term.ask.throw", name=name))):
                self._screen.line(words("term.help.bowl"), style="yellow")
        else:
            self._keyboard.pause()
        dice = self._session.apply(seat, Action.ROLL)
        outcome = self._game.last
        assert outcome is not None
        title = throw_title(outcome.throw)
        if outcome.throw.kind == "void" and not by_person:
            self._screen.line(words("term.threw", name=name), digits(dice), "  ", (title, "dim"))
            return
        self._screen.line("\n" * (not by_person), words("term.threw", name=name), digits(dice))
        self._screen.dice(dice)
        self._screen.line(title, style="bold")
        again = words("term.throw_again") if outcome.again and by_person else ""
        if story := sentences(outcome_words(self._game, self._names), again):
            self._screen.line(story)


def _means_throw(line: str) -> bool:
    with suppress(ShaizhongError):
        return line.casefold() in ("", "r", "t", "y") or read_move(line) is Action.ROLL
    return False


PART = BowlPlay
