"""Who hosts a table, and what happens while the host is away."""

from shaizhong._settings import Settings
from shaizhong._table import claims, events
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import Refused, Transaction


def hand_over(tx: Transaction, player: Player) -> None:
    if not (player.seated and player.servers):
        raise Refused("host_must_be_here", name=player.name)
    tx.emit(events.MadeHost(player.id))


def replaced_at(table: Table, settings: Settings) -> int | None:
    """When a host who is offline has been away for too long."""
    host = table.players[table.host]
    return None if host.servers else host.away_since + round(1000 * settings.host_away_seconds)


def successor(table: Table) -> Player | None:
    return next((player for player in table.seated if player.servers), None)


def uncontested_claim(table: Table) -> events.Claimed | None:
    """A claim on the seat of a host who played alone, at a table that is not locked.

    Nobody is left to ask, and anybody who joined would become the host anyway.
    """
    host = table.players[table.host]
    is_alone = all(player is host or not player.token_hash for player in table.seated)
    if not host.seated or not is_alone or table.house.locked:
        return None
    return next((claim for claim in table.claims if claim.player == host.id), None)


def replace_absent_host(tx: Transaction) -> None:
    """Replace a host who has left the table, or has been away for too long."""
    table = tx.table
    due = replaced_at(table, tx.settings)
    is_away = due is not None and due <= tx.now
    if table.players[table.host].seated and not is_away:
        return
    if heir := successor(table):
        tx.emit(events.MadeHost(heir.id))
    elif (waiting := uncontested_claim(table)) and not claims.obstacle(table, waiting):
        claims.answer(tx, waiting.claim, True)


def grant_as_operator(tx: Transaction, number: int) -> Player:
    """Grant a claim for whoever runs the server. The claimant takes over from an absent host."""
    claimed = claims.waiting_claim(tx.table, number).player
    claims.answer(tx, number, True)
    table = tx.table
    if table.host != claimed and not table.players[table.host].servers:
        tx.emit(events.MadeHost(claimed))
    return table.players[claimed]
