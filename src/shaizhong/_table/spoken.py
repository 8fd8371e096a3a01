"""Entering the end of a round of Da Hua that was called aloud."""

from shaizhong._table import commands
from shaizhong._table.games import part_for
from shaizhong._table.playing import answered
from shaizhong._table.state import Player, RoundState
from shaizhong._table.transaction import Refused, Transaction
from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import EXACT, Action, Call, DaHua, Move, OpenMany
from shaizhong.games._internal import written_move


def open_spoken(tx: Transaction, sender: Player, command: commands.OpenSpoken) -> None:
    round_, game = answered(tx, command.round)
    if not (round_.start.spoken and isinstance(game, DaHua)):
        raise Refused("not_spoken")
    in_order = (*reversed(command.earlier), commands.SpokenCall(command.caller, command.call))
    calls = [(said.caller, _read_call(said.call, round_)) for said in in_order]
    stakes = [1 << pis for pis in range(game.rules.max_stake.bit_length())]
    if command.stake not in stakes:
        raise IllegalMove("no_such_stake", choices=stakes)
    challenger = sender.id if command.challenger is None else command.challenger
    if sender.id not in (challenger, command.caller):
        raise Refused("not_your_challenge")
    # Nobody is asked to keep their dice in a spoken round: the calls show that they have.
    for seat in game.view(None).shaking:
        tx.play(round_.players[seat], Action.KEEP)
    for place, (caller, call) in enumerate(calls):
        tx.play(caller, call, spoken=True, reversals=0 if place else command.reversals)
    for turn, move in enumerate([*[Action.PI] * stakes.index(command.stake), _last_word(command)]):
        tx.play(command.caller if turn % 2 else challenger, move)


def _read_call(text: str, round_: RoundState) -> Call:
    if not isinstance(call := part_for(DaHua.name).as_meant(written_move(text), round_), Call):
        raise Unreadable("unreadable_move", text=text)
    return call


def _last_word(command: commands.OpenSpoken) -> Move:
    if command.exact + command.gave_up + bool(command.earlier) > 1:
        raise Unreadable("bad_message", detail="give only one of `exact`, `gave_up` and `earlier`")
    if command.earlier:
        return OpenMany(1 + len(command.earlier))
    return EXACT if command.exact else Action.GIVE_UP if command.gave_up else Action.OPEN
