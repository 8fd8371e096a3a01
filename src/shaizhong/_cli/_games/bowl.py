"""What the terminal says of Zui Lü and Chu Hong."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

from shaizhong._cli import _report, _throws
from shaizhong._cli._games import TerminalPart
from shaizhong._cli.options import words
from shaizhong.games import ChuHong, ZuiLu, start_game
from shaizhong.notation import Round

if TYPE_CHECKING:
    from shaizhong._cli._play.bowl import BowlPlay


class _BowlTerminal(TerminalPart[ZuiLu | ChuHong]):
    def interactive_play(self) -> type["BowlPlay"]:
        from shaizhong._cli._play.bowl import BowlPlay

        return BowlPlay

    def story(self, round_: Round) -> Iterator[str]:
        names, for_order = round_.players, any(entry.for_order for entry in round_.entries)
        game = start_game(round_.rules, len(names), throw_for_order=for_order)
        for entry in round_.entries:
            game = game.apply(entry.seat, entry.move, entry.dice)
            assert isinstance(game, ZuiLu | ChuHong)
            thrown = {"name": names[entry.seat], "dice": " ".join(map(str, entry.dice or ()))}
            if game.last is None:
                yield words("term.threw_for_order", **thrown)
            else:
                line = words(
                    "term.throw_line", **thrown, title=_throws.throw_title(game.last.throw)
                )
                yield _report.sentences(line, _throws.outcome_words(game, names))

    def ending(self, game: ZuiLu | ChuHong, names: tuple[str, ...]) -> str:
        state = words("term.game_over" if game.over else "term.unfinished")
        return _report.sentences(state, _throws.pot_words(game))

    def add_to_summary(self, fields: dict[str, Any], round_: Round, game: ZuiLu | ChuHong) -> None:
        if isinstance(game, ChuHong):
            fields["pot"] = game.players * game.rules.ante if round_.void else game.pot


PART: Final = _BowlTerminal()
