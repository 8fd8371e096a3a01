"""The protocol's HTTP routes, the health check, and the route that keeps a browser's seats."""

import gzip
import re
from typing import Any, Final, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from shaizhong._server import history, tokens, wire
from shaizhong._server.addresses import client_address, is_own_origin
from shaizhong._server.rooms import Room, Rooms
from shaizhong._server.services import from_storage
from shaizhong._server.sockets import table_socket
from shaizhong._table import NewTable, Refused
from shaizhong.errors import ShaizhongError, Unreadable

_T = TypeVar("_T")

_ROUNDS_PER_PAGE: Final = 20
_PRIVATE: Final = {"Cache-Control": "no-store"}
_STATUSES: Final = {
    "foreign_origin": 403,
    "hints_off": 403,
    "no_such_table": 404,
    "message_too_large": 413,
    "damaged_table": 422,
    "too_many_tables": 429,
    "too_many_wrong_codes": 429,
    "too_much_advice": 429,
    "too_much_stored": 429,
    "server_fault": 500,
    "storage_down": 503,
    "busy": 503,
}


def json_response(body: Any, status: int = 200) -> Response:
    return Response(wire.write(body), status, _PRIVATE, "application/json")


def packed_response(
    request: Request, packed: bytes, media_type: str, headers: dict[str, str] | None = None
) -> Response:
    """Sends what ``wire.pack`` has compressed."""
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(packed), 200, headers, media_type)
    encoding = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(packed, 200, encoding | (headers or {}), media_type)


async def refuse(_: Request, error: Exception) -> Response:
    assert isinstance(error, ShaizhongError)
    body = wire.error_body(error) | {"line": error.line}  # of a pasted record
    return json_response(body, _STATUSES.get(error.code, 400))


async def no_such_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if not request.url.path.startswith("/api/"):
        return PlainTextResponse(error.detail, error.status_code, error.headers)
    return json_response(wire.error_body(Refused("no_such_route")), error.status_code)


async def table_of(request: Request) -> tuple[Room, str | None]:
    """The table in a request's path, and the hash of the request's token if it has one."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token_hash = tokens.hash_of(token) if scheme.lower() == "bearer" and token else None
    rooms: Rooms = request.app.state.rooms
    room = await rooms.find(request.path_params["code"], token_hash, client_address(request))
    return room, token_hash


def number_in(request: Request, name: str, digits: int) -> int | None:
    """A whole number of at most so many digits from the query, or None if it is not given."""
    if not re.fullmatch(f"[0-9]{{0,{digits}}}", text := request.query_params.get(name, "")):
        raise Unreadable("bad_message", detail=f"`{name}` must be a whole number")
    return int(text) if text else None


async def read_body(request: Request, limit: int) -> bytes:
    """A request's body, unless another site's page sent it."""
    if not is_own_origin(request):
        raise Refused("foreign_origin")
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > limit:
                raise Unreadable("message_too_large", limit=limit)
    except ClientDisconnect:
        raise Unreadable("bad_message", detail="the request was cut off") from None
    return body


async def _posted(request: Request, kind: type[_T]) -> _T:
    body = await read_body(request, request.app.state.settings.max_message_bytes)
    try:
        return msgspec.json.decode(body, type=kind)
    except wire.MALFORMED as error:
        raise Unreadable("bad_message", detail=str(error)) from None


async def _keep_seats(request: Request) -> Response:
    """Adds the page's seats to its cookie, and answers with all that the cookie holds."""
    seats = tokens.with_cookies_seats(request, await _posted(request, list[tokens.KeptSeat]))
    response = json_response(seats)
    if seats:
        tokens.set_cookie(request, response, seats)
    return response


async def _create(request: Request) -> Response:
    wanted = await _posted(request, NewTable)
    rooms: Rooms = request.app.state.rooms
    token = tokens.new_token()
    code = await rooms.create(wanted, tokens.hash_of(token), client_address(request))
    return json_response({"code": code, "token": token}, 201)


async def _record(request: Request) -> Response:
    room, token_hash = await table_of(request)
    table = room.table
    text = await history.read(request, table.code, table.round_number, history.record, token_hash)
    download = {"Content-Disposition": f'attachment; filename="shaizhong-{table.code}.txt"'}
    return packed_response(request, text, "text/plain", _PRIVATE | download)


async def _rounds(request: Request) -> Response:
    room, _ = await table_of(request)
    table = room.table
    before = table.first_unfinished
    if (asked := number_in(request, "before", 9)) is not None:
        before = min(before, asked)
    numbers = range(max(1, before - _ROUNDS_PER_PAGE), before)
    if not numbers:
        return json_response({"rounds": [], "more": False})
    page = await history.read(request, table.code, len(numbers), history.page, numbers)
    return packed_response(request, page, "application/json", _PRIVATE)


async def _health(request: Request) -> Response:
    rooms: Rooms = request.app.state.rooms
    await from_storage(rooms.store.check())
    return json_response({"ok": True, "tables": len(rooms)})


routes: Final[list[BaseRoute]] = [
    WebSocketRoute("/api/v1/tables/{code}/socket", table_socket),
    Route("/api/v1/tables", _create, methods=["POST"]),
    Route("/api/v1/tables/{code}/record", _record),
    Route("/api/v1/tables/{code}/rounds", _rounds),
    Route("/page/seats", _keep_seats, methods=["POST"]),
    Route("/healthz", _health),
]
