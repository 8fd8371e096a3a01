"""What the server reads and writes as JSON, other than the table's commands and views."""

import gzip
from typing import Any

import msgspec
from msgspec import Struct

from shaizhong._table import Command, CommandId, TableView, YouView
from shaizhong._text import quotable
from shaizhong.errors import ShaizhongError, Unreadable


class Hello(Struct, frozen=True, tag_field="type", tag="hello"):
    token: str | None = None


class Ping(Struct, frozen=True, tag_field="type", tag="ping"):
    pass


class State(Struct, frozen=True, tag_field="type", tag="state"):
    seq: int
    now: int
    table: TableView
    you: YouView


class Refusal(Struct, frozen=True, tag_field="type", tag="error"):
    code: str
    fields: dict[str, Any] = {}
    message: str = ""


class _Identified(Struct):
    id: CommandId | None = None


_messages: msgspec.json.Decoder[Hello | Ping | Command] = msgspec.json.Decoder(
    Hello | Ping | Command
)
_ids = msgspec.json.Decoder(_Identified)
_encoder = msgspec.json.Encoder()

# Invalid UTF-8 and deep nesting are not reported as msgspec's own error.
MALFORMED = (msgspec.DecodeError, UnicodeError, RecursionError)


def read_message(data: str | bytes, limit: int) -> Hello | Ping | Command:
    if len(data.encode() if isinstance(data, str) else data) > limit:
        raise Unreadable("message_too_large", limit=limit)
    try:
        return _messages.decode(data)
    except MALFORMED as error:
        raise Unreadable("bad_message", detail=str(error)) from None


def id_in(data: str | bytes) -> str | None:
    """The id of a message that was refused unread."""
    try:
        return _ids.decode(data).id
    except MALFORMED:
        return None


def write(message: Any) -> str:
    return _encoder.encode(message).decode()


def error_body(error: ShaizhongError) -> dict[str, Any]:
    fields = {name: quotable(value) for name, value in error.fields.items()}
    body: dict[str, Any] = msgspec.to_builtins(Refusal(error.code, fields, error.message()))
    return body


def write_error(error: ShaizhongError, command: str | None = None, *, fatal: bool = False) -> str:
    return write(error_body(error) | {"id": command} | ({"fatal": True} if fatal else {}))


def pack(text: str) -> bytes:
    """Side processes compress their large answers, so that the event loop does not have to."""
    return gzip.compress(text.encode(), compresslevel=6)
