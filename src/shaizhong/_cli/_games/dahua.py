"""What the terminal says of Da Hua."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final

from shaizhong._cli._endings import dice_left, duel_endings, match_after, match_news
from shaizhong._cli._games import TerminalPart
from shaizhong._cli._report import sentences
from shaizhong._cli.options import words
from shaizhong.games import DaHua, Duel
from shaizhong.games._internal import awaits_outcome
from shaizhong.notation import Round

if TYPE_CHECKING:
    from shaizhong._cli._play.dahua import DaHuaPlay


class _DaHuaTerminal(TerminalPart[DaHua]):
    def interactive_play(self) -> type["DaHuaPlay"]:
        from shaizhong._cli._play.dahua import DaHuaPlay

        return DaHuaPlay

    def help(self, game: DaHua) -> Iterator[str]:
        from shaizhong._cli._play.choices import help_for_rules

        yield from super().help(game)
        yield from help_for_rules(game.rules)

    def ending(self, game: DaHua, names: tuple[str, ...]) -> str:
        if awaits_outcome(game):
            return words("term.no_outcome")
        if not game.over:
            return words("term.unfinished")
        kind = words("term.palifico") if game.rules.palifico_round else ""
        if reversals := game.calling.reversals:
            kind = sentences(kind, words("term.reversals", count=reversals))
        first, *rest = duel_endings(game, names)
        if match := match_after(game):
            left = "" if match.over else dice_left(names, match.dice)
            rest.append(sentences(match_news(game, names), left))
        return "\n  ".join([sentences(kind, first), *rest])

    def unit(self, game: DaHua) -> str:
        return "dice" if game.rules.lose == "die" else "stakes"

    def match_winner(self, game: DaHua) -> int | None:
        return match.winner if game.over and (match := match_after(game)) else None

    def add_to_summary(self, fields: dict[str, Any], round_: Round, game: DaHua) -> None:
        rounds, matches = fields.setdefault("rounds", []), fields.setdefault("matches", [])
        if game.result is None or round_.void:
            return
        duels = [_duel_fields(duel, round_.players) for duel in game.result.duels]
        last_call = {key: duels[0][key] for key in ("loser", "stake", "count")}
        rounds.append(last_call | {"duels": duels})
        if (winner := self.match_winner(game)) is not None:
            matches.append({"winner": round_.players[winner]})


PART: Final = _DaHuaTerminal()


def _duel_fields(duel: Duel, names: Sequence[str]) -> dict[str, object]:
    loser, winner = (None if at is None else names[at] for at in (duel.loser, duel.winner))
    return {"loser": loser, "winner": winner, "stake": duel.stake, "count": duel.count}
