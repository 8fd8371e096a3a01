"""One socket at a table, and what waits to be sent on it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Final

from shaizhong._server import wire
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

_MOST_UNSENT: Final = 200


class Client:
    """Sending never waits, so one slow reader holds up nobody."""

    def __init__(self, token_hash: str, address: str) -> None:
        self.token_hash = token_hash
        self.address = address
        #: Whether its player may be shown as online, which takes a row of the table's log.
        self.may_be_shown = False
        self._state: str | None = None
        self._unsent: deque[str] = deque()
        self._wake: asyncio.Future[None] | None = None
        self.is_dismissed = False

    def show(self, state: str) -> None:
        """A state replaces one that has not been sent yet, and goes ahead of any answer."""
        self._state = state
        self._wake_sender()

    def tell(self, message: str) -> None:
        if len(self._unsent) >= _MOST_UNSENT:
            self._unsent.clear()
            self.dismiss(Refused("too_slow"))
        if not self.is_dismissed:
            self._unsent.append(message)
            self._wake_sender()

    def dismiss(self, reason: ShaizhongError) -> None:
        if not self.is_dismissed:
            self.is_dismissed = True
            self._unsent.append(wire.write_error(reason, fatal=True))
            self._wake_sender()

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
                self._wake = asyncio.get_running_loop().create_future()
                await self._wake

    def _wake_sender(self) -> None:
        if self._wake is not None and not self._wake.done():
            self._wake.set_result(None)
