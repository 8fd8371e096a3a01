"""A table in memory: its sockets, its bots and its clock."""

import asyncio
import time
from collections.abc import Callable, Container
from functools import partial
from typing import Final

from shaizhong._server import wire
from shaizhong._server.bots import TableBots
from shaizhong._server.broadcast import Broadcast
from shaizhong._server.client import Client
from shaizhong._server.command_queue import CommandQueue, Job
from shaizhong._server.limits import Window
from shaizhong._server.services import Services, now_ms
from shaizhong._store import Stored
from shaizhong._table import (
    AnswerClaim,
    BotTurn,
    Claim,
    Command,
    Join,
    Position,
    Refused,
    Table,
    Transaction,
    alarm,
    bot_turn,
    decide,
    play_bots,
    play_clock,
    presence_events,
    replace_absent_host,
    void_round,
)
from shaizhong.errors import ShaizhongError

_MOST_JOBS: Final = 200
_CLAIMS_PER_MINUTE: Final = 30
_CATCH_UP: Final = Job()


class Room:
    """Feeds one table's commands, bots and clock into its queue, and broadcasts what comes out."""

    def __init__(
        self, services: Services, stored: Stored, on_loss: Callable[[ShaizhongError], None]
    ) -> None:
        self.broadcast = Broadcast(services.settings)
        self.opened_at = self.used_at = time.monotonic()
        self._services = services
        self._claims = Window(_CLAIMS_PER_MINUTE, 60)
        self._presence_job = Job(self._note_presence)
        # After a restart, a player whose time ran out meanwhile gets a moment to move.
        self._clock_not_before = now_ms() + round(1000 * services.settings.away_grace_seconds)
        self._queue = CommandQueue(
            services,
            stored,
            on_change=self._changed,
            on_storage=self.broadcast.report_storage,
            on_loss=on_loss,
        )
        self._table_bots = TableBots(services)
        self._bot_turn: BotTurn | None = None
        self._bots: asyncio.Task[None] | None = None
        self._clock: asyncio.TimerHandle | None = None
        if self.table.in_play and self.position.game is None:
            # A later referee refuses a move that an earlier one took. Finished rounds stand.
            self._queue.submit(Job(partial(void_round, number=self.table.round_number)))
        self._plan()

    @property
    def position(self) -> Position:
        return self._queue.stored.position

    @property
    def table(self) -> Table:
        return self.position.table

    @property
    def is_in_use(self) -> bool:
        return bool(self.broadcast.clients or self._queue.jobs)

    def visit(self, address: str) -> None:
        self.used_at = time.monotonic()
        self._queue.account.visitor = address

    def enter(self, client: Client) -> None:
        self.broadcast.admit(client, self.table)
        self.broadcast.show(self._queue.stored, only=client)
        self.update_presence()

    def exit(self, client: Client) -> None:
        self.broadcast.release(client, self.table)
        self.used_at = time.monotonic()

    def command(self, client: Client, command: Command) -> None:
        if len(self._queue.jobs) >= _MOST_JOBS:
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
        self._queue.submit(Job(carry_out, stored_id, answer, client.address))

    def heard(self, seq: int | None) -> None:
        """Another process has stored this entry, or may have stored some."""
        is_news = seq is None or seq > self._queue.stored.seq
        if is_news and not self._queue.is_waiting(_CATCH_UP):
            self._queue.submit(_CATCH_UP)

    def update_presence(self, running: Container[str] | None = None) -> None:
        """Record who has come or gone, and replace a host who is away."""
        if self.table.claims and self.broadcast.clients:
            # ``shaizhong grant`` answers a claim in the database, and tells nobody.
            self.heard(None)
        if not self._queue.is_waiting(self._presence_job):
            trial = self._services.transaction(self.position)
            self._note_presence(trial, running)
            if trial.events:
                self._presence_job = Job(partial(self._note_presence, running=running))
                self._queue.submit(self._presence_job)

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
        sockets = self.broadcast.sockets(self._services.store.server, running)
        grace_ms = 1000 * tx.settings.away_grace_seconds
        for event in presence_events(tx.table, sockets, tx.now, grace_ms):
            tx.emit(event)
        replace_absent_host(tx)

    def _changed(self) -> None:
        self.broadcast.show(self._queue.stored)
        self._plan()

    def _plan(self) -> None:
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
            self._queue.submit(Job(partial(play_bots, turn=turn, moves=moves)))

    def _set_clock(self) -> None:
        if self._clock:
            self._clock.cancel()
            self._clock = None
        if (due := alarm(self.position)) is None:
            return
        if (wait_ms := max(due, self._clock_not_before) - now_ms()) > 0:
            self._clock = asyncio.get_running_loop().call_later(wait_ms / 1000, self._set_clock)
        else:
            self._queue.submit(Job(play_clock))
