"""Dropping a client that has stopped reading or never finishes a request, at the transport."""

import asyncio
import socket
from typing import Final

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

#: Left alone, the kernel would hold megabytes for each such client.
_KERNEL_BUFFER_BYTES: Final = 64 * 1024
_MOST_BUFFERED_BYTES: Final = 512 * 1024


def protocol_with_send_timeout(seconds: float) -> type[asyncio.Protocol]:
    class SendTimeoutProtocol(WebSocketsSansIOProtocol):
        _drop: asyncio.TimerHandle | None = None

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            super().connection_made(transport)
            raw = transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)

        def data_received(self, data: bytes) -> None:
            # Protocol pings are answered without regard to a full buffer.
            if self._drop and self.transport.get_write_buffer_size() > _MOST_BUFFERED_BYTES:
                self.transport.abort()
            else:
                super().data_received(data)

        def pause_writing(self) -> None:
            super().pause_writing()
            # Closing would wait for the buffer to drain, which it never will.
            self._drop = self.loop.call_later(seconds, self.transport.abort)

        def resume_writing(self) -> None:
            super().resume_writing()
            self._cancel_drop()

        def connection_lost(self, exc: Exception | None) -> None:
            self._cancel_drop()
            super().connection_lost(exc)

        def _cancel_drop(self) -> None:
            if self._drop:
                self._drop.cancel()
                self._drop = None

    return SendTimeoutProtocol


def protocol_with_request_timeout(seconds: float) -> type[asyncio.Protocol]:
    """A whole request must arrive within this time of connecting, or of the last answer.

    The time that an answer takes is not counted, and reading it may be as slow as it likes, so
    long as it does not stop.
    """

    class RequestTimeoutProtocol(H11Protocol):
        _timer: asyncio.TimerHandle | None = None
        _unsent = 0

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._restart_timer()

        def on_response_complete(self) -> None:
            self._restart_timer()  # first, since a request that was waiting may be an upgrade
            super().on_response_complete()

        def handle_websocket_upgrade(self, event: h11.Request) -> None:
            self._cancel_timer()
            super().handle_websocket_upgrade(event)

        def connection_lost(self, exc: Exception | None) -> None:
            self._cancel_timer()
            super().connection_lost(exc)

        def _restart_timer(self) -> None:
            self._cancel_timer()
            self._unsent = self.transport.get_write_buffer_size()
            self._timer = self.loop.call_later(seconds, self._time_up)

        def _cancel_timer(self) -> None:
            if self._timer:
                self._timer.cancel()

        def _time_up(self) -> None:
            if unsent := self.transport.get_write_buffer_size():
                is_alive = unsent != self._unsent
            else:
                cycle = self.cycle
                is_alive = bool(cycle and not cycle.more_body and not cycle.response_complete)
            if is_alive:
                self._restart_timer()
            else:
                self.transport.abort()

    return RequestTimeoutProtocol
