"""What the terminal says of Red and Black."""

from typing import TYPE_CHECKING, Final

from shaizhong._cli._games import TerminalPart
from shaizhong._cli.options import words
from shaizhong.games import HongHei

if TYPE_CHECKING:
    from shaizhong._cli._play.honghei import HongHeiPlay


class _HongHeiTerminal(TerminalPart[HongHei]):
    def interactive_play(self) -> type["HongHeiPlay"]:
        from shaizhong._cli._play.honghei import HongHeiPlay

        return HongHeiPlay

    def ending(self, game: HongHei, names: tuple[str, ...]) -> str:
        if not game.over:
            return words("term.unfinished")
        picks = [str(lift.pick) for lift in game.lifts]
        losers = [names[seat] for seat in game.losers]
        return words("term.honghei.ending", picks=picks, losers=losers, count=len(losers))


PART: Final = _HongHeiTerminal()
