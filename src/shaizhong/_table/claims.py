"""Moving a seat to another browser, in a way that nobody can use to read a rival's dice unseen."""

from typing import Final

from shaizhong._table import events, playing, seating
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import Refused, Transaction
from shaizhong.games._internal import MAX_PLAYERS

_MOST_CLAIMS: Final = MAX_PLAYERS


def claim(tx: Transaction, token_hash: str, player: Player) -> None:
    if player.token_hash == token_hash:
        raise Refused("already_a_player")
    if player.bot:
        raise Refused("not_a_persons_seat")
    seating.withdraw_claims(tx, token_hash)
    if len(tx.table.claims) >= _MOST_CLAIMS:
        tx.emit(events.ClaimAnswered(tx.table.claims[0].claim))
    # The host compares this number with the one on the claimant's screen.
    taken = {waiting.claim for waiting in tx.table.claims}
    number = tx.rng.choice([n for n in range(100, 1000) if n not in taken])
    tx.emit(events.Claimed(number, player.id, token_hash))


def waiting_claim(table: Table, number: int) -> events.Claimed:
    waiting = next((claim for claim in table.claims if claim.claim == number), None)
    if waiting is None:
        raise Refused("no_such_claim")
    return waiting


def answer(tx: Transaction, number: int, grant: bool) -> None:
    table = tx.table
    waiting = waiting_claim(table, number)
    if not grant:
        return tx.emit(events.ClaimAnswered(number))
    player, vacated = table.players[waiting.player], table.holder(waiting.token_hash)
    if code := obstacle(table, waiting):
        raise Refused(code, name=player.name)
    voids = holds_hidden_dice(table, player.id)
    tx.emit(events.ClaimAnswered(number, granted=True))
    tx.emit(events.SeatMoved(player.id, vacated.id if vacated else None, voids))
    if voids:
        playing.void_round(tx, table.round_number)
    if vacated and vacated.id == table.host:
        tx.emit(events.MadeHost(player.id))
    return seating.bring_back(tx, tx.table.players[player.id])


def obstacle(table: Table, waiting: events.Claimed) -> str | None:
    """The code of the reason why a claim cannot be granted until the round is over."""
    player, claimant = table.players[waiting.player], table.holder(waiting.token_hash)
    if not holds_hidden_dice(table, player.id):
        return None
    if player.servers:
        return "seat_in_use"
    return "claimant_has_dice" if claimant and holds_hidden_dice(table, claimant.id) else None


def holds_hidden_dice(table: Table, player: int) -> bool:
    """If so, moving the seat voids the round: nobody can tell who is behind the new browser."""
    round_ = table.in_play
    return round_ is not None and round_.kind.has_secrets and player in round_.players
