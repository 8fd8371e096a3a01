"""Red and Black in the terminal."""

from rich.cells import cell_len, set_cell_size

from shaizhong._cli.games import part_for
from shaizhong._cli.options import words
from shaizhong._cli.play.interactive import PlayInRounds
from shaizhong._cli.screen import digits
from shaizhong.errors import ShaizhongError
from shaizhong.games import HongHei, Move, Pick
from shaizhong.games._internal import Lift
from shaizhong.notation._internal import notation_of


class HongHeiPlay(PlayInRounds[HongHei]):
    def _play_round(self) -> None:
        while not self._game.over:
            self._session.deal()
            if chosen := self._session.bots_move():
                self._keyboard.pause()
            self._session.apply(*chosen or (self._game.turn, self._ask(self._game.turn)))
            self._show_lift(self._game.lifts[-1])
        self._screen.line(part_for(HongHei.name).ending(self._game, self._names), style="bold")

    def _ask(self, seat: int) -> Move:
        self._screen.line()
        if self._secret:
            self._keyboard.ask(words("term.ask.take_keyboard", name=self._names[seat]))
        with self._privacy():
            self._show_dice(seat, self._game.cups[seat])
            counts = [f"{n} ({c})" for n, c in zip(self._names, self._game.counts, strict=True)]
            offer = words("term.honghei.offer", counts=counts, picks=list(map(str, Pick)))
            self._screen.line(offer, style="dim")
            while True:
                try:
                    line = self._keyboard.ask(self._names[seat])
                    return notation_of(HongHei.name).read_move(line, self._game)
                except ShaizhongError as error:
                    self._keyboard.refuse(error)

    def _show_lift(self, lift: Lift) -> None:
        said = words("term.honghei.picked", name=self._names[lift.seat], pick=str(lift.pick))
        self._screen.line(said, style="bold")
        width = max(map(cell_len, self._names)) + 2
        for name, cup in zip(self._names, lift.cups, strict=True):
            removed = [face in lift.pick.faces for face in cup]
            left = words("term.honghei.left", count=lift.pick.leaves(cup))
            self._screen.line("  ", set_cell_size(name, width), digits(cup, removed), "  ", left)


PART = HongHeiPlay
