"""Da Hua at a table: its view, its offers, its verdict and its matches."""

from collections.abc import Sequence
from typing import ClassVar, Final, Literal

from msgspec import Struct, convert
from msgspec.structs import asdict

from shaizhong._settings import Settings
from shaizhong._table import events
from shaizhong._table.events import Standing, Started
from shaizhong._table.games import Offers, RoundView, TablePart
from shaizhong._table.state import RoundState, Table, rules_of
from shaizhong._table.transaction import Refused
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, Match, Move, OpenMany, Reversal
from shaizhong.games._internal import (
    SHAKES,
    as_call,
    lowest_legal,
    lowest_of_each,
    reversal_of,
    straights_shown,
)


class DaHuaMoveView(Struct, frozen=True):
    player: int
    move: str
    auto: bool


class StraightView(Struct, frozen=True):
    player: int
    dice: Sequence[int]


class MatchView(Struct, frozen=True):
    players: Sequence[int]
    dice: Sequence[int]
    rounds: int
    starter: int
    palifico: bool
    winner: int | None


class DaHuaRoundView(RoundView, frozen=True):
    phase: Literal["shaking", "calling", "pi", "over"]
    spoken: bool
    starter: int
    most: int
    stake: int
    moves: Sequence[DaHuaMoveView]
    last: str | None
    caller: int | None
    wild: bool
    straights: Sequence[StraightView]
    result: events.Verdict | None
    reversals: int
    match: MatchView | None
    match_after: MatchView | None


class _DaHuaTable(TablePart[DaHua]):
    view_type = DaHuaRoundView
    pauses_ms: ClassVar = {"shaking": (900, 1400), "calling": (1200, 2400), "pi": (1500, 2600)}

    def view(
        self, common: RoundView, seen: RoundState, game: DaHua | None, whole: bool
    ) -> RoundView:
        rules, entries = seen.rules, seen.entries()
        assert isinstance(rules, DaHuaRules)
        moves, last, caller, stake, reversals = [], None, None, 1, 0
        for moved, entry in zip(seen.moves, entries, strict=True):
            if entry.move not in SHAKES:
                moves.append(DaHuaMoveView(moved.player, moved.move, moved.auto))
                if isinstance(entry.move, Call):
                    last, caller = as_call(entry.move), moved.player
                    reversals += moved.reversals + isinstance(entry.move, Reversal)
                elif entry.move is Action.PI:
                    stake *= 2
        straights = (seen.moves[step] for step in straights_shown(rules, entries))
        return DaHuaRoundView(
            **asdict(common),
            spoken=seen.start.spoken,
            starter=seen.start.starter,
            most=rules.most_quantity(len(seen.players)),
            stake=stake,
            moves=moves,
            last=str(last) if last else None,
            caller=caller,
            wild=rules.is_wild(last)
            if last
            else rules.wild != "never" and not rules.palifico_round,
            straights=[StraightView(shown.player, shown.dice or ()) for shown in straights],
            result=seen.verdict,
            reversals=reversals,
            match=match_view(seen.start.match),
            match_after=match_view(seen.end.match if seen.end else None),
        )

    def offers(self, game: DaHua, round_: RoundState, seat: int) -> Offers:
        if round_.start.spoken:
            return _spoken_offers(game, seat)
        moves = game.legal_moves(seat)
        actions = [move for move in moves if not isinstance(move, Call)]
        calls = lowest_legal(game.calling) if len(actions) < len(moves) else ()
        return Offers(actions, calls, lowest_of_each(m for m in moves if isinstance(m, Reversal)))

    def check_rules(self, rules: DaHuaRules, settings: Settings) -> None:
        if isinstance(rules.dice, tuple):
            raise Refused("same_dice_for_all")
        if rules != rules.at_match_start():
            raise Refused("match_keeps_its_own_standing")

    def ending(self, game: DaHua, round_: RoundState) -> events.Ended:
        verdict = verdict_of(game, round_.players)
        return events.Ended(verdict=verdict, match=_standing_after(round_, game))


PART: Final = _DaHuaTable()


def verdict_of(game: DaHua, players: Sequence[int]) -> events.Verdict | None:
    if (result := game.result) is None:
        return None
    rules, calling, lifted = game.rules, game.calling, game.view(None).cups

    def player(seat: int | None) -> int | None:
        return None if seat is None else players[seat]

    def cups(call: Call | None) -> tuple[events.LiftedCup, ...] | None:
        if not (lifted and call):
            return None
        return tuple(
            events.LiftedCup(player, dice, rules.matches(dice, call), rules.count(dice, call))
            for player, dice in zip(players, lifted, strict=True)
        )

    earlier = (
        events.Duel(
            players[seat],
            str(call),
            player(d.loser),
            player(d.winner),
            d.stake,
            d.count,
            cups(call),
        )
        for (seat, call), d in zip(calling.standing[1:], result.earlier, strict=True)
    )
    return events.Verdict(
        loser=player(result.loser),
        winner=player(result.winner),
        challenger=player(calling.challenger),
        stake=result.stake,
        count=result.count,
        ending=result.ending,
        cups=cups(calling.last),
        earlier=tuple(earlier),
    )


def _spoken_offers(game: DaHua, seat: int) -> Offers:
    """What may be entered. Nobody knows who has called, so every seat is offered the same."""
    ladder = game.calling.ladder
    actions: list[Move] = [Action.ROLL] if Action.ROLL in game.legal_moves(seat) else []
    actions.append(Action.OPEN)
    if EXACT in ladder.out_of_turn:
        actions.append(EXACT)
    if ladder.may_open_many:
        actions += map(OpenMany, range(2, game.players))
    calls = lowest_of_each(ladder.heights)
    return Offers(actions, calls, list(map(reversal_of, calls)) if ladder.may_reverse else ())


def first_standing(
    game: str, rules: str, players: tuple[int, ...], starter: int
) -> Standing | None:
    """Full cups, if these rules make a match."""
    chosen = rules_of(game, rules)
    if not (isinstance(chosen, DaHuaRules) and chosen.lose == "die"):
        return None
    return _standing(Match.start(len(players), chosen, starter=players.index(starter)), players, 0)


def abandons_match(table: Table) -> bool:
    """Whether the next start abandons a match, since the host has turned to another game."""
    return table.match_under_way is not None and table.house.game != DaHua.name


def next_round_of_match(table: Table) -> Started | None:
    """The next round of the match under way, unless the host has turned to another game."""
    if (kept := table.match_under_way) is None or abandons_match(table):
        return None
    standing = kept.standing
    match = _match(kept.rules, standing, standing.starter)
    players = tuple(standing.players[seat] for seat in match.seats)
    # A hand that is played automatically cannot call aloud, nor hear the calls.
    spoken = table.house.spoken and all(table.players[player].can_speak for player in players)
    rules, number = match.next_round().rules.in_full(), table.round_number + 1
    return Started(number, DaHua.name, rules, players, standing.starter, spoken, match=standing)


def _standing_after(round_: RoundState, game: DaHua) -> Standing | None:
    before = round_.start.match
    if before is None or not game.over:
        return None
    match = _match(round_.start.rules, before, round_.start.starter).after(game)
    return _standing(match, before.players, before.rounds + 1)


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
