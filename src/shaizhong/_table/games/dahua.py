"""Da Hua at a table, called on the phones or aloud."""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import asdict

from shaizhong._settings import Settings
from shaizhong._table import commands, events
from shaizhong._table.games import TablePart
from shaizhong._table.playing import answered
from shaizhong._table.state import Player, RoundState
from shaizhong._table.transaction import Refused, Transaction
from shaizhong._table.view_types import RoundView
from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import Action, Call, DaHua, DaHuaRules, Move
from shaizhong.games._internal import (
    SHAKES,
    lowest_legal,
    lowest_of_each,
    straights_shown,
    written_move,
)

_PAUSES_MS: Final = {"shaking": (900, 1400), "calling": (1200, 2400), "pi": (1500, 2600)}


class DaHuaMoveView(Struct, frozen=True):
    player: int
    move: str
    auto: bool


class StraightView(Struct, frozen=True):
    player: int
    dice: Sequence[int]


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


class _DaHuaTable(TablePart[DaHua]):
    view_type = DaHuaRoundView

    def view(
        self, common: RoundView, seen: RoundState, game: DaHua | None, whole: bool
    ) -> RoundView:
        rules, entries = _rules(seen), seen.entries()
        moves, last, caller, stake = [], None, None, 1
        for moved, entry in zip(seen.moves, entries, strict=True):
            if entry.move not in SHAKES:
                moves.append(DaHuaMoveView(moved.player, moved.move, moved.auto))
                if isinstance(entry.move, Call):
                    last, caller = entry.move, moved.player
                elif entry.move is Action.PI:
                    stake *= 2
        straights = (seen.moves[step] for step in straights_shown(rules, entries))
        return DaHuaRoundView(
            **asdict(common),
            spoken=seen.start.spoken,
            starter=seen.start.starter,
            most=rules._most_quantity(len(seen.players)),
            stake=stake,
            moves=moves,
            last=str(last) if last else None,
            caller=caller,
            wild=rules.is_wild(last) if last else rules.wild != "never",
            straights=[StraightView(shown.player, shown.dice or ()) for shown in straights],
            result=seen.verdict,
        )

    def offers(self, game: DaHua, round_: RoundState, seat: int) -> tuple[list[str], list[str]]:
        moves = game.legal_moves(seat)
        if round_.start.spoken:
            reshake = [str(Action.ROLL)] * (Action.ROLL in moves)
            calls = lowest_of_each(game.calling._ladder.heights)
            return [*reshake, str(Action.OPEN)], list(map(str, calls))
        actions = [str(move) for move in moves if type(move) is Action]
        calls = lowest_legal(game.calling) if len(actions) < len(moves) else ()
        return actions, list(map(str, calls))

    def pause_ms(self, phase: str) -> tuple[int, int]:
        return _PAUSES_MS[phase]

    def check_rules(self, rules: DaHuaRules, settings: Settings) -> None:
        if isinstance(rules.dice, tuple):
            raise Refused("same_dice_for_all")

    def as_meant(self, move: Move, round_: RoundState) -> Move:
        """A call of 1s need not say that it is zhai."""
        if isinstance(move, Call) and move.face == 1 and _rules(round_).wild == "until-zhai":
            return Call(move.quantity, 1, True)
        return move

    def ending(self, game: DaHua, round_: RoundState) -> events.Ended:
        return events.Ended(verdict=verdict_of(game, round_.players))


PART: Final = _DaHuaTable()


def open_spoken(tx: Transaction, sender: Player, command: commands.OpenSpoken) -> None:
    round_, game = answered(tx, command.round)
    if not (round_.start.spoken and isinstance(game, DaHua)):
        raise Refused("not_spoken")
    if not isinstance(call := PART.as_meant(written_move(command.call), round_), Call):
        raise Unreadable("unreadable_move", text=command.call)
    stakes = [1 << pis for pis in range(game.rules.max_stake.bit_length())]
    if command.stake not in stakes:
        raise IllegalMove("no_such_stake", choices=stakes)
    challenger = sender.id if command.challenger is None else command.challenger
    if sender.id not in (challenger, command.caller):
        raise Refused("not_your_challenge")
    # Nobody is asked to keep their dice in a spoken round: the calls show that they have.
    for seat in game.view(None).shaking:
        tx.play(round_.players[seat], Action.KEEP)
    tx.play(command.caller, call, spoken=True)
    last_word = Action.GIVE_UP if command.gave_up else Action.OPEN
    for turn, move in enumerate([*[Action.PI] * stakes.index(command.stake), last_word]):
        tx.play(command.caller if turn % 2 else challenger, move)


def verdict_of(game: DaHua, players: Sequence[int]) -> events.Verdict | None:
    if (result := game.result) is None:
        return None
    rules, call = game.rules, game.calling.last
    cups = None
    if (lifted := game.view(None).cups) and call:
        cups = tuple(
            events.LiftedCup(player, dice, rules.matches(dice, call), rules.count(dice, call))
            for player, dice in zip(players, lifted, strict=True)
        )
    winner, challenger = (
        None if seat is None else players[seat] for seat in (result.winner, game.calling.challenger)
    )
    return events.Verdict(
        players[result.loser], winner, challenger, result.stake, result.count, result.ending, cups
    )


def _rules(round_: RoundState) -> DaHuaRules:
    rules = round_.rules
    assert isinstance(rules, DaHuaRules)
    return rules
