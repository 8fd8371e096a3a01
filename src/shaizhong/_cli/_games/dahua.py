"""What the terminal says of Da Hua."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

from shaizhong._cli._games import TerminalPart
from shaizhong._cli._report import sentences
from shaizhong._cli.options import language, words
from shaizhong.games import DaHua
from shaizhong.games._internal import awaits_outcome
from shaizhong.notation import Round, say

if TYPE_CHECKING:
    from shaizhong._cli._play.dahua import DaHuaPlay


class _DaHuaTerminal(TerminalPart[DaHua]):
    def interactive_play(self) -> type["DaHuaPlay"]:
        from shaizhong._cli._play.dahua import DaHuaPlay

        return DaHuaPlay

    def ending(self, game: DaHua, names: tuple[str, ...]) -> str:
        if awaits_outcome(game):
            return words("term.no_outcome")
        return round_ending(game, names) if game.over else words("term.unfinished")

    def add_to_summary(self, fields: dict[str, Any], round_: Round, game: DaHua) -> None:
        rounds = fields.setdefault("rounds", [])
        if (result := game.result) and not round_.void:
            loser = round_.players[result.loser]
            rounds.append({"loser": loser, "stake": result.stake, "count": result.count})


PART: Final = _DaHuaTerminal()


def round_ending(game: DaHua, names: Sequence[str]) -> str:
    """Who lost a finished round of Da Hua, and why."""
    result, calling = game.result, game.calling
    assert result is not None
    loser = names[result.loser]
    if calling.last is None or calling.caller is None or calling.challenger is None:
        return words("term.third_straight", loser=loser)
    duel = words(
        "term.opened" if calling.stake == 1 else "term.doubled",
        caller=names[calling.caller],
        challenger=names[calling.challenger],
        call=say(calling.last, language()),
    )
    key = "term.gave_up" if result.ending == "give up" else "term.counted"
    if result.ending == "open" and result.count is None:
        key = "term.uncounted"
    return sentences(duel, words(key, loser=loser, stake=result.stake, total=result.count))
