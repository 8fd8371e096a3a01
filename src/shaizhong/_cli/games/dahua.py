"""What the terminal says of Da Hua: how a round came out, and what it did to a match."""

from collections.abc import Sequence
from typing import Any, Final

from shaizhong._cli.games import TerminalPart
from shaizhong._cli.options import language, sentences, words
from shaizhong.games import Call, DaHua, Duel
from shaizhong.games._internal import awaits_outcome, match_after
from shaizhong.notation import Round, say


class _DaHuaTerminal(TerminalPart[DaHua]):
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


def duel_endings(game: DaHua, names: Sequence[str]) -> list[str]:
    """Who lost each duel of a finished round, and why."""
    result, calling = game.result, game.calling
    assert result is not None
    if calling.challenger is None:
        assert result.loser is not None
        stake = _stake(game, result.stake)
        return [words("term.third_straight", loser=names[result.loser], stake=stake)]
    return [
        sentences(_challenge(game, names, at, *standing), _verdict(game, names, duel))
        for at, (standing, duel) in enumerate(zip(calling.standing, result.duels, strict=True))
    ]


def match_news(game: DaHua, names: Sequence[str]) -> str:
    """Whom a finished round put out of its match, and who won that."""
    if (match := match_after(game)) is None:
        return ""
    seats = zip(names, match.dice, strict=True)
    news = [words("term.is_out", name=name) for name, dice in seats if not dice]
    if match.winner is not None:
        news.append(words("term.wins_match", name=names[match.winner]))
    return sentences(*news)


def dice_left(names: Sequence[str], dice: Sequence[int]) -> str:
    seats = zip(names, dice, strict=True)
    return words("term.dice_left", players=[f"{name} ({held})" for name, held in seats if held])


def _challenge(game: DaHua, names: Sequence[str], duel: int, caller: int, call: Call) -> str:
    calling = game.calling
    assert calling.challenger is not None
    assert game.result is not None
    key = "term.doubled" if calling.stake > 1 else "term.opened_too" if duel else "term.opened"
    return words(
        "term.said_exact" if game.result.ending == "exact" else key,
        caller=names[caller],
        challenger=names[calling.challenger],
        call=say(call, language()),
    )


def _verdict(game: DaHua, names: Sequence[str], duel: Duel) -> str:
    assert game.result is not None
    if duel.loser is None:
        seat, players = game.turn, game.players
        is_full = game.rules.dice_per_seat(players)[seat] == game.rules.full_cups(players)[seat]
        key = "term.exact_with_full_cup" if is_full else "term.exact_was_right"
        return words(key, name=names[seat], total=duel.count)
    key = "term.uncounted" if duel.count is None else "term.counted"
    if not duel.stake:
        return words(f"{key}.no_dice", loser=names[duel.loser], total=duel.count)
    key = "term.gave_up" if game.result.ending == "give up" else key
    return words(key, loser=names[duel.loser], stake=_stake(game, duel.stake), total=duel.count)


def _stake(game: DaHua, stake: int) -> str:
    return words("term.dice", count=stake) if game.rules.lose == "die" else str(stake)
