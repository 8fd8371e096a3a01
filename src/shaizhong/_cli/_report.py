"""What happened in a game, in words and as JSON, for the commands that tell of it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from shaizhong._cli._games import part_for
from shaizhong._cli.options import language, words
from shaizhong.games import (
    Game,
    Score,
)
from shaizhong.games._internal import game_type_of
from shaizhong.notation import Replay, Round
from shaizhong.notation._internal import split_by_game

if TYPE_CHECKING:
    from shaizhong._cli._screen import Screen


def sentences(*parts: str) -> str:
    return (" " if language() == "en" else "").join(filter(None, parts))


def game_title(game: Game) -> str:
    """The game's name, and its rules if it has any to choose."""
    if not game.rules.options():
        return words(f"game.{game.name}")
    return words("term.game_title", game=f"game.{game.name}", rules=game.rules)


def show_tally(screen: "Screen", totals: Mapping[str, Score], rounds: Iterable[Round]) -> None:
    """The totals of these rounds of one game. Where there are antes, also those and the net."""
    antes: Counter[str] = Counter()
    for round_ in rounds:
        if (ante := game_type_of(round_.rules).ante(round_.rules)) and not round_.void:
            antes.update(dict.fromkeys(round_.players, ante))
    columns = ["player", "won", "lost"]
    rows: list[list[object]] = [[name, score.won, score.lost] for name, score in totals.items()]
    if antes:
        columns += ["ante", "net"]
        for row, (name, score) in zip(rows, totals.items(), strict=True):
            net = score.won - score.lost - antes[name]
            row += [antes[name], f"{net:+}" if net else 0]
    headings = [words(f"term.heading.{column}") for column in columns]
    screen.table(rows, headings, "<".ljust(len(columns), ">"))


def summary(replayed: Replay) -> dict[str, Any]:
    """A record's result, for scripts."""
    games = {game: _totals(part) for game, part in split_by_game(replayed).items()}
    fields: dict[str, Any] = {"totals": _totals(replayed), "games": games}
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        part_for(game.name).add_to_summary(fields, round_, game)
    return fields


def _totals(replayed: Replay) -> dict[str, dict[str, int]]:
    return {name: {"won": s.won, "lost": s.lost} for name, s in replayed.totals.items()}


def ratio(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def percent(chance: Fraction) -> str:
    """A chance that never rounds to impossible or to certain."""
    if chance.denominator == 1:
        return f"{100 * chance}%"
    shown = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown, shown)
