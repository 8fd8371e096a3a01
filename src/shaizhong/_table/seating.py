"""Who sits at a table, and who hosts it."""

from itertools import count
from typing import Final

from shaizhong._table import events
from shaizhong._table.change import Change, Refused
from shaizhong._table.labels import clean_label, look_of
from shaizhong._table.state import Player, Table
from shaizhong.bots import BOTS
from shaizhong.errors import Unreadable
from shaizhong.games._interface import MAX_PLAYERS

_MOST_CLAIMS: Final = MAX_PLAYERS


def join(change: Change, token_hash: str, name: str) -> None:
    table = change.table
    player = table.holder(token_hash)
    if table.house.locked and (player is None or player.removed):
        raise Refused("table_locked")
    if player is None:
        _withdraw_claims(change, token_hash)
        _seat_new(change, _free_name(change, name), token_hash=token_hash)
    else:
        _bring_back(change, player)
    pass_host_if_gone(change)


def add_guest(change: Change, owner: Player, name: str) -> None:
    if change.table.house.locked and owner.id != change.table.host:
        raise Refused("table_locked")
    known = _named(change.table, name)
    if known and known.owner == owner.id and not known.seated:
        _bring_back(change, known)
    else:
        _seat_new(change, _free_name(change, name), owner=owner.id)


def add_bot(change: Change, bot: str) -> None:
    _check_bot(bot)
    for player in change.table.players.values():
        if player.bot == bot and not player.seated:
            return _bring_back(change, player)
    names = (bot.title() + f" {number}" * (number > 1) for number in count(1))
    return _seat_new(change, next(n for n in names if not _named(change.table, n)), bot=bot)


def leave(change: Change, player: Player, *, removed: bool = False) -> None:
    for leaver in (player, *change.table.guests_of(player.id)):
        if leaver.seated or removed:
            change.emit(events.Left(leaver.id, removed))
    pass_host_if_gone(change)


def reorder(change: Change, order: tuple[int, ...]) -> None:
    if sorted(order) != sorted(player.id for player in change.table.seated):
        raise Refused("bad_order")
    change.emit(events.Reordered(order))


def hand_to_bot(change: Change, player: Player, bot: str) -> None:
    _check_bot(bot)
    if player.bot or not player.seated:
        raise Refused("not_a_persons_seat")
    for seat in (player, *change.table.guests_of(player.id)):
        change.emit(events.HandedOver(seat.id, bot))


def claim(change: Change, token_hash: str, player: Player) -> None:
    if change.table.holder(token_hash):
        raise Refused("already_a_player")
    if player.token_hash is None:
        raise Refused("not_a_persons_seat")
    _withdraw_claims(change, token_hash)
    if len(change.table.claims) >= _MOST_CLAIMS:
        change.emit(events.ClaimAnswered(change.table.claims[0].claim))
    # The host compares this number with the one on the claimant's screen.
    taken = {waiting.claim for waiting in change.table.claims}
    number = change.rng.choice([n for n in range(100, 1000) if n not in taken])
    change.emit(events.Claimed(number, player.id, token_hash))


def answer_claim(change: Change, number: int, grant: bool) -> None:
    waiting = next((claim for claim in change.table.claims if claim.claim == number), None)
    if waiting is None:
        raise Refused("no_such_claim")
    change.emit(events.ClaimAnswered(number, grant))
    if grant:
        _bring_back(change, change.table.players[waiting.player])


def heir(table: Table, now: int, away_seconds: float) -> Player | None:
    """Who should take over, if the host has left the table or has been away for too long."""
    host = table.players[table.host]
    if host.seated and (host.servers or now - host.away_since < 1000 * away_seconds):
        return None
    return next((player for player in table.seated if player.servers), None)


def pass_host_if_gone(change: Change) -> None:
    table = change.table
    if table.host and (successor := heir(table, change.now, change.settings.host_away_seconds)):
        change.emit(events.MadeHost(successor.id))


def _bring_back(change: Change, player: Player) -> None:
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


def _withdraw_claims(change: Change, token_hash: str) -> None:
    for waiting in change.table.claims:
        if waiting.token_hash == token_hash:
            change.emit(events.ClaimAnswered(waiting.claim))


def _check_room(table: Table) -> None:
    if len(table.seated) >= MAX_PLAYERS:
        raise Refused("table_full", limit=MAX_PLAYERS)


def _check_bot(bot: str) -> None:
    if bot not in BOTS:
        raise Unreadable("unknown_bot", bot=bot, choices=list(BOTS))


def _free_name(change: Change, text: str) -> str:
    name = clean_label(text, change.settings.max_name_length, "name")
    if other := _named(change.table, name):
        raise Refused("name_taken", name=other.name, player=other.id)
    return name


def _named(table: Table, name: str) -> Player | None:
    look = look_of(name)
    return next((player for player in table.players.values() if look_of(player.name) == look), None)
