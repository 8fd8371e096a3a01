"""What happened in a game, in words and as JSON, for the commands that tell of it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from shaizhong._cli.options import language, words
from shaizhong.games import ChuHong, DaHua, Mark, Name, Outcome, Score, Throw
from shaizhong.notation import Replay, say

if TYPE_CHECKING:
    from shaizhong._cli._screen import Screen


def sentences(*parts: str) -> str:
    return (" " if language() == "en" else "").join(filter(None, parts))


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
    key = "term.gave_up" if result.count is None else "term.counted"
    return sentences(duel, words(key, loser=loser, stake=result.stake, total=result.count))


def throw_title(throw: Throw) -> str:
    """A throw's kind, and its name if it has one."""
    kind = words(f"kind.{throw.kind}")
    if throw.points is not None:
        kind = words("term.contest_of", points=throw.points)
    if throw.name is None:
        return kind
    return words("term.named_throw", kind=kind, name=throw_name(throw.name))


def throw_name(name: Name) -> str:
    if language() != "en":
        characters = name.simplified if language() == "zh-Hans" else name.traditional
        return f"{characters} {name.pinyin}"
    glossed = f"{name.traditional} {name.pinyin}, “{name.gloss}”"
    return words("term.tentative", gloss=glossed) if name.tentative else glossed


def outcome_words(outcome: Outcome, names: Sequence[str]) -> str:
    """What a throw in a game won and lost, and against which mark."""
    name, mark = names[outcome.seat], outcome.mark
    owner = names[mark.seat] if mark else ""
    return sentences(
        mark_words("term.against_mark", mark, names),
        words("term.won", name=name, stake=outcome.won) if outcome.won else "",
        words("term.lost", name=name, stake=outcome.lost) if outcome.lost else "",
        words("term.lost", name=owner, stake=outcome.owner_lost) if outcome.owner_lost else "",
    )


def mark_words(key: str, mark: Mark | None, names: Sequence[str]) -> str:
    return words(key, points=mark.points, name=names[mark.seat]) if mark else ""


def show_tally(screen: "Screen", totals: Mapping[str, Score]) -> None:
    headings = [words(f"term.heading.{column}") for column in ("player", "won", "lost")]
    screen.table(((name, s.won, s.lost) for name, s in totals.items()), headings, "<>>")


def summary(replayed: Replay) -> dict[str, Any]:
    """A record's result, for scripts."""
    totals = {name: {"won": s.won, "lost": s.lost} for name, s in replayed.totals.items()}
    fields: dict[str, Any] = {"totals": totals}
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        if isinstance(game, DaHua):
            rounds = fields.setdefault("rounds", [])
            if (result := game.result) and not round_.void:
                loser = round_.players[result.loser]
                rounds.append({"loser": loser, "stake": result.stake, "count": result.count})
        elif isinstance(game, ChuHong):
            fields["pot"] = game.players * game.rules.ante if round_.void else game.pot
    return fields


def ratio(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def percent(chance: Fraction) -> str:
    """A chance that never rounds to impossible or to certain."""
    if chance.denominator == 1:
        return f"{100 * chance}%"
    shown = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown, shown)
