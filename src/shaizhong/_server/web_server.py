"""Uvicorn, with its settings, serving connections that are accepted elsewhere."""

import asyncio
import ipaddress
import socket
import traceback
from collections.abc import AsyncIterator
from typing import Any, Final

import uvicorn
from starlette.types import ASGIApp

from shaizhong._server.listening import accepted
from shaizhong._server.transport import protocol_with_request_timeout, protocol_with_send_timeout
from shaizhong._settings import Settings

#: A message over the limit gets a proper answer, unless it is this many times over.
_OVERSIZE: Final = 16
#: In an app's lifespan state, what to call before waiting for the last requests.
BEFORE_STOPPING: Final = "before_stopping"
_WINDOWS_LOOP: Final = ("asyncio.proactor_events", "asyncio.windows_events")


def trusted_proxies(settings: Settings) -> list[str]:
    return settings.trusted_proxies.replace(",", " ").split()


class WebServer(uvicorn.Server):
    """Run it with a list of one socket. It stops when that yields no more connections."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        config = uvicorn.Config(
            app,
            http=protocol_with_request_timeout(settings.request_seconds),
            ws=protocol_with_send_timeout(settings.slow_reader_seconds),
            ws_max_size=_OVERSIZE * settings.max_message_bytes,
            ws_ping_interval=settings.silent_seconds / 2,
            ws_ping_timeout=settings.silent_seconds / 2,
            # It costs more memory than the rest of a connection, and states are small.
            ws_per_message_deflate=False,
            proxy_headers=bool(trusted_proxies(settings)),
            forwarded_allow_ips=_in_both_families(trusted_proxies(settings)),
            lifespan="on",
            log_config=None,
            # Its lines would name table codes, and a code lets anybody in.
            access_log=False,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._opening: set[asyncio.Task[None]] = set()

    def connections(self, source: socket.socket) -> AsyncIterator[socket.socket]:
        return accepted(source)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        [source] = sockets or []
        asyncio.get_running_loop().set_exception_handler(_report_unless_dropped)
        await super().startup([])
        self._taking = asyncio.create_task(self._take_all(source))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._taking.cancel()
        await asyncio.wait([self._taking, *self._opening])
        if prepare := self.lifespan.state.get(BEFORE_STOPPING):
            prepare()
        await super().shutdown(sockets)

    async def _take_all(self, source: socket.socket) -> None:
        try:
            async for connection in self.connections(source):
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
    """Windows' event loop trips over a dropped connection, as it accepts or shuts down one."""
    error = context.get("exception")
    frames = traceback.walk_tb(error.__traceback__) if isinstance(error, OSError) else ()
    in_windows_loop = any(frame.f_globals.get("__name__") in _WINDOWS_LOOP for frame, _ in frames)
    if not (in_windows_loop or isinstance(error, ConnectionError)):
        loop.default_exception_handler(context)
