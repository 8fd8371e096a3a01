"""Starting a server: its settings, its socket, its database and its processes."""

import asyncio
import dataclasses
import ipaddress
import re
import sys
from collections.abc import Callable
from functools import partial

from shaizhong._server.addresses import server_urls
from shaizhong._server.app import make_app
from shaizhong._server.web_server import (
    CannotServe,
    WebServer,
    listen,
    prepare_process,
    run_until_stopped,
    trusted_proxies,
)
from shaizhong._server.workers.parent import run_workers
from shaizhong._settings import Settings
from shaizhong._store import (
    Migration,
    database_url,
    describe,
    open_engine,
    refuse_if_served,
    sole_server,
)


def checked(settings: Settings) -> Settings:
    """The settings, with the public URL written as browsers write an origin."""
    url = settings.public_url.strip().lower().rstrip("/")
    if url and not re.fullmatch(r"https?://([\w.\-]+|\[[0-9a-f:.]+\])(:\d+)?", url, re.ASCII):
        raise CannotServe("bad_public_url", url=settings.public_url)
    url = url.removesuffix(":443" if url.startswith("https") else ":80")
    for proxy in trusted_proxies(settings):
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            raise CannotServe("bad_proxy", proxy=proxy) from None
    if settings.workers > 1 and database_url(settings.db).drivername == "sqlite":
        raise CannotServe("workers_need_postgres")
    if settings.workers > 1 and sys.platform == "win32":
        raise CannotServe("workers_on_windows")
    return dataclasses.replace(settings, public_url=url)


def serve(
    settings: Settings,
    announce: Callable[[Settings, int, str], None],
    migrated: Callable[[Migration], None],
) -> None:
    """Serve until stopped. ``announce`` gets the settings, the port and the database's name."""
    settings = checked(settings)
    url = database_url(settings.db)
    # Before the port, so that "choose another port" is never advice to split the tables.
    refuse_if_served(url)
    with listen(settings) as listener:
        port = listener.getsockname()[1]
        engine = open_engine(settings.db, migrated=migrated)
        on_ready = partial(announce, settings, port, describe(url))
        if settings.workers > 1:
            engine.dispose()
            prepare_process(settings.log_level)
            asyncio.run(run_workers(settings, listener, on_ready))
            return
        with sole_server(url, server_urls(settings, port)[0]):
            server = WebServer(make_app(settings, engine), settings)
            prepare_process(settings.log_level)
            run_until_stopped(server, listener, on_ready)
