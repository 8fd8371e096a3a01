"""What happened in a game, in words and as JSON, for the commands that tell of it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from shaizhong._cli._games import part_for
from shaizhong._cli._tallies import tallies, totals_by_game
from shaizhong._cli.options import language, words
from shaizhong.games import Game, Score
from shaizhong.notation import Replay


def sentences(*parts: str) -> str:
    return (" " if language() == "en" else "").join(filter(None, parts))


def game_title(game: Game) -> str:
    """The game's name, and its rules if it has any to choose."""
    if not game.rules.options():
        return words(f"game.{game.name}")
    return words("term.game_title", game=f"game.{game.name}", rules=game.rules)


def summary(replayed: Replay) -> dict[str, Any]:
    """A record's result, for scripts. Only ``tallies`` keeps dice and stakes apart."""
    fields: dict[str, Any] = {
        "totals": _totals(replayed.totals),
        "games": {game: _totals(totals) for game, totals in totals_by_game(replayed).items()},
        "tallies": [
            {
                "game": tally.game,
                "unit": tally.unit,
                "totals": _totals(tally.totals),
                "matches_won": {name: tally.matches_won[name] for name in tally.totals},
            }
            for tally in tallies(replayed)
        ],
    }
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        part_for(game.name).add_to_summary(fields, round_, game)
    return fields


def _totals(totals: Mapping[str, Score]) -> dict[str, dict[str, int]]:
    return {name: {"won": score.won, "lost": score.lost} for name, score in totals.items()}


def ratio(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def percent(chance: Fraction) -> str:
    """A chance that never rounds to impossible or to certain."""
    if chance.denominator == 1:
        return f"{100 * chance}%"
    shown = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown, shown)
