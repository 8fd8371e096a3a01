"""How people find a table, who sits at it, and what they are called."""

import re
import secrets
import unicodedata
from itertools import count
from typing import Final

from shaizhong._table import events
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import BaseCommand, Refused, Transaction
from shaizhong._text import is_control
from shaizhong.bots import BOTS
from shaizhong.errors import Unreadable
from shaizhong.games._internal import MAX_PLAYERS
from shaizhong.notation._internal import is_longer

#: How many of those who left without playing are remembered, and so may rejoin a locked table.
_NON_PLAYERS_KEPT: Final = MAX_PLAYERS
#: Letters, symbols and marks that draw nothing.
_BLANKS: Final = frozenset("\u034f\u115f\u1160\u2800\u3164\ufe0e\ufe0f\uffa0")
#: Keyboards and copying add these without the writer knowing.
_STRAY_MARKS: Final = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
#: The characters of a table's code. 0, O, 1, I and L are too easily confused.
_ALPHABET: Final = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_CODE: Final = re.compile(f"[{_ALPHABET}]{{6,16}}")


class Join(BaseCommand, frozen=True, tag="join"):
    name: str = ""

    def carry_out(self, tx: Transaction, token_hash: str) -> None:
        player = tx.table.holder(token_hash)
        if tx.table.house.locked and (player is None or player.removed):
            raise Refused("table_locked")
        if player is None:
            seat_person(tx, token_hash, self.name)
        else:
            bring_back(tx, player)


class AddGuest(BaseCommand, frozen=True, tag="add_guest"):
    name: str

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        check_in_seat(sender)
        if tx.table.house.locked and sender.id != tx.table.host:
            raise Refused("table_locked")
        known = _named(tx.table, self.name)
        if known and known.owner == sender.id and not known.seated:
            bring_back(tx, known)
        else:
            name = _free_name(tx, self.name)
            tx.emit(events.Joined(_make_room(tx), name, owner=sender.id))


class AddBot(BaseCommand, frozen=True, tag="add_bot"):
    bot: str

    def carry_out(self, tx: Transaction) -> None:
        seat_bot(tx, self.bot)


class Rename(BaseCommand, frozen=True, tag="rename"):
    name: str

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        check_in_seat(sender)
        tx.emit(events.Renamed(sender.id, _free_name(tx, self.name, sender)))


class Leave(BaseCommand, frozen=True, tag="leave"):
    def carry_out(self, tx: Transaction, sender: Player) -> None:
        _stand_up(tx, sender, removed=False)


class Remove(BaseCommand, frozen=True, tag="remove"):
    player: int

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        if (player := tx.player(self.player)).owner != sender.id:
            check_host(tx.table, sender)
        _stand_up(tx, player, removed=player.id != sender.id)


class Reorder(BaseCommand, frozen=True, tag="reorder"):
    players: tuple[int, ...]

    def carry_out(self, tx: Transaction) -> None:
        if sorted(self.players) != sorted(player.id for player in tx.table.seated):
            raise Refused("bad_order")
        tx.emit(events.Reordered(self.players))


class HandToBot(BaseCommand, frozen=True, tag="hand_to_bot"):
    player: int
    bot: str = "odds"

    def carry_out(self, tx: Transaction) -> None:
        player = tx.player(self.player)
        _check_bot(self.bot)
        if player.bot or not player.seated:
            raise Refused("not_a_persons_seat")
        for seat in (player, *tx.table.guests_of(player.id)):
            tx.emit(events.HandedOver(seat.id, self.bot))


def check_host(table: Table, sender: Player) -> None:
    if sender.id != table.host:
        raise Refused("host_only")


def check_in_seat(player: Player) -> None:
    if not player.seated or player.stand_in:
        raise Refused("bot_has_your_seat" if player.seated else "not_seated")


def seat_person(tx: Transaction, token_hash: str, name: str) -> None:
    withdraw_claims(tx, token_hash)
    name = _free_name(tx, name)
    tx.emit(events.Joined(_make_room(tx), name, token_hash))


def seat_bot(tx: Transaction, bot: str) -> None:
    _check_bot(bot)
    for player in tx.table.players.values():
        if player.bot == bot and not player.seated:
            return bring_back(tx, player)
    names = (bot.title() + f" {number}" * (number > 1) for number in count(1))
    name = next(name for name in names if not _named(tx.table, name))
    return tx.emit(events.Joined(_make_room(tx), name, bot=bot))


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


def _make_room(tx: Transaction) -> int:
    """Makes room for one more player, and returns the id that they will have."""
    _check_room(tx.table)
    if len(tx.table.players) >= tx.settings.max_people:
        _forget_non_players(tx, 0)
    if len(tx.table.players) >= tx.settings.max_people:
        raise Refused("too_many_people", limit=tx.settings.max_people)
    return tx.table.last_id + 1


def _stand_up(tx: Transaction, player: Player, *, removed: bool) -> None:
    for leaver in (player, *tx.table.guests_of(player.id)):
        if leaver.seated or removed:
            tx.emit(events.Left(leaver.id, removed))
    _forget_non_players(tx, _NON_PLAYERS_KEPT)


def _forget_non_players(tx: Transaction, kept: int) -> None:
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
    look = _look_of(name)
    return next(
        (player for player in table.players.values() if _look_of(player.name) == look), None
    )


def clean_label(text: str, longest: int, what: str) -> str:
    """The text with its spaces tidied. ``what`` starts the code of a refusal."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_STRAY_MARKS).split())
    if is_longer(text, longest):
        raise Refused(f"{what}_too_long", limit=longest)
    if any(map(is_control, text)) or not any(map(_is_visible, text)):
        raise Refused(f"{what}_needed")
    return text


def _look_of(name: str) -> str:
    """What names that a reader could not tell apart have in common."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(_is_visible, folded))


def _is_visible(char: str) -> bool:
    category = unicodedata.category(char)
    return char not in _BLANKS and category not in ("Cf", "Zs")


def new_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def read_code(typed: str) -> str | None:
    """A code however it was typed, or None if no table can have it."""
    code = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", typed)).upper()
    return code if _CODE.fullmatch(code) else None
