"""Red and Black in the terminal."""

from shaizhong._cli.games import PartInRounds
from shaizhong._cli.options import words
from shaizhong._cli.screen import digits
from shaizhong.games import HongHei, Move, Pick
from shaizhong.games._internal import Lift
from shaizhong.notation._internal import read_move_in


class HongHeiPart(PartInRounds[HongHei]):
    @staticmethod
    def ending(game: HongHei, names: tuple[str, ...]) -> str:
        if not game.over:
            return words("term.unfinished")
        picks = [str(lift.pick) for lift in game.lifts]
        losers = [names[seat] for seat in game.losers]
        return words("term.honghei.ending", picks=picks, losers=losers, count=len(losers))

    def _play_round(self) -> None:
        while not self._game.over:
            self._session.deal()
            if chosen := self._session.bots_move():
                self._keyboard.pause()
            self._session.apply(*chosen or (self._game.turn, self._ask(self._game.turn)))
            self._show_lift(self._game.lifts[-1])
        self._screen.line(self.ending(self._game, self._names), style="bold")

    def _ask(self, seat: int) -> Move:
        self._screen.line()
        self._pass_keyboard(seat)
        with self._privacy():
            self._show_dice(seat, self._game.cups[seat])
            counts = [f"{n} ({c})" for n, c in zip(self._names, self._game.counts, strict=True)]
            offer = words("term.honghei.offer", counts=counts, picks=list(map(str, Pick)))
            self._screen.line(offer, style="dim")
            while True:
                with self._keyboard.refusing():
                    line = self._keyboard.ask(self._names[seat])
                    return read_move_in(self._game, line)

    def _show_lift(self, lift: Lift) -> None:
        said = words("term.honghei.picked", name=self._names[lift.seat], pick=str(lift.pick))
        self._screen.line(said, style="bold")
        for seat, cup in enumerate(lift.cups):
            removed = [face in lift.pick.faces for face in cup]
            left = words("term.honghei.left", count=lift.pick.leaves(cup))
            self._screen.line("  ", self._label(seat), digits(cup, removed), "  ", left)


PART = HongHeiPart
