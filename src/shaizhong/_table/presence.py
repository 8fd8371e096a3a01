"""Who is online. It is in the log so that every server process shows the same."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from shaizhong._table import events
from shaizhong._table.state import Table


class Sockets(NamedTuple):
    """What one server process knows of the sockets at a table."""

    server: str
    #: The hashes of the tokens that are connected to it.
    here: Container[str]
    #: When each player's last socket on it closed, by the token's hash.
    closed_at: Mapping[str, int]
    #: The processes that are running. None where that is not known.
    running: Container[str] | None = None


def presence_events(
    table: Table, sockets: Sockets, now: int, grace_ms: float
) -> list[events.Event]:
    """The events that make the table agree with the sockets. A short break goes unrecorded."""
    found: list[events.Event] = []
    for player in table.players.values():
        if player.token_hash is None:
            continue
        if player.token_hash in sockets.here:
            if sockets.server not in player.servers:
                found.append(events.Connected(player.id, sockets.server))
        elif sockets.server in player.servers:
            since = sockets.closed_at.get(player.token_hash)
            if since is None or now - since >= grace_ms:
                found.append(events.Disconnected(player.id, sockets.server, since or now))
        if sockets.running is not None:
            stopped = (server for server in player.servers if server not in sockets.running)
            found += [events.Disconnected(player.id, server, now) for server in stopped]
    return found
