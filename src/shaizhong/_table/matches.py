"""Matches for dice: from the referee's seats to a table's players, and back."""

from collections.abc import Sequence

from msgspec import Struct, convert

from shaizhong._table.events import Standing, Started
from shaizhong._table.state import RoundState, Table, rules_of
from shaizhong.games import DaHua, DaHuaRules, Match


def first_standing(
    game: str, rules: str, players: tuple[int, ...], starter: int
) -> Standing | None:
    """Full cups, if these rules make a match."""
    chosen = rules_of(game, rules)
    if not (isinstance(chosen, DaHuaRules) and chosen.lose == "die"):
        return None
    return _standing(Match.start(len(players), chosen, starter=players.index(starter)), players, 0)


def is_left_behind(table: Table) -> bool:
    """Whether the next start abandons a match, since the host has turned to another game."""
    return table.match_under_way is not None and table.house.game != DaHua.name


def next_round(table: Table) -> Started | None:
    """The next round of the match under way, unless the host has turned to another game."""
    if (kept := table.match_under_way) is None or is_left_behind(table):
        return None
    standing = kept.standing
    match = _match(kept.rules, standing, standing.starter)
    players = tuple(standing.players[seat] for seat in match.seats)
    # A hand that is played automatically cannot call aloud, nor hear the calls.
    spoken = table.house.spoken and all(table.players[player].can_speak for player in players)
    rules, number = match.next_round().rules.in_full(), table.round_number + 1
    return Started(number, DaHua.name, rules, players, standing.starter, spoken, match=standing)


def standing_after(round_: RoundState, game: DaHua) -> Standing | None:
    before = round_.start.match
    if before is None or not game.over:
        return None
    match = _match(round_.start.rules, before, round_.start.starter).after(game)
    return _standing(match, before.players, before.rounds + 1)


class MatchView(Struct, frozen=True):
    players: Sequence[int]
    dice: Sequence[int]
    rounds: int
    starter: int
    palifico: bool
    winner: int | None


def match_view(standing: Standing | None) -> MatchView | None:
    return convert(standing, MatchView, from_attributes=True) if standing else None


def _match(rules: str, standing: Standing, starter: int) -> Match:
    seat_of = standing.players.index
    return Match(
        DaHuaRules.parse(rules).at_match_start(),
        standing.dice,
        seat_of(starter),
        standing.palifico,
        tuple(map(seat_of, standing.had_one_die)),
    )


def _standing(match: Match, players: tuple[int, ...], rounds: int) -> Standing:
    had_one_die = tuple(players[seat] for seat in match.had_one_die)
    return Standing(
        players, match.dice, players[match.starter], rounds, match.palifico, had_one_die
    )
