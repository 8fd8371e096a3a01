"""What the terminal says of Red and Black."""

from typing import Final

from shaizhong._cli.games import TerminalPart
from shaizhong._cli.options import words
from shaizhong.games import HongHei


class _HongHeiTerminal(TerminalPart[HongHei]):
    def ending(self, game: HongHei, names: tuple[str, ...]) -> str:
        if not game.over:
            return words("term.unfinished")
        picks = [str(lift.pick) for lift in game.lifts]
        losers = [names[seat] for seat in game.losers]
        return words("term.honghei.ending", picks=picks, losers=losers, count=len(losers))


PART: Final = _HongHeiTerminal()
