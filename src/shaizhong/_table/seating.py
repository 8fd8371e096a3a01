"""Who sits at a table."""

from itertools import count

from shaizhong._table import events
from shaizhong._table.change import Change, Refused
from shaizhong._table.forced import has_stalled
from shaizhong._table.labels import clean_label, look_of
from shaizhong._table.state import Player, Table
from shaizhong.bots import BOTS
from shaizhong.errors import Unreadable
from shaizhong.games._interface import MAX_PLAYERS


def join(change: Change, token_hash: str, name: str) -> None:
    table = change.table
    player = table.holder(token_hash)
    if table.house.locked and (player is None or player.removed):
        raise Refused("table_locked")
    if player is None:
        withdraw_claims(change, token_hash)
        _seat_new(change, _free_name(change, name), token_hash=token_hash)
    else:
        bring_back(change, player)


def add_guest(change: Change, owner: Player, name: str) -> None:
    if change.table.house.locked and owner.id != change.table.host:
        raise Refused("table_locked")
    known = _named(change.table, name)
    if known and known.owner == owner.id and not known.seated:
        bring_back(change, known)
    else:
        _seat_new(change, _free_name(change, name), owner=owner.id)


def add_bot(change: Change, bot: str) -> None:
    _check_bot(bot)
    for player in change.table.players.values():
        if player.bot == bot and not player.seated:
            return bring_back(change, player)
    names = (bot.title() + f" {number}" * (number > 1) for number in count(1))
    return _seat_new(change, next(n for n in names if not _named(change.table, n)), bot=bot)


def rename(change: Change, player: Player, name: str) -> None:
    change.emit(events.Renamed(player.id, _free_name(change, name, player)))


def leave(change: Change, player: Player, *, removed: bool = False) -> None:
    for leaver in (player, *change.table.guests_of(player.id)):
        if leaver.seated or removed:
            blind = removed and not has_stalled(change, leaver.id)
            change.emit(events.Left(leaver.id, removed, blind))


def reorder(change: Change, order: tuple[int, ...]) -> None:
    if sorted(order) != sorted(player.id for player in change.table.seated):
        raise Refused("bad_order")
    change.emit(events.Reordered(order))


def hand_to_bot(change: Change, player: Player, bot: str) -> None:
    _check_bot(bot)
    if player.bot or not player.seated:
        raise Refused("not_a_persons_seat")
    blind = player.id != change.table.host and not has_stalled(change, player.id)
    for seat in (player, *change.table.guests_of(player.id)):
        change.emit(events.HandedOver(seat.id, bot, blind))


def withdraw_claims(change: Change, token_hash: str) -> None:
    for waiting in change.table.claims:
        if waiting.token_hash == token_hash:
            change.emit(events.ClaimAnswered(waiting.claim))


def bring_back(change: Change, player: Player) -> None:
    if not player.seated:
        _check_room(change.table)
    for seat in (player, *change.table.guests_of(player.id)):
        if seat.stand_in or not seat.seated:
            change.emit(events.Returned(seat.id))


def _seat_new(
    change: Change,
    name: str,
    *,
    token_hash: str | None = None,
    bot: str | None = None,
    owner: int | None = None,
) -> None:
    _check_room(change.table)
    if (known := len(change.table.players)) >= change.settings.max_people:
        raise Refused("too_many_people", limit=change.settings.max_people)
    change.emit(events.Joined(known + 1, name, token_hash, bot, owner))


def _check_room(table: Table) -> None:
    if len(table.seated) >= MAX_PLAYERS:
        raise Refused("table_full", limit=MAX_PLAYERS)


def _check_bot(bot: str) -> None:
    if bot not in BOTS:
        raise Unreadable("unknown_bot", bot=bot, choices=list(BOTS))


def _free_name(change: Change, text: str, holder: Player | None = None) -> str:
    name = clean_label(text, change.settings.max_name_length, "name")
    if (other := _named(change.table, name)) and other is not holder:
        raise Refused("name_taken", name=other.name, player=other.id)
    return name


def _named(table: Table, name: str) -> Player | None:
    look = look_of(name)
    return next((player for player in table.players.values() if look_of(player.name) == look), None)
