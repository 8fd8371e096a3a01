"""One WebSocket, from its hello to its close."""

import asyncio
from contextlib import suppress
from typing import Final

from starlette.websockets import WebSocket, WebSocketDisconnect

from shaizhong._server import tokens, wire
from shaizhong._server.addresses import client_address, is_own_origin, table_url
from shaizhong._server.broadcast import Client
from shaizhong._server.limits import Window
from shaizhong._server.rooms import Room, Rooms
from shaizhong._settings import Settings
from shaizhong._table import Refused
from shaizhong.errors import ShaizhongError

_HELLO_SECONDS: Final = 15.0
_REFUSED: Final = 1008
_PONG: Final = wire.write({"type": "pong"})
#: What sending raises, depending on the web server's version, once the other end has gone.
_GONE: Final = (WebSocketDisconnect, RuntimeError, OSError)


async def table_socket(socket: WebSocket) -> None:
    if not is_own_origin(socket):
        await socket.close(_REFUSED)
        return
    await socket.accept()
    rooms: Rooms = socket.app.state.rooms
    with suppress(*_GONE):
        try:
            known_token = await _hello(socket, rooms.settings)
            token = known_token or tokens.new_token()
            client = Client(tokens.hash_of(token), client_address(socket))
            known_hash = client.token_hash if known_token else None
            room = await rooms.find(socket.path_params["code"], known_hash, client.address)
            room.enter(client)
        except ShaizhongError as error:
            await socket.send_text(wire.write_error(error, fatal=True))
            await socket.close(_REFUSED)
            return
        sender = asyncio.create_task(_send_all(socket, client, token, room.table.code))
        try:
            await _listen(socket, client, room, rooms.settings)
        finally:
            room.exit(client)
            sender.cancel()


async def _hello(socket: WebSocket, settings: Settings) -> str | None:
    try:
        data = await asyncio.wait_for(_receive(socket), _HELLO_SECONDS)
    except TimeoutError:
        raise Refused("hello_first") from None
    hello = wire.read_message(data, settings.max_message_bytes)
    if not isinstance(hello, wire.Hello):
        raise Refused("hello_first")
    return hello.token if hello.token and tokens.is_token(hello.token) else None


async def _send_all(socket: WebSocket, client: Client, token: str, code: str) -> None:
    with suppress(*_GONE):
        welcome = {"type": "welcome", "token": token, "url": table_url(socket, code)}
        await socket.send_text(wire.write(welcome))
        await client.deliver(socket.send_text)
        await socket.close(_REFUSED)


async def _listen(socket: WebSocket, client: Client, room: Room, settings: Settings) -> None:
    allowance = Window(settings.messages_per_second, 1)
    while True:
        data = await _receive(socket)
        if client.is_dismissed:
            continue
        try:
            if not allowance.use():
                raise Refused("too_fast", limit=settings.messages_per_second)
            message = wire.read_message(data, settings.max_message_bytes)
            if isinstance(message, wire.Ping):
                client.tell(_PONG)
            elif isinstance(message, wire.Hello):
                raise Refused("hello_twice")
            else:
                room.command(client, message)
        except ShaizhongError as error:
            client.tell(wire.write_error(error, wire.id_in(data)))
            await asyncio.sleep(0)  # a flood that is already buffered must not hold up others


async def _receive(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or ""
