"""Starting a server: its socket, its database and the web server's own settings."""

import dataclasses
import errno
import ipaddress
import re
import socket
from typing import Final

import uvicorn
from sqlalchemy import Engine
from starlette.types import ASGIApp

from shaizhong._server.app import make_app
from shaizhong._server.process import prepare_process
from shaizhong._server.transport import protocol_with_send_timeout
from shaizhong._settings import Settings
from shaizhong.errors import ShaizhongError

_BACKLOG: Final = 2048
#: A message over the limit gets a proper answer, unless it is this many times over.
_OVERSIZE: Final = 16


class CannotServe(ShaizhongError):
    """A setting or an address that no server can start with."""


def checked(settings: Settings) -> Settings:
    """The settings, with the public URL written as browsers write an origin."""
    url = settings.public_url.strip().lower().rstrip("/")
    if url and not re.fullmatch(r"https?://([\w.\-]+|\[[0-9a-f:.]+\])(:\d+)?", url, re.ASCII):
        raise CannotServe("bad_public_url", url=settings.public_url)
    url = url.removesuffix(":443" if url.startswith("https") else ":80")
    for proxy in _proxies(settings):
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            raise CannotServe("bad_proxy", proxy=proxy) from None
    return dataclasses.replace(settings, public_url=url)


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


def web_server(app: ASGIApp, settings: Settings) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws=protocol_with_send_timeout(settings.slow_reader_seconds),
        ws_max_size=_OVERSIZE * settings.max_message_bytes,
        ws_ping_interval=settings.silent_seconds / 2,
        ws_ping_timeout=settings.silent_seconds / 2,
        # It costs more memory than the rest of a connection, and states are small.
        ws_per_message_deflate=False,
        proxy_headers=bool(_proxies(settings)),
        forwarded_allow_ips=_proxies(settings),
        backlog=_BACKLOG,
        lifespan="on",
        log_config=None,
        # Its lines would name table codes, and a code lets anybody in.
        access_log=False,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def server_for_process(settings: Settings, engine: Engine) -> uvicorn.Server:
    """The whole application, in a process that will do nothing else."""
    server = web_server(make_app(settings, engine), settings)
    prepare_process(settings.log_level)
    return server


def _proxies(settings: Settings) -> list[str]:
    return settings.trusted_proxies.replace(",", " ").split()
