"""Who sits at a table."""

from itertools import count
from typing import Final

from shaizhong._table import events
from shaizhong._table.labels import clean_label, look_of
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import Refused, Transaction
from shaizhong.bots import BOTS
from shaizhong.errors import Unreadable
from shaizhong.games._internal import MAX_PLAYERS

#: Of those who left without playing, the latest keep their ids, and their way into a locked table.
_PASSERS_BY_KEPT: Final = MAX_PLAYERS


def join(tx: Transaction, token_hash: str, name: str) -> None:
    table = tx.table
    player = table.holder(token_hash)
    if table.house.locked and (player is None or player.removed):
        raise Refused("table_locked")
    if player is None:
        withdraw_claims(tx, token_hash)
        _seat_new(tx, _free_name(tx, name), token_hash=token_hash)
    else:
        bring_back(tx, player)


def add_guest(tx: Transaction, owner: Player, name: str) -> None:
    if tx.table.house.locked and owner.id != tx.table.host:
        raise Refused("table_locked")
    known = _named(tx.table, name)
    if known and known.owner == owner.id and not known.seated:
        bring_back(tx, known)
    else:
        _seat_new(tx, _free_name(tx, name), owner=owner.id)


def add_bot(tx: Transaction, bot: str) -> None:
    _check_bot(bot)
    for player in tx.table.players.values():
        if player.bot == bot and not player.seated:
            return bring_back(tx, player)
    names = (bot.title() + f" {number}" * (number > 1) for number in count(1))
    return _seat_new(tx, next(n for n in names if not _named(tx.table, n)), bot=bot)


def rename(tx: Transaction, player: Player, name: str) -> None:
    tx.emit(events.Renamed(player.id, _free_name(tx, name, player)))


def leave(tx: Transaction, player: Player, *, removed: bool = False) -> None:
    for leaver in (player, *tx.table.guests_of(player.id)):
        if leaver.seated or removed:
            tx.emit(events.Left(leaver.id, removed))
    _forget_passers_by(tx, _PASSERS_BY_KEPT)


def reorder(tx: Transaction, order: tuple[int, ...]) -> None:
    if sorted(order) != sorted(player.id for player in tx.table.seated):
        raise Refused("bad_order")
    tx.emit(events.Reordered(order))


def hand_to_bot(tx: Transaction, player: Player, bot: str) -> None:
    _check_bot(bot)
    if player.bot or not player.seated:
        raise Refused("not_a_persons_seat")
    for seat in (player, *tx.table.guests_of(player.id)):
        tx.emit(events.HandedOver(seat.id, bot))


def withdraw_claims(tx: Transaction, token_hash: str) -> None:
    for waiting in tx.table.claims:
        if waiting.token_hash == token_hash:
            tx.emit(events.ClaimAnswered(waiting.claim))


def bring_back(tx: Transaction, player: Player) -> None:
    if not player.seated:
        _check_room(tx.table)
    for seat in (player, *tx.table.guests_of(player.id)):
        if seat.stand_in or not seat.seated:
            tx.emit(events.Returned(seat.id))


def _seat_new(
    tx: Transaction,
    name: str,
    *,
    token_hash: str | None = None,
    bot: str | None = None,
    owner: int | None = None,
) -> None:
    _check_room(tx.table)
    if len(tx.table.players) >= tx.settings.max_people:
        _forget_passers_by(tx, 0)
    if len(tx.table.players) >= tx.settings.max_people:
        raise Refused("too_many_people", limit=tx.settings.max_people)
    tx.emit(events.Joined(tx.table.last_id + 1, name, token_hash, bot, owner))


def _forget_passers_by(tx: Transaction, kept: int) -> None:
    """Forget those who left without playing, but for the latest ``kept`` who are not guests."""
    table = tx.table
    needed = {table.host, *(waiting.player for waiting in table.claims)}
    needed |= {player.id for player in table.players.values() if player.seated or player.on_record}
    needed |= {owner for player in needed if (owner := table.players[player].owner)}
    gone = [player for player in table.players.values() if player.id not in needed]
    latest = sorted((p for p in gone if not p.owner), key=lambda p: -p.handed_over_at)
    for player in gone:
        if player not in latest[:kept]:
            tx.emit(events.Forgotten(player.id))


def _check_room(table: Table) -> None:
    if len(table.seated) >= MAX_PLAYERS:
        raise Refused("table_full", limit=MAX_PLAYERS)


def _check_bot(bot: str) -> None:
    if bot not in BOTS:
        raise Unreadable("unknown_bot", bot=bot, choices=list(BOTS))


def _free_name(tx: Transaction, text: str, holder: Player | None = None) -> str:
    name = clean_label(text, tx.settings.max_name_length, "name")
    if (other := _named(tx.table, name)) and other is not holder:
        raise Refused("name_taken", name=other.name, player=other.id)
    return name


def _named(table: Table, name: str) -> Player | None:
    look = look_of(name)
    return next((player for player in table.players.values() if look_of(player.name) == look), None)
