"""Checking a command, and who sent it, and turning it into events."""

from typing import Final, assert_never

from shaizhong._table import claims, commands, events, hosting, playing, seating
from shaizhong._table.change import Change, Refused
from shaizhong._table.labels import clean_label
from shaizhong._table.state import Player
from shaizhong.errors import BadRules
from shaizhong.games import DaHuaRules, parse_rules

_CLOCK_SECONDS: Final = range(5, 601)


def create(change: Change, token_hash: str, request: commands.NewTable) -> None:
    seating.join(change, token_hash, request.name)
    change.emit(events.MadeHost(change.table.seated[0].id))
    _configure(change, request)
    for bot in request.bots:
        seating.add_bot(change, bot)
    if request.start:
        playing.start(change, 1)


def decide(change: Change, token_hash: str, command: commands.Command) -> None:
    """Raises a ShaizhongError to refuse, and the change must then be thrown away."""
    _decide(change, token_hash, command)
    if isinstance(command, commands.Join | commands.Leave | commands.Remove):
        hosting.replace_if_gone(change)


def _decide(change: Change, token_hash: str, command: commands.Command) -> None:
    if isinstance(command, commands.Join):
        return seating.join(change, token_hash, command.name)
    if isinstance(command, commands.Claim):
        return claims.claim(change, token_hash, change.player(command.player))
    if (sender := change.table.holder(token_hash)) is None:
        raise Refused("not_seated")
    match command:
        case commands.MakeMove():
            return playing.make_move(change, sender, command)
        case commands.Say():
            return playing.say(change, sender, command)
        case commands.OpenSpoken():
            playing.check_in_seat(sender)
            return playing.open_spoken(change, sender, command)
        case commands.Start():
            if change.table.round is None or change.table.ended or not sender.seated:
                _check_host(change, sender)
            return playing.start(change, command.round, keep_order=command.keep_order)
        case commands.ThrowForOrder():
            playing.check_in_seat(sender)
            return playing.throw_for_order(change, sender, command.round)
        case commands.Rename():
            playing.check_in_seat(sender)
            return seating.rename(change, sender, command.name)
        case commands.Leave():
            return seating.leave(change, sender)
        case commands.AddGuest():
            playing.check_in_seat(sender)
            return seating.add_guest(change, sender, command.name)
        case commands.Remove():
            if (player := change.player(command.player)).owner != sender.id:
                _check_host(change, sender)
            return seating.leave(change, player, removed=player.id != sender.id)
        case _:
            _check_host(change, sender)
            return _decide_for_host(change, command)


def _decide_for_host(change: Change, command: commands.HostCommand) -> None:
    match command:
        case commands.Configure():
            if command == commands.Configure(id=command.id):
                raise Refused("nothing_to_set")
            _configure(change, command)
        case commands.AddBot():
            seating.add_bot(change, command.bot)
        case commands.Reorder():
            seating.reorder(change, command.players)
        case commands.HandToBot():
            seating.hand_to_bot(change, change.player(command.player), command.bot)
        case commands.MoveOn():
            playing.move_on(change, command)
        case commands.MakeHost():
            hosting.hand_over(change, change.player(command.player))
        case commands.Void():
            playing.void(change, command.round)
        case commands.AnswerClaim():
            claims.answer(change, command.claim, command.grant)
        case commands.End():
            playing.end_night(change)
        case _:
            assert_never(command)


def _check_host(change: Change, sender: Player) -> None:
    if sender.id != change.table.host:
        raise Refused("host_only")


def _configure(change: Change, chosen: commands.HouseChoices) -> None:
    old, settings = change.table.house, change.settings
    game = old.game if chosen.game is None else chosen.game
    kept_rules = old.rules if game == old.game else ""
    try:
        rules = parse_rules(game, kept_rules if chosen.rules is None else chosen.rules)
    except BadRules as error:
        if error.code == "option_range" and error.fields["option"] == "turns":
            error.fields["high"] = settings.max_turns
        raise
    if isinstance(rules, DaHuaRules):
        if isinstance(rules.dice, tuple):
            raise Refused("same_dice_for_all")
    elif rules.turns > settings.max_turns:
        raise Refused("too_many_turns", limit=settings.max_turns)
    if chosen.clock and chosen.clock not in _CLOCK_SECONDS:
        raise Refused("clock_range", low=_CLOCK_SECONDS[0], high=_CLOCK_SECONDS[-1])
    unit = old.unit
    if chosen.unit is not None:
        unit = clean_label(chosen.unit, settings.max_name_length, "unit")
    house = events.House(
        game,
        rules.in_full(),
        spoken=old.spoken if chosen.spoken is None else chosen.spoken,
        clock=old.clock if chosen.clock is None else chosen.clock,
        unit=unit,
        locked=old.locked if chosen.locked is None else chosen.locked,
        hints=old.hints if chosen.hints is None else chosen.hints,
    )
    change.emit(events.Configured(house))
