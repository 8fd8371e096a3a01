"""The tables that this process has in memory.

A ``Room`` is one table with its sockets, bots and clock. ``Rooms`` makes, finds and drops them.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Container
from contextlib import suppress
from functools import partial
from typing import Final

from sqlalchemy import Engine

from shaizhong._server import wire
from shaizhong._server.bots import TableBots
from shaizhong._server.broadcast import Broadcast, Client
from shaizhong._server.command_queue import Change, CommandQueue
from shaizhong._server.limits import PerAddress, TableAccount, Window
from shaizhong._server.services import Services, from_storage, now_ms
from shaizhong._settings import Settings
from shaizhong._store import StorageDamaged, StorageDown, Store, load
from shaizhong._table import (
    AnswerClaim,
    BotTurn,
    Claim,
    Command,
    Join,
    NewTable,
    Position,
    Refused,
    Roller,
    Table,
    Transaction,
    alarm,
    bot_turn,
    create_table,
    decide,
    new_code,
    note_presence,
    play_bots,
    play_clock,
    read_code,
    void_round,
)
from shaizhong.errors import ShaizhongError

_MOST_CHANGES: Final = 200
_CLAIMS_PER_MINUTE: Final = 30
#: Decides nothing, and so only reads what other processes have stored.
_CATCH_UP: Final = Change()
#: Upkeep pauses after this many rooms. Done all at once, it would delay the moves that arrive.
_ROOMS_AT_ONCE: Final = 10

_logger = logging.getLogger("shaizhong")


class Room:
    """Feeds one table's commands, bots and clock into its queue, and broadcasts what comes out."""

    def __init__(
        self, services: Services, position: Position, on_loss: Callable[[ShaizhongError], None]
    ) -> None:
        self.broadcast = Broadcast(services.settings)
        self.opened_at = self.used_at = time.monotonic()
        self._services = services
        self._claims = Window(_CLAIMS_PER_MINUTE, 60)
        self._presence_change = Change(self._note_presence)
        # After a restart, a player whose time ran out meanwhile gets a moment to move.
        self._clock_not_before = now_ms() + round(1000 * services.settings.away_grace_seconds)
        self._queue = CommandQueue(
            services,
            position,
            on_change=self._changed,
            on_storage=self.broadcast.report_storage,
            on_loss=on_loss,
        )
        self._table_bots = TableBots(services)
        self._bot_turn: BotTurn | None = None
        self._bots: asyncio.Task[None] | None = None
        self._clock: asyncio.TimerHandle | None = None
        if self.table.in_play and self.position.game is None:
            # This release's referee refuses a move that an older one allowed in the round in play.
            self._queue.submit(Change(partial(void_round, number=self.table.round_number)))
        self._plan()

    @property
    def position(self) -> Position:
        return self._queue.position

    @property
    def table(self) -> Table:
        return self.position.table

    @property
    def is_in_use(self) -> bool:
        return bool(self.broadcast.clients or self._queue.changes)

    def visit(self, address: str) -> None:
        self.used_at = time.monotonic()
        self._queue.account.visitor = address

    def enter(self, client: Client) -> None:
        self.broadcast.admit(client, self.table)
        self.broadcast.show(self.position, only=client)
        self.update_presence()

    def exit(self, client: Client) -> None:
        self.broadcast.release(client, self.table)
        self.used_at = time.monotonic()

    def command(self, client: Client, command: Command) -> None:
        if len(self._queue.changes) >= _MOST_CHANGES:
            raise Refused("busy")
        # A claim is all that a stranger can have stored at a locked table.
        if isinstance(command, Claim) and not self._claims.use():
            raise Refused("too_many_claims", limit=_CLAIMS_PER_MINUTE)

        def carry_out(tx: Transaction) -> None:
            decide(tx, client.token_hash, command)
            if isinstance(command, Join | AnswerClaim):
                self._note_presence(tx)

        def answer(refusal: ShaizhongError | None) -> None:
            if refusal is None:
                client.tell(wire.write({"type": "ack", "id": command.id}))
            else:
                client.tell(wire.write_error(refusal, command.id))

        # Each token has its own ids, so that nobody can use up another's.
        stored_id = f"{client.token_hash[:16]}:{command.id}"
        self._queue.submit(Change(carry_out, stored_id, answer, client.address))

    def heard(self, seq: int | None) -> None:
        """Reads the row that another process has stored, or with None looks for any new row."""
        is_news = seq is None or seq > self.position.seq
        if is_news and not self._queue.is_waiting(_CATCH_UP):
            self._queue.submit(_CATCH_UP)

    def update_presence(self, running: Container[str] | None = None) -> None:
        """Record who has come or gone, and replace a host who is away."""
        if self.table.claims and self.broadcast.clients:
            # ``shaizhong grant`` answers a claim in the database, and tells nobody.
            self.heard(None)
        if not self._queue.is_waiting(self._presence_change):
            trial = self._services.transaction(self.position)
            self._note_presence(trial, running)
            if trial.events:
                self._presence_change = Change(partial(self._note_presence, running=running))
                self._queue.submit(self._presence_change)

    def close(self, reason: ShaizhongError | None = None) -> None:
        self._queue.close()
        for timer in (self._bots, self._clock):
            if timer:
                timer.cancel()
        if reason is not None:
            for client in self.broadcast.clients:
                client.dismiss(reason)

    def _note_presence(self, tx: Transaction, running: Container[str] | None = None) -> None:
        may_show = self._queue.account.may_show
        for client in self.broadcast.clients:
            if not client.may_be_shown:
                client.may_be_shown = may_show(client.address, tx.table, client.token_hash)
        note_presence(tx, self.broadcast.sockets(self._services.store.server, running))

    def _changed(self) -> None:
        self.broadcast.show(self.position)
        self._plan()

    def _plan(self) -> None:
        """Starts the bots and the clock on whatever the position now calls for."""
        position = self.position
        turn = bot_turn(position, self._services.settings.pace)
        if turn != self._bot_turn:
            self._bot_turn = turn
            if self._bots:
                self._bots.cancel()
            self._bots = asyncio.create_task(self._play_bots(position, turn)) if turn else None
        self._set_clock()

    async def _play_bots(self, position: Position, turn: BotTurn) -> None:
        if moves := await self._table_bots.moves_when_due(position, turn):
            self._queue.submit(Change(partial(play_bots, turn=turn, moves=moves)))

    def _set_clock(self) -> None:
        if self._clock:
            self._clock.cancel()
            self._clock = None
        if (due := alarm(self.position)) is None:
            return
        if (wait_ms := max(due, self._clock_not_before) - now_ms()) > 0:
            self._clock = asyncio.get_running_loop().call_later(wait_ms / 1000, self._set_clock)
        else:
            self._queue.submit(Change(play_clock))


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
            if await from_storage(self.store.append(row := tx.row())):
                TableAccount(self.services.allowances).charge(address, row, empty, tx.table)
                _logger.debug("A table was made")
                return empty.code

    async def find(self, typed_code: str, token_hash: str | None, address: str) -> Room:
        """The table with this code. An address that has tried too many wrong codes is refused,
        whether or not the table exists, unless the token holds a seat there.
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
            position = await from_storage(self.store.read(load, code))
        except Refused as refusal:
            _log_loss(refusal)
            raise
        finally:
            del self._loading[code]
        room = self._open[code] = Room(self.services, position, partial(self._lose, code))
        if self.store.peers:
            self.store.peers.hold(code)
        return room

    def _lose(self, code: str, reason: ShaizhongError) -> None:
        _log_loss(reason)
        self._drop(code, reason)

    def _drop(self, code: str, reason: ShaizhongError | None = None) -> None:
        self._open.pop(code).close(reason)
        if self.store.peers:
            self.store.peers.release(code)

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
