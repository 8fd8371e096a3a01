"""Who sits at a table, and who hosts it."""

from itertools import count
from typing import Final

from shaizhong._table import events
from shaizhong._table.change import Change, Refused
from shaizhong._table.labels import clean_label, look_of
from shaizhong._table.state import Player, Table
from shaizhong.bots import BOTS
from shaizhong.errors import Unreadable
from shaizhong.games import DaHua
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


def rename(change: Change, player: Player, name: str) -> None:
    change.emit(events.Renamed(player.id, _free_name(change, name, player)))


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
    if player.bot:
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
    player, round_ = change.table.players[waiting.player], change.table.in_play
    # Or a host could read a rival's hand, by claiming the seat from a second browser.
    if grant and player.servers and round_ and round_.start.game == DaHua.name:
        raise Refused("seat_in_use", name=player.name)
    change.emit(events.ClaimAnswered(number, grant))
    if grant:
        _bring_back(change, change.table.players[player.id])


def pass_host_if_gone(change: Change) -> None:
    """Replace a host who has left the table, or has been away for too long."""
    table = change.table
    if (host := table.players.get(table.host)) is None:
        return
    is_away = not host.servers and (
        change.now - host.away_since >= 1000 * change.settings.host_away_seconds
    )
    if host.seated and not is_away:
        return
    if heir := next((player for player in table.seated if player.servers), None):
        change.emit(events.MadeHost(heir.id))
    elif is_away and host.seated and not table.house.locked:
        # Nobody is left to ask, and anybody who joined now would become the host anyway.
        is_alone = all(player is host or not player.token_hash for player in table.seated)
        waiting = next((claim for claim in table.claims if claim.player == host.id), None)
        if is_alone and waiting:
            answer_claim(change, waiting.claim, True)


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


def _free_name(change: Change, text: str, holder: Player | None = None) -> str:
    name = clean_label(text, change.settings.max_name_length, "name")
    if (other := _named(change.table, name)) and other is not holder:
        raise Refused("name_taken", name=other.name, player=other.id)
    return name


def _named(table: Table, name: str) -> Player | None:
    look = look_of(name)
    return next((player for player in table.players.values() if look_of(player.name) == look), None)
