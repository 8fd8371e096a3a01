"""The one path by which a table changes: check, append, commit, and only then tell the seats."""

import asyncio
import logging
import traceback
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import Final, NamedTuple

from shaizhong._server.limits import TableAccount
from shaizhong._server.services import Services
from shaizhong._store import Logs, StorageDamaged, StorageDown, catch_up
from shaizhong._table import Position, Refused, Transaction
from shaizhong.errors import ShaizhongError

_RETRY_SECONDS: Final = 0.4
#: A database that has not answered for this long is reported as away.
_PATIENCE_SECONDS: Final = 3.0

_logger = logging.getLogger("shaizhong")


class Change(NamedTuple):
    """Something that may change a table: a command, a move by bots or the clock, or presence."""

    #: Makes the events. It runs again if the table turns out to have moved on. Without one, the
    #: change only reads what other processes have stored.
    decide: Callable[[Transaction], None] | None = None
    #: The stored id of a client's command.
    command: str | None = None
    #: Gets None once the command is on disk, or the reason why it was refused.
    answer: Callable[[ShaizhongError | None], None] | None = None
    #: The address that a client's command came from.
    sender: str | None = None


class CommandQueue:
    """Carries out one table's changes in the order of their arrival."""

    def __init__(
        self,
        services: Services,
        position: Position,
        *,
        on_change: Callable[[], None],
        on_storage: Callable[[bool], None],
        on_loss: Callable[[ShaizhongError], None],
    ) -> None:
        self.position = position
        self.changes: deque[Change] = deque()
        self.account = TableAccount(services.allowances)
        self._services = services
        self._on_change, self._on_storage, self._on_loss = on_change, on_storage, on_loss
        self._worker: asyncio.Task[None] | None = None

    def submit(self, change: Change) -> None:
        self.changes.append(change)
        if len(self.changes) == 1:
            self._worker = asyncio.create_task(self._work())

    def is_waiting(self, change: Change) -> bool:
        """Whether this change is queued and has not begun."""
        return any(waiting is change for waiting in islice(self.changes, 1, None))

    def close(self) -> None:
        if self._worker:
            self._worker.cancel()

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        while self.changes:
            change = self.changes[0]
            timer = loop.call_later(_PATIENCE_SECONDS, self._on_storage, False)
            try:
                refusal = await self._carry_out(change)
            except StorageDown:
                # If the row was stored after all, the next try collides with it and reads it.
                self._on_storage(False)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            except StorageDamaged:
                code = self.position.table.code
                return self._on_loss(Refused("damaged_table", table=code, cause="storage"))
            except Refused as loss:
                return self._on_loss(loss)
            except Exception as error:
                _log_fault(error)
                refusal = Refused("server_fault")
            finally:
                timer.cancel()
            self._on_storage(True)
            if change.answer:
                change.answer(refusal)
            self.changes.popleft()
        return None

    async def _carry_out(self, change: Change) -> ShaizhongError | None:
        if change.decide is None:
            await self._catch_up()
            return None
        while True:
            known = self.position
            tx = self._services.transaction(known)
            refusal = None
            try:
                change.decide(tx)
                self.account.check(change.sender, known.table, tx.table)
            except ShaizhongError as error:
                refusal = error
            else:
                if not tx.events and change.command is None:
                    return None
                row = tx.row(change.command)
                if await self._services.store.append(row):
                    self.account.charge(change.sender, row, known.table, tx.table)
                    self._adopt(tx.position)
                    return None
            # Another process may have stored a row first, or this command may be a repeat. Even a
            # refusal may rest on an old position. So read the log, and judge again if it has grown.
            was_stored = await self._was_stored(change.command)
            if refusal is None or was_stored or self._services.store.peers:
                await self._catch_up()
            if was_stored:
                return None
            if self.position.seq == known.seq:
                return refusal or Refused("server_fault")

    async def _was_stored(self, command: str | None) -> bool:
        code = self.position.table.code
        return bool(command and await self._services.store.read(Logs.has_command, code, command))

    async def _catch_up(self) -> None:
        latest = await self._services.store.read(catch_up, self.position)
        if latest.seq != self.position.seq:
            self._adopt(latest)

    def _adopt(self, position: Position) -> None:
        self.position = position
        self._on_change()


def _log_fault(error: Exception) -> None:
    """Logs where it happened, but not the message, which could hold somebody's dice."""
    where = "".join(traceback.format_tb(error.__traceback__))
    _logger.error("A command failed with %s\n%s", type(error).__name__, where)
