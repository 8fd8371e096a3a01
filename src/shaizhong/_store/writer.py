"""The thread that commits. Rows that arrive during one sync to disk share the next."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import Final, TypeAlias

from sqlalchemy import Connection

from shaizhong._store.failures import StorageDamaged
from shaizhong._store.logs import Logs, Row

#: A commit costs far more than a row, so a busy server lets rows gather for this long. With fewer
#: rows a second, that would slow each move and save little.
_COMMIT_EVERY_SECONDS: Final = 0.012
_BUSY_ROWS_PER_SECOND: Final = 300

_Outcome: TypeAlias = bool | Exception


class Writer:
    """Takes rows from the event loop, and commits them in batches on a thread of its own."""

    def __init__(
        self, logs: Logs, announce: Callable[[Connection, Sequence[Row]], None] | None
    ) -> None:
        self._logs = logs
        self._announce = announce
        self._loop = asyncio.get_running_loop()
        #: The event loop's own, and those that it has handed to the thread.
        self._arriving: list[tuple[Row, asyncio.Future[bool]]] = []
        self._waiting: list[tuple[Row, asyncio.Future[bool]]] = []
        self._changed = threading.Condition()
        self._closing = False
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._thread.start()

    def append(self, row: Row) -> asyncio.Future[bool]:
        """True once the row is on disk; False if its place or its command was taken."""
        if not self._arriving:
            # Rows from one turn of the event loop then share a commit.
            self._loop.call_soon(self._hand_over)
        self._arriving.append((row, done := self._loop.create_future()))
        return done

    def close(self, seconds: float) -> None:
        self._hand_over()
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(seconds)

    def _hand_over(self) -> None:
        with self._changed:
            self._waiting += self._arriving
            self._changed.notify()
        self._arriving.clear()

    def _run(self) -> None:
        rows_per_second, began = 0.0, time.monotonic()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closing)
                batch, self._waiting = self._waiting, []
            if not batch:
                return
            before, began = began, time.monotonic()
            rows_per_second = len(batch) + rows_per_second * math.exp(before - began)
            # In one order everywhere, so that two processes cannot deadlock.
            batch.sort(key=lambda item: item[0].code)
            outcomes = self._commit([row for row, _ in batch])
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(_settle, [done for _, done in batch], outcomes)
            if rows_per_second > _BUSY_ROWS_PER_SECOND and (len(batch) > 1 or self._waiting):
                time.sleep(max(0.0, began + _COMMIT_EVERY_SECONDS - time.monotonic()))

    def _commit(self, rows: list[Row]) -> list[_Outcome]:
        outcome: _Outcome
        try:
            outcome = self._logs.append(rows, self._announce)
        except Exception as error:
            outcome = error
        if len(rows) > 1 and (outcome is False or isinstance(outcome, StorageDamaged)):
            half = len(rows) // 2  # find the row at fault, and let the others through
            return self._commit(rows[:half]) + self._commit(rows[half:])
        return [outcome] * len(rows)


def _settle(waiting: list[asyncio.Future[bool]], outcomes: list[_Outcome]) -> None:
    for done, outcome in zip(waiting, outcomes, strict=True):
        if done.cancelled():
            continue
        if isinstance(outcome, Exception):
            done.set_exception(outcome)
        else:
            done.set_result(outcome)
