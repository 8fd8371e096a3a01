"""The tables that one process has in memory: making, finding and putting them away."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from typing import Final, TypeVar

from sqlalchemy import Engine

from shaizhong._server.limits import PerAddress, TableAccount
from shaizhong._server.room import Room
from shaizhong._server.services import Services
from shaizhong._settings import Settings
from shaizhong._store import StorageDamaged, StorageDown, Store, load, row_for
from shaizhong._table import (
    NewTable,
    Position,
    Refused,
    Roller,
    Table,
    create_table,
    new_code,
    read_code,
)
from shaizhong.errors import ShaizhongError

_T = TypeVar("_T")

#: Upkeep rests after so many rooms. In one stretch it would slow every move that came meanwhile.
_ROOMS_AT_ONCE: Final = 10
_STORAGE_PATIENCE_SECONDS: Final = 15.0

_logger = logging.getLogger("shaizhong")


async def from_storage(result: Awaitable[_T]) -> _T:
    """For a request that cannot wait for the database to come back."""
    try:
        return await asyncio.wait_for(result, _STORAGE_PATIENCE_SECONDS)
    except (StorageDown, StorageDamaged, TimeoutError):
        raise Refused("storage_down") from None


class Rooms:
    """Loads a table when somebody asks for it, and drops it from memory once it is idle."""

    def __init__(self, settings: Settings, engine: Engine, roller: Roller) -> None:
        self.settings = settings
        self.store = Store(engine, self._heard)
        self.services = Services(settings, self.store, roller)
        self._open: dict[str, Room] = {}
        self._loading: dict[str, asyncio.Task[Room]] = {}
        self._new_tables = PerAddress(settings.tables_per_minute)
        self._wrong_codes = PerAddress(settings.wrong_codes_per_minute)
        self._upkeep = asyncio.create_task(self._run_upkeep())

    def __len__(self) -> int:
        return len(self._open)

    async def create(self, request: NewTable, token_hash: str, address: str) -> str:
        """Make a table, and return its code."""
        self.services.allowances.refuse_if_spent(address)
        if not self._new_tables.use(address):
            raise Refused("too_many_tables", limit=self._new_tables.limit)
        while True:
            empty = Table(new_code(self.settings.code_length))
            tx = self.services.transaction(Position(empty))
            create_table(tx, token_hash, request)
            if await from_storage(self.store.append(row := row_for(tx, 1, None, empty))):
                TableAccount(self.services.allowances).charge(address, row, empty, tx.table)
                _logger.debug("A table was made")
                return empty.code

    async def find(self, typed_code: str, token_hash: str | None, address: str) -> Room:
        """The table with this code. An address that has guessed too often learns nothing more,
        but those on it who hold a seat still get in.
        """
        is_guessing = self._wrong_codes.is_spent(address)
        too_many = Refused("too_many_wrong_codes", limit=self._wrong_codes.limit)
        if is_guessing and token_hash is None:
            raise too_many
        try:
            room = await self._room(read_code(typed_code))
        except Refused as refusal:
            if is_guessing or (
                refusal.code == "no_such_table" and not self._wrong_codes.use(address)
            ):
                raise too_many from None
            raise
        if self._wrong_codes.is_spent(address) and not room.table.holder(token_hash):
            raise too_many
        room.visit(address)
        return room

    def close(self) -> None:
        self._upkeep.cancel()
        for room in self._open.values():
            room.close()
        self._open.clear()
        self.services.close()

    async def _room(self, code: str | None) -> Room:
        if code is None:
            raise Refused("no_such_table")
        while code not in self._open:
            if code not in self._loading:
                self._loading[code] = asyncio.create_task(self._load(code))
            await asyncio.shield(self._loading[code])
        return self._open[code]

    async def _load(self, code: str) -> Room:
        try:
            stored = await from_storage(self.store.read(load, code))
        except Refused as refusal:
            _log_loss(refusal)
            raise
        finally:
            del self._loading[code]
        room = self._open[code] = Room(self.services, stored, partial(self._lose, code))
        self.store.hold(code)
        return room

    def _lose(self, code: str, reason: ShaizhongError) -> None:
        _log_loss(reason)
        self._drop(code, reason)

    def _drop(self, code: str, reason: ShaizhongError | None = None) -> None:
        self._open.pop(code).close(reason)
        self.store.release(code)

    def _heard(self, places: dict[str, int]) -> None:
        for code, seq in places.items():
            if room := self._open.get(code):
                room.heard(seq)

    async def _run_upkeep(self) -> None:
        settings = self.settings
        waits = (settings.away_grace_seconds, settings.host_away_seconds, settings.idle_seconds)
        period = max(0.05, min(2.0, min(waits) / 2))
        while True:
            await asyncio.sleep(period / 2)
            self._new_tables.forget_rested()
            self._wrong_codes.forget_rested()
            running = None
            with suppress(StorageDown, StorageDamaged):
                running = await self.store.running_servers()
            codes = list(self._open)
            starts = range(0, max(len(codes), 1), _ROOMS_AT_ONCE)
            for start in starts:
                for code in codes[start : start + _ROOMS_AT_ONCE]:
                    self._maintain(code, running)
                await asyncio.sleep(period / 2 / len(starts))

    def _maintain(self, code: str, running: set[str] | None) -> None:
        if (room := self._open.get(code)) is None:
            return
        now = time.monotonic()
        if not room.is_in_use and now - room.used_at >= self.settings.idle_seconds:
            self._drop(code)
        # After a restart, players get time to come back before they are shown as away.
        elif now - room.opened_at >= self.settings.away_grace_seconds:
            room.update_presence(running)


def _log_loss(reason: ShaizhongError) -> None:
    if reason.code == "damaged_table":
        _logger.error("The log of table %(table)s cannot be read (%(cause)s)", reason.fields)
