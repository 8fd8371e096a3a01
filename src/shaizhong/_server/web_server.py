"""The listening socket, Uvicorn with our settings and time limits, and the process that runs it."""

import asyncio
import errno
import gc
import ipaddress
import logging
import signal
import socket
import sys
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from itertools import count
from typing import Any, Final

import h11
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from shaizhong._settings import Settings
from shaizhong.errors import ShaizhongError

_BACKLOG: Final = 2048
_ACCEPTS_AT_ONCE: Final = 64
_OUT_OF_RESOURCES: Final = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
#: A message over the size limit gets an error. One this many times over closes its socket unread.
_OVERSIZE: Final = 16
#: The key, in an app's lifespan state, of a function to call as the server begins to stop.
BEFORE_STOPPING: Final = "before_stopping"
_WINDOWS_LOOP: Final = ("asyncio.proactor_events", "asyncio.windows_events")

#: Left alone, the kernel would buffer megabytes for each client that has stopped reading.
_KERNEL_BUFFER_BYTES: Final = 64 * 1024
_MOST_BUFFERED_BYTES: Final = 512 * 1024

_logger = logging.getLogger("shaizhong")


class CannotServe(ShaizhongError):
    """A setting or an address that no server can start with."""


def listen(settings: Settings) -> socket.socket:
    host, port = settings.host, settings.port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.getaddrinfo(host or None, port, family)
        listener = socket.create_server(
            (host, port),
            family=family,
            backlog=_BACKLOG,
            dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
        )
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CannotServe("port_busy", port=port) from None
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CannotServe("cannot_listen", host=host, port=port, reason=reason) from None
    # Connections inherit this. asyncio sets it only on sockets that name their protocol.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def accepted(listener: socket.socket) -> AsyncIterator[socket.socket]:
    """Yields each new connection, and goes on after an accept that fails.

    On Windows, asyncio's own server closes the listener for good when one accept fails, which
    takes only a phone that drops off the network while it connects (CPython issue 93821).
    """
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    for attempt in count(1):
        try:
            connection, _ = await loop.sock_accept(listener)
        except OSError as error:
            if error.errno in _OUT_OF_RESOURCES:
                _logger.error("Cannot accept connections: %s", error.strerror)
                await asyncio.sleep(1)
            else:
                await asyncio.sleep(0.01)
        else:
            yield connection
        if attempt % _ACCEPTS_AT_ONCE == 0:
            await asyncio.sleep(0)  # or a long queue of connections would hold up all else


def trusted_proxies(settings: Settings) -> list[str]:
    return settings.trusted_proxies.replace(",", " ").split()


class WebServer(uvicorn.Server):
    """Uvicorn, serving the connections that it is given. It stops when there are no more."""

    def __init__(
        self, app: ASGIApp, settings: Settings, connections: AsyncIterator[socket.socket]
    ) -> None:
        config = uvicorn.Config(
            app,
            http=_protocol_with_request_timeout(settings.request_seconds),
            ws=_protocol_with_send_timeout(settings.slow_reader_seconds),
            ws_max_size=_OVERSIZE * settings.max_message_bytes,
            ws_ping_interval=settings.silent_seconds / 2,
            ws_ping_timeout=settings.silent_seconds / 2,
            # Compression costs more memory than the rest of a connection, and states are small.
            ws_per_message_deflate=False,
            proxy_headers=bool(trusted_proxies(settings)),
            forwarded_allow_ips=_in_both_families(trusted_proxies(settings)),
            lifespan="on",
            log_config=None,
            # An access log would name table codes, and a code lets anybody in.
            access_log=False,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._connections, self._log_level = connections, settings.log_level
        self._opening: set[asyncio.Task[None]] = set()

    def run_until_stopped(self, on_ready: Callable[[], None] = lambda: None) -> None:
        """Takes over the process, until Ctrl-C or SIGTERM."""
        prepare_process(self._log_level)
        # After a clean shutdown Uvicorn raises the signal again, which by default would kill us.
        for stopper in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopper, lambda *_: setattr(self, "should_exit", True))
        on_ready()
        self.run()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().set_exception_handler(_report_unless_dropped)
        await super().startup([])
        self._taking = asyncio.create_task(self._take_all())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._taking.cancel()
        await asyncio.wait([self._taking, *self._opening])
        if prepare := self.lifespan.state.get(BEFORE_STOPPING):
            prepare()
        await super().shutdown(sockets)

    async def _take_all(self) -> None:
        try:
            async for connection in self._connections:
                self._opening.add(task := asyncio.create_task(self._open(connection)))
                task.add_done_callback(self._opening.discard)
        finally:
            self.should_exit = True

    async def _open(self, connection: socket.socket) -> None:
        try:
            await asyncio.get_running_loop().connect_accepted_socket(self._protocol, connection)
        except OSError:  # the other end has gone already
            connection.close()

    def _protocol(self) -> asyncio.Protocol:
        return self.config.http_protocol_class(  # type: ignore[call-arg]
            config=self.config, server_state=self.server_state, app_state=self.lifespan.state
        )


def _in_both_families(proxies: list[str]) -> list[str]:
    """A socket that listens on ``::`` sees 10.0.0.1 as ``::ffff:10.0.0.1``."""
    networks = (network for network in map(ipaddress.ip_network, proxies) if network.version == 4)
    return proxies + [f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in networks]


def _report_unless_dropped(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Logs an error, unless it is only Windows' event loop meeting a dropped connection."""
    error = context.get("exception")
    frames = traceback.walk_tb(error.__traceback__) if isinstance(error, OSError) else ()
    in_windows_loop = any(frame.f_globals.get("__name__") in _WINDOWS_LOOP for frame, _ in frames)
    if not (in_windows_loop or isinstance(error, ConnectionError)):
        loop.default_exception_handler(context)


def _protocol_with_send_timeout(seconds: float) -> type[asyncio.Protocol]:
    """WebSockets that drop a client who has read nothing for this long."""

    class SendTimeoutProtocol(WebSocketsSansIOProtocol):
        _drop: asyncio.TimerHandle | None = None

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            super().connection_made(transport)
            raw = transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)

        def data_received(self, data: bytes) -> None:
            # Uvicorn answers pings even when the buffer is full, so it could grow for ever.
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


def _protocol_with_request_timeout(seconds: float) -> type[asyncio.Protocol]:
    """HTTP in which a whole request must arrive within this time of connecting or of an answer.

    The server's time to answer is not counted, and a client may read slowly if it does not stop.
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


def prepare_process(log_level: str) -> None:
    """Sets up logging, and tunes the interpreter for many sockets that stay open."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("shaizhong").setLevel(log_level.upper())
    # The event loop and the thread that commits wait at most this long for the interpreter's lock.
    sys.setswitchinterval(0.0002)
    # A full collection walks every open socket's objects, and stops all tables meanwhile.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, yet refuses a high soft one.
        for wanted in (10_240, hard):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
