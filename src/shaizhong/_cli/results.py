"""Adding up what was played, for people and as JSON.

Each game and unit has its own tally, since dice and stakes cannot be added together.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from shaizhong._cli.options import words
from shaizhong._cli.screen import Screen
from shaizhong.games import ChuHong, DaHua, Duel, Game, Score
from shaizhong.games._internal import match_after
from shaizhong.notation import Round
from shaizhong.notation._internal import Replay, name_key


@dataclass
class Tally:
    game: str
    #: ``dice`` or ``stakes``.
    unit: str
    totals: dict[str, Score] = field(default_factory=dict)
    antes: Counter[str] = field(default_factory=Counter)
    matches_won: Counter[str] = field(default_factory=Counter)

    def add(self, game: Game, names: tuple[str, ...]) -> None:
        for name, score in zip(names, game.scores, strict=True):
            self.totals[name] = self.totals.get(name, Score()) + score
            self.antes[name] += game.rules.ante
        if (winner := _match_winner(game, names)) is not None:
            self.matches_won[winner] += 1

    def show(self, screen: Screen) -> None:
        totals = self.totals
        columns: dict[str, list[Any]] = {
            "player": list(totals),
            "won": [score.won for score in totals.values()],
            "dice_lost" if self.unit == "dice" else "lost": [s.lost for s in totals.values()],
        }
        if self.unit == "dice":
            columns["matches_won"] = [self.matches_won[name] for name in totals]
        if self.antes.total():
            nets = (score.won - score.lost - self.antes[name] for name, score in totals.items())
            columns["ante"] = [self.antes[name] for name in totals]
            columns["net"] = [f"{net:+}" if net else 0 for net in nets]
        headings = [words(f"term.heading.{column}") for column in columns]
        screen.table(zip(*columns.values(), strict=True), headings, "<".ljust(len(columns), ">"))


def unit_of(game: Game) -> str:
    return "dice" if isinstance(game, DaHua) and game.rules.lose == "die" else "stakes"


def _match_winner(game: Game, names: Sequence[str]) -> str | None:
    match = match_after(game)
    return None if match is None or match.winner is None else names[match.winner]


def tallies(replayed: Replay) -> list[Tally]:
    """One for each game and unit, in order of first play."""
    found: dict[tuple[str, str], Tally] = {}
    for round_, game, names in _played(replayed):
        if _counts(round_, game):
            kind = game.name, unit_of(game)
            found.setdefault(kind, Tally(*kind)).add(game, names)
    return list(found.values())


def _played(replayed: Replay) -> Iterator[tuple[Round, Game, tuple[str, ...]]]:
    """Each round, with its players' names as the record first spelt them."""
    spellings = {name_key(name): name for name in replayed.totals}
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        yield round_, game, tuple(spellings[name_key(name)] for name in round_.players)


def _counts(round_: Round, game: Game) -> bool:
    """A cup game counts once it is finished, and Zui Lü or Chu Hong from its first real throw."""
    if round_.void:
        return False
    if game.in_rounds:
        return game.over
    return not all(entry.for_order for entry in round_.entries)


def game_title(game: Game) -> str:
    """The game's name, and its rules if it has any to choose."""
    if not game.rules.options():
        return words(f"game.{game.name}")
    return words("term.game_title", game=f"game.{game.name}", rules=game.rules)


def summary(replayed: Replay) -> dict[str, Any]:
    """A record's result, for scripts. Only ``tallies`` keeps dice and stakes apart."""
    fields: dict[str, Any] = {"totals": replayed.totals, "games": _totals_by_game(replayed)}
    fields["tallies"] = [
        {
            "game": tally.game,
            "unit": tally.unit,
            "totals": tally.totals,
            "matches_won": {name: tally.matches_won[name] for name in tally.totals},
        }
        for tally in tallies(replayed)
    ]
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        if isinstance(game, ChuHong):
            fields["pot"] = game.players * game.rules.ante if round_.void else game.pot
        elif isinstance(game, DaHua):
            rounds, matches = fields.setdefault("rounds", []), fields.setdefault("matches", [])
            if game.result and not round_.void:
                rounds.append(_round_fields(game.result.duels, round_.players))
                if (winner := _match_winner(game, round_.players)) is not None:
                    matches.append({"winner": winner})
    return fields


def _totals_by_game(replayed: Replay) -> dict[str, dict[str, Score]]:
    """Plain sums, whatever their units, for everybody who sat down to each game."""
    games: dict[str, dict[str, Score]] = {}
    for round_, game, names in _played(replayed):
        totals = games.setdefault(game.name, {})
        for name, score in zip(names, game.scores, strict=True):
            totals[name] = totals.get(name, Score()) + (Score() if round_.void else score)
    return games


def _round_fields(duels: Sequence[Duel], names: Sequence[str]) -> dict[str, object]:
    listed = []
    for duel in duels:
        loser, winner = (None if at is None else names[at] for at in (duel.loser, duel.winner))
        listed.append({"loser": loser, "winner": winner, "stake": duel.stake, "count": duel.count})
    return {key: listed[0][key] for key in ("loser", "stake", "count")} | {"duels": listed}
