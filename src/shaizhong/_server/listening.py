"""The listening socket, and accepting connections on it."""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator
from itertools import count
from typing import Final

from shaizhong._settings import Settings
from shaizhong.errors import ShaizhongError

_BACKLOG: Final = 2048
_ACCEPTS_AT_ONCE: Final = 64
_OUT_OF_RESOURCES: Final = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)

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
    """Each new connection, whatever became of the one before.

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
            await asyncio.sleep(0)  # accepting does not wait while more are queued
