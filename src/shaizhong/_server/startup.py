"""Starting a server: its settings, its socket, its database and its processes."""

import asyncio
import dataclasses
import ipaddress
import string
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from urllib.parse import quote, urlsplit

from shaizhong._server.addresses import local_url, read_base_url, server_urls
from shaizhong._server.app import ROUTES, make_app, stop_sharing
from shaizhong._server.tunnel import find_cloudflared, open_tunnel
from shaizhong._server.web_server import (
    CannotServe,
    WebServer,
    accepted,
    listen,
    prepare_process,
    trusted_proxies,
)
from shaizhong._server.workers import run_workers
from shaizhong._settings import Settings
from shaizhong._store import Database, Migration
from shaizhong.errors import ShaizhongError


def checked(settings: Settings) -> Settings:
    """Refuses settings that cannot work, and writes the public URL as browsers do."""
    escaped = quote(settings.public_url.strip(), safe=string.punctuation, errors="replace")
    url = read_base_url(escaped) if settings.public_url else ""
    if url is None:
        raise CannotServe("bad_public_url", url=settings.public_url)
    # Under /learn, say, there would be no telling whether the proxy had taken the path off.
    folder = f"{urlsplit(url).path}/".split("/")[1]
    if folder and any(getattr(route, "path", "/").split("/")[1] == folder for route in ROUTES):
        raise CannotServe("public_path_taken", path=f"/{folder}")
    if settings.share and url:
        raise CannotServe("share_and_public_url")
    if settings.share:
        find_cloudflared()
    for proxy in trusted_proxies(settings):
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            raise CannotServe("bad_proxy", proxy=proxy) from None
    if settings.workers > 1 and Database(settings.db).file:
        raise CannotServe("workers_need_postgres")
    if settings.workers > 1 and sys.platform == "win32":
        raise CannotServe("workers_on_windows")
    return dataclasses.replace(settings, public_url=url)


def serve(
    settings: Settings,
    announce: Callable[[Settings, int, str], None],
    migrated: Callable[[Migration], None],
    warn: Callable[[ShaizhongError], None],
) -> None:
    """Serve until stopped. ``announce`` gets the settings, the port and the database's name."""
    settings = checked(settings)
    database = Database(settings.db)
    # Before the port, or the advice to choose another would start a second server on the same file.
    database.refuse_if_served()
    with listen(settings) as listener, ExitStack() as stack:
        port = listener.getsockname()[1]
        engine = database.open(migrated)
        stack.enter_context(database.sole_server(server_urls(settings, port)[0]))
        tunnel_ended = Future[None]()
        if settings.share:
            tunnel = open_tunnel(local_url(settings, port), warn, tunnel_ended)
            settings = dataclasses.replace(settings, public_url=stack.enter_context(tunnel))
        on_ready = partial(announce, settings, port, database.name)
        if settings.workers > 1:
            engine.dispose()
            prepare_process(settings.log_level)
            asyncio.run(run_workers(settings, listener, on_ready, tunnel_ended))
        else:
            app = make_app(settings, engine)
            tunnel_ended.add_done_callback(lambda _: stop_sharing(app))
            WebServer(app, settings, accepted(listener)).run_until_stopped(on_ready)
