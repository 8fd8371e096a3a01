"""Checking a command, and who sent it, and turning it into events."""

from typing import Final, assert_never

from msgspec.structs import fields, replace

from shaizhong._table import commands, events, hosting, matches, playing, seating
from shaizhong._table.games import part_for
from shaizhong._table.seating import clean_label
from shaizhong._table.state import Player
from shaizhong._table.transaction import Refused, Transaction
from shaizhong.errors import BadRules
from shaizhong.games import parse_rules

_CLOCK_SECONDS: Final = range(5, 601)
_HIGHEST_EVENING_LIMIT: Final = 1000


def create_table(tx: Transaction, token_hash: str, request: commands.NewTable) -> None:
    seating.join(tx, token_hash, request.name)
    tx.emit(events.MadeHost(tx.table.seated[0].id))
    _configure(tx, request)
    for bot in request.bots:
        seating.add_bot(tx, bot)
    if request.start:
        playing.start(tx, 1)


def decide(tx: Transaction, token_hash: str, command: commands.Command) -> None:
    """Raises a ShaizhongError to refuse, and the transaction must then be thrown away."""
    _decide(tx, token_hash, command)
    if isinstance(command, commands.Join | commands.Leave | commands.Remove):
        hosting.replace_absent_host(tx)


def _decide(tx: Transaction, token_hash: str, command: commands.Command) -> None:
    if isinstance(command, commands.Join):
        return seating.join(tx, token_hash, command.name)
    if isinstance(command, commands.Claim):
        return hosting.claim(tx, token_hash, tx.player(command.player))
    if (sender := tx.table.holder(token_hash)) is None:
        raise Refused("not_seated")
    match command:
        case commands.MakeMove():
            return playing.make_move(tx, sender, command)
        case commands.Say():
            return playing.say(tx, sender, command)
        case commands.OpenSpoken():
            playing.check_in_seat(sender)
            return playing.open_spoken(tx, sender, command)
        case commands.Start():
            table = tx.table
            if not table.round or table.ended or not sender.seated or matches.is_left_behind(table):
                _check_host(tx, sender)
            return playing.start(tx, command.round, keep_order=command.keep_order)
        case commands.ThrowForOrder():
            playing.check_in_seat(sender)
            return playing.throw_for_order(tx, sender, command.round)
        case commands.Rename():
            playing.check_in_seat(sender)
            return seating.rename(tx, sender, command.name)
        case commands.Leave():
            return seating.leave(tx, sender)
        case commands.AddGuest():
            playing.check_in_seat(sender)
            return seating.add_guest(tx, sender, command.name)
        case commands.Remove():
            if (player := tx.player(command.player)).owner != sender.id:
                _check_host(tx, sender)
            return seating.leave(tx, player, removed=player.id != sender.id)
        case _:
            _check_host(tx, sender)
            return _decide_for_host(tx, command)


def _decide_for_host(tx: Transaction, command: commands.HostCommand) -> None:
    match command:
        case commands.Configure():
            if command == commands.Configure(id=command.id):
                raise Refused("nothing_to_set")
            _configure(tx, command)
        case commands.AddBot():
            seating.add_bot(tx, command.bot)
        case commands.Reorder():
            seating.reorder(tx, command.players)
        case commands.HandToBot():
            seating.hand_to_bot(tx, tx.player(command.player), command.bot)
        case commands.MoveOn():
            playing.move_on(tx, command)
        case commands.MakeHost():
            hosting.hand_over(tx, tx.player(command.player))
        case commands.Void():
            playing.void_round(tx, command.round)
        case commands.AnswerClaim():
            hosting.answer(tx, command.claim, command.grant)
        case commands.End():
            playing.end_evening(tx)
        case _:
            assert_never(command)


def _check_host(tx: Transaction, sender: Player) -> None:
    if sender.id != tx.table.host:
        raise Refused("host_only")


def _configure(tx: Transaction, chosen: commands.HouseChoices) -> None:
    old, settings = tx.table.house, tx.settings
    game = old.game if chosen.game is None else chosen.game
    kept_rules = old.rules if game == old.game else ""
    try:
        rules = parse_rules(game, kept_rules if chosen.rules is None else chosen.rules)
    except BadRules as error:
        if error.code == "option_range" and error.fields["option"] == "turns":
            error.fields["high"] = settings.max_turns
        raise
    # Stored rules that a new table would be refused must not block a change of other settings.
    if chosen.rules is not None or game != old.game:
        rules.check_for_new_game()
        part_for(game).check_rules(rules, settings)
    if chosen.clock and chosen.clock not in _CLOCK_SECONDS:
        raise Refused("clock_range", low=_CLOCK_SECONDS[0], high=_CLOCK_SECONDS[-1])
    given = {each.name: getattr(chosen, each.name) for each in fields(commands.HouseChoices)}
    house = replace(old, **{name: value for name, value in given.items() if value is not None})
    limits = house.end_after_rounds, house.end_after_minutes, house.end_at_penalties
    if not all(0 <= limit <= _HIGHEST_EVENING_LIMIT for limit in limits):
        raise Refused("night_limit_range", high=_HIGHEST_EVENING_LIMIT)
    if chosen.unit is not None:
        house = replace(house, unit=clean_label(chosen.unit, settings.max_name_length, "unit"))
    tx.emit(events.Configured(replace(house, rules=rules.in_full())))
