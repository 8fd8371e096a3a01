"""Who is online, who hosts, and moving a seat to another browser.

Presence is in the log, so that every server process shows the same. A seat moves by a claim that
the host grants, and never in a way that lets somebody read a rival's dice unnoticed.
"""

from collections.abc import Container, Mapping
from typing import Final, NamedTuple

from shaizhong._settings import Settings
from shaizhong._table import events, playing, seating
from shaizhong._table.state import Player, Table
from shaizhong._table.transaction import BaseCommand, Refused, Transaction
from shaizhong.games._internal import MAX_PLAYERS

_MOST_CLAIMS: Final = MAX_PLAYERS


class Sockets(NamedTuple):
    """What one server process knows of the sockets at a table."""

    server: str
    #: The hashes of the tokens that are connected to it.
    here: Container[str]
    #: When each player's last socket on it closed, by the token's hash.
    closed_at: Mapping[str, int]
    #: The processes that are running. None where that is not known.
    running: Container[str] | None = None


def note_presence(tx: Transaction, sockets: Sockets) -> None:
    """Make the table agree with the sockets, and replace a host who is away."""
    for player in tx.table.players.values():
        if player.token_hash is None:
            continue
        if player.token_hash in sockets.here:
            if sockets.server not in player.servers:
                tx.emit(events.Connected(player.id, sockets.server))
        elif sockets.server in player.servers:
            since = sockets.closed_at.get(player.token_hash)
            # A short break goes unrecorded.
            if since is None or tx.now - since >= 1000 * tx.settings.away_grace_seconds:
                tx.emit(events.Disconnected(player.id, sockets.server, since or tx.now))
        for server in player.servers:
            if sockets.running is not None and server not in sockets.running:
                tx.emit(events.Disconnected(player.id, server, tx.now))
    replace_absent_host(tx)


class MakeHost(BaseCommand, frozen=True, tag="make_host"):
    player: int

    def carry_out(self, tx: Transaction) -> None:
        player = tx.player(self.player)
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
    elif (waiting := uncontested_claim(table)) and not obstacle(table, waiting):
        _grant(tx, waiting)


class Claim(BaseCommand, frozen=True, tag="claim"):
    player: int

    def carry_out(self, tx: Transaction, token_hash: str) -> None:
        player = tx.player(self.player)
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


class AnswerClaim(BaseCommand, frozen=True, tag="answer_claim"):
    claim: int
    grant: bool

    def carry_out(self, tx: Transaction) -> None:
        waiting = _waiting_claim(tx.table, self.claim)
        if self.grant:
            _grant(tx, waiting)
        else:
            tx.emit(events.ClaimAnswered(self.claim))


def grant_as_operator(tx: Transaction, number: int) -> Player:
    """Grant a claim for whoever runs the server. The claimant takes over from an absent host."""
    _grant(tx, waiting := _waiting_claim(tx.table, number))
    table = tx.table
    if table.host != waiting.player and not table.players[table.host].servers:
        tx.emit(events.MadeHost(waiting.player))
    return table.players[waiting.player]


def _waiting_claim(table: Table, number: int) -> events.Claimed:
    waiting = next((claim for claim in table.claims if claim.claim == number), None)
    if waiting is None:
        raise Refused("no_such_claim")
    return waiting


def _grant(tx: Transaction, waiting: events.Claimed) -> None:
    table = tx.table
    player, vacated = table.players[waiting.player], table.holder(waiting.token_hash)
    if code := obstacle(table, waiting):
        raise Refused(code, name=player.name)
    voids = holds_hidden_dice(table, player.id)
    tx.emit(events.ClaimAnswered(waiting.claim, granted=True))
    tx.emit(events.SeatMoved(player.id, vacated.id if vacated else None, voids))
    if voids:
        playing.void_round(tx, table.round_number)
    if vacated and vacated.id == table.host:
        tx.emit(events.MadeHost(player.id))
    seating.bring_back(tx, tx.table.players[player.id])


def obstacle(table: Table, waiting: events.Claimed) -> str | None:
    """The code of the reason why a claim cannot be granted until the round is over."""
    player, claimant = table.players[waiting.player], table.holder(waiting.token_hash)
    if not holds_hidden_dice(table, player.id):
        return None
    if player.servers:
        return "seat_in_use"
    return "claimant_has_dice" if claimant and holds_hidden_dice(table, claimant.id) else None


def holds_hidden_dice(table: Table, player: int) -> bool:
    """Moving such a seat voids the round, since a rival could be behind the new browser."""
    round_ = table.in_play
    return round_ is not None and round_.kind.has_secrets and player in round_.players
