"""Reading a table's settled rounds for its bots, without keeping play waiting."""

import asyncio
import logging
import time
from functools import partial
from typing import Final

from shaizhong._store import Logs, Store, load_history
from shaizhong._table import PastRound, Table, remembered, settled_numbers

#: How long after a read began the bots go on without it.
_PATIENCE_SECONDS: Final = 2.0
#: A read of more rounds than this takes its turn among the long ones.
_FEW_ROUNDS: Final = 20

_logger = logging.getLogger("shaizhong")


class PastRounds:
    """One table's. Each is read from the log once, when a bot first needs it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rounds: tuple[PastRound, ...] = ()
        self._first_unread = 1
        self._asked_until = 1
        self._reading: asyncio.Task[None] | None = None
        self._give_up_at = 0.0

    async def settled(self, table: Table) -> tuple[PastRound, ...] | None:
        """None if the read is slow, or has failed. A failed one is tried again next round."""
        until = settled_numbers(table).stop
        if until > self._asked_until:
            if self._reading is None:
                self._give_up_at = time.monotonic() + _PATIENCE_SECONDS
                self._reading = asyncio.create_task(self._read(table.code))
            self._asked_until = until
        if self._reading:
            await asyncio.wait([self._reading], timeout=self._give_up_at - time.monotonic())
        if self._first_unread < until:
            return None
        return tuple(past for past in self._rounds if past.number < until)

    def close(self) -> None:
        if self._reading:
            self._reading.cancel()

    async def _read(self, code: str) -> None:
        try:
            while numbers := range(self._first_unread, self._asked_until):
                job = partial(_load, code=code, numbers=numbers)
                is_long = len(numbers) > _FEW_ROUNDS
                self._rounds += await (
                    self._store.read_long(job) if is_long else self._store.read(job)
                )
                self._first_unread = numbers.stop
        except Exception as error:
            # Its words could hold somebody's dice.
            _logger.error("A table's bots could not read its past (%s)", type(error).__name__)
        finally:
            self._reading = None


def _load(logs: Logs, code: str, numbers: range) -> tuple[PastRound, ...]:
    return remembered(r for r in load_history(logs, code, numbers).rounds if r.number in numbers)
