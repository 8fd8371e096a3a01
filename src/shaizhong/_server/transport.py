"""Dropping a client that has stopped reading, which only the transport can see."""

import asyncio
import socket
from typing import Final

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
