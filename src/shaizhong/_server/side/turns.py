"""Taking turns at work that cannot be interrupted."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from shaizhong._table import Refused

#: Enough for every seat and watcher of a table to ask at once.
_LONGEST_QUEUE: Final = 64
_PATIENCE_SECONDS: Final = 30.0


class Turns:
    """Lets so many jobs run at once. A table has one turn at a time, and an address cannot have
    them all. Whoever would wait too long is told that the server is busy.
    """

    def __init__(self, at_once: int) -> None:
        #: By table or address: those that wait, and those that run.
        self.queued: Counter[str] = Counter()
        self._at_once = at_once
        self._slots: dict[str, asyncio.Semaphore] = {}
        self._all = asyncio.Semaphore(at_once)

    @asynccontextmanager
    async def of(self, address: str, table: str | None = None) -> AsyncIterator[None]:
        shares = ({table: 1} if table else {}) | {address: max(self._at_once - 1, 1)}
        if any(self.queued[asker] >= _LONGEST_QUEUE for asker in shares):
            raise Refused("busy")
        self.queued.update(shares.keys())
        own = [self._slots.setdefault(a, asyncio.Semaphore(share)) for a, share in shares.items()]
        held = []
        try:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    for slots in (*own, self._all):
                        await slots.acquire()
                        held.append(slots)
            except TimeoutError:
                raise Refused("busy") from None
            yield
        finally:
            for slots in held:
                slots.release()
            self.queued.subtract(shares.keys())
            for asker in shares:
                if not self.queued[asker]:
                    del self.queued[asker], self._slots[asker]
