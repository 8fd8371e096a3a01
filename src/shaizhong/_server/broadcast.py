"""The sockets that this process has at a table, and what waits to be sent on each."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Container
from typing import Final, cast

from msgspec import Raw

from shaizhong._server import wire
from shaizhong._server.services import now_ms
from shaizhong._settings import Settings
from shaizhong._table import Position, Refused, Sockets, Table, TableView, table_view, your_view
from shaizhong.errors import ShaizhongError

_MOST_UNSENT: Final = 200
_SOCKETS_PER_TOKEN: Final = 8


class Client:
    """One socket. Its messages are queued and never awaited, so a slow reader delays nobody."""

    def __init__(self, token_hash: str, address: str) -> None:
        self.token_hash = token_hash
        self.address = address
        #: Whether its player may be shown as online, which takes a row of the table's log.
        self.may_be_shown = False
        self._state: str | None = None
        self._unsent: deque[str] = deque()
        self._has_news = asyncio.Event()
        self.is_dismissed = False

    def show(self, state: str) -> None:
        """A state replaces one that has not been sent yet, and goes ahead of any answer."""
        self._state = state
        self._has_news.set()

    def tell(self, message: str) -> None:
        if len(self._unsent) >= _MOST_UNSENT:
            self._unsent.clear()
            self.dismiss(Refused("too_slow"))
        if not self.is_dismissed:
            self._unsent.append(message)
            self._has_news.set()

    def dismiss(self, reason: ShaizhongError) -> None:
        if not self.is_dismissed:
            self.is_dismissed = True
            self._unsent.append(wire.write_error(reason, fatal=True))
            self._has_news.set()

    async def deliver(self, send: Callable[[str], Awaitable[None]]) -> None:
        """Send all that comes, until the client has been dismissed and told why."""
        while True:
            if self._state is not None:
                state, self._state = self._state, None
                await send(state)
            elif self._unsent:
                await send(self._unsent.popleft())
            elif self.is_dismissed:
                return
            else:
                self._has_news.clear()
                await self._has_news.wait()


class Broadcast:
    """Admits a table's sockets, and sends each of them its own view of every change."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.clients: list[Client] = []
        self._closed_at: dict[str, int] = {}
        self._storage_ok = True

    def admit(self, client: Client, table: Table) -> None:
        most_watchers = self._settings.max_watchers
        seated = {player.token_hash for player in table.seated}
        present = [other for other in self.clients if not other.is_dismissed]
        watchers = sum(other.token_hash not in seated for other in present)
        if client.token_hash not in seated and watchers >= most_watchers:
            raise Refused("too_many_watchers", limit=most_watchers)
        # A phone that sleeps leaves sockets behind, so the newest is the one to keep.
        twins = [other for other in present if other.token_hash == client.token_hash]
        if len(twins) >= _SOCKETS_PER_TOKEN:
            twins[0].dismiss(Refused("replaced"))
        self.clients.append(client)
        if not self._storage_ok:
            client.tell(wire.write({"type": "storage", "ok": False}))

    def release(self, client: Client, table: Table) -> None:
        self.clients.remove(client)
        if table.holder(client.token_hash):
            self._closed_at[client.token_hash] = now_ms()

    def sockets(self, server: str, running: Container[str] | None = None) -> Sockets:
        here = {client.token_hash for client in self.clients if client.may_be_shown}
        return Sockets(server, here, self._closed_at, running)

    def show(self, position: Position, only: Client | None = None) -> None:
        """Send the state: the part that everybody sees is written once."""
        if not self.clients:
            return
        table = cast(TableView, Raw(wire.write(table_view(position, self._settings))))
        now = now_ms()
        for client in [only] if only else self.clients:
            you = your_view(position, client.token_hash)
            client.show(wire.write(wire.State(position.seq, now, table, you)))

    def report_storage(self, ok: bool) -> None:
        if ok != self._storage_ok:
            self._storage_ok = ok
            for client in self.clients:
                client.tell(wire.write({"type": "storage", "ok": ok}))
