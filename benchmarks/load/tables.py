"""Four WebSocket clients at a table, and how long a move takes to reach them all."""

import asyncio
import json
import time
from random import Random
from typing import Any

import httpx
import msgspec
from websockets.asyncio.client import ClientConnection, connect

SEATS = 4
_PATIENCE_SECONDS = 20


class _Envelope(msgspec.Struct):
    """Decoding no more than this keeps the clients from crowding out the server."""

    type: str
    id: str | None = None
    seq: int = 0


_envelopes = msgspec.json.Decoder(_Envelope)


class RelayedTable:
    """Its moves are of a real one's size, and only the relay would take them."""

    def __init__(self, url: str, number: int) -> None:
        self._url = url
        self.code = str(number)
        self.sockets: list[ClientConnection] = []
        self.moves = 0
        self._readers: list[asyncio.Task[None]] = []
        self._missing: set[int | str] = set()
        self._arrived: asyncio.Future[float] | None = None

    async def sit_down(self, http: httpx.AsyncClient) -> None:
        for _ in range(SEATS):
            await self._connect()
        self._listen()

    async def move(self) -> float:
        """Make a move, and return when the last seat had it."""
        self.moves += 1
        seat, command = self._next_move()
        self._missing = self._expected()
        self._arrived = asyncio.get_running_loop().create_future()
        await self.sockets[seat].send(json.dumps(command | {"id": f"m{self.moves}"}))
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await self._arrived

    async def leave(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self.sockets), *self._readers)

    async def _connect(self) -> ClientConnection:
        address = f"{self._url.replace('http', 'ws', 1)}/api/v1/tables/{self.code}/socket"
        self.sockets.append(await connect(address, proxy=None, ping_interval=None, open_timeout=60))
        return self.sockets[-1]

    def _listen(self) -> None:
        self._readers = [asyncio.create_task(self._read(seat)) for seat in range(SEATS)]

    async def _read(self, seat: int) -> None:
        async for message in self.sockets[seat]:
            self._missing.discard(self._heard(seat, message))
            if self._arrived and not self._missing and not self._arrived.done():
                self._arrived.set_result(time.perf_counter())

    def _next_move(self) -> tuple[int, dict[str, Any]]:
        return self.moves % SEATS, {"type": "move", "round": 1, "step": 5, "move": "6x4"}

    def _expected(self) -> set[int | str]:
        return set(range(SEATS))

    def _heard(self, seat: int, message: str | bytes) -> int | str:
        return seat


class PlayedTable(RelayedTable):
    """Plays Da Hua, about eight moves a round. Starting a round counts as a move."""

    def __init__(self, url: str, number: int) -> None:
        super().__init__(url, number)
        self.token = ""
        self._rng = Random(number)
        self._states: list[str | bytes] = [""] * SEATS
        self._seq = 0

    @property
    def round(self) -> Any:
        return msgspec.json.decode(self._states[0])["table"]["round"]

    async def sit_down(self, http: httpx.AsyncClient) -> None:
        made = (await http.post(f"{self._url}/api/v1/tables", json={"name": "Player 0"})).json()
        self.code, self.token = made["code"], made["token"]
        for seat in range(SEATS):
            socket = await self._connect()
            await socket.send(json.dumps({"type": "hello", "token": None if seat else self.token}))
            await socket.send(json.dumps({"type": "join", "id": "j", "name": f"Player {seat}"}))
            while (last := _envelopes.decode(await socket.recv())).type != "ack":
                assert last.type != "error"
        for seat, socket in enumerate(self.sockets[:-1]):
            while f'"Player {SEATS - 1}"' not in str(self._states[seat]):
                self._states[seat] = await socket.recv()
        self._seq = _envelopes.decode(self._states[0]).seq
        self._listen()

    def _next_move(self) -> tuple[int, dict[str, Any]]:
        round_ = self.round
        if round_ is None or round_["phase"] == "over":
            return 0, {"type": "start", "round": round_["number"] + 1 if round_ else 1}
        seat = round_["awaited"][0] - 1
        you = msgspec.json.decode(self._states[seat])["you"]
        opens = "open" in you["actions"] and (not you["calls"] or self._rng.random() < 1 / 6)
        move = "open" if opens else self._rng.choice(you["calls"][:3])
        here = {"round": round_["number"], "step": round_["step"]}
        return seat, {"type": "move", "move": move} | here

    def _expected(self) -> set[int | str]:
        self._seq += 1
        return {*range(SEATS), f"m{self.moves}"}

    def _heard(self, seat: int, message: str | bytes) -> int | str:
        envelope = _envelopes.decode(message)
        if envelope.type == "ack" and envelope.id:
            return envelope.id
        if envelope.type == "state" and envelope.seq == self._seq:
            self._states[seat] = message
            return seat
        return "something else"
