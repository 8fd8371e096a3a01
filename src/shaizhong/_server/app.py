"""The web application: the protocol's routes, the page's, and the headers that guard them."""

import dataclasses
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final
from urllib.parse import quote, unquote, urlsplit

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shaizhong._server import api
from shaizhong._server.addresses import hosts_of
from shaizhong._server.coaching import routes as coaching
from shaizhong._server.page import routes as page
from shaizhong._server.rooms import Rooms
from shaizhong._server.services import roll_live
from shaizhong._server.web_server import BEFORE_STOPPING
from shaizhong._settings import Settings
from shaizhong._table import Roller
from shaizhong.errors import ShaizhongError

ROUTES: Final = [*api.routes, *coaching.routes, *page.routes]

_POLICY: Final = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; "
    "frame-ancestors 'none'; form-action 'self'; connect-src 'self'"
)


def make_app(settings: Settings, engine: Engine, roller: Roller = roll_live) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[dict[str, object]]:
        app.state.rooms = rooms = Rooms(settings, engine, roller)
        app.state.coach = coaching.CoachService(rooms.services)
        try:
            # Requests that wait for heavy work are then told `busy`, and do not delay the stop.
            yield {BEFORE_STOPPING: rooms.services.side.close}
        finally:
            rooms.close()

    app = Starlette(
        routes=ROUTES,
        middleware=[
            Middleware(_SecurityHeaders),
            Middleware(_UnderPath, unquote(urlsplit(settings.public_url).path)),
            Middleware(GZipMiddleware, compresslevel=6),
        ],
        exception_handlers={ShaizhongError: api.refuse, HTTPException: api.no_such_route},
        lifespan=lifespan,
    )
    # Its redirects are absolute, and so lose a proxy's scheme and path.
    app.router.redirect_slashes = False
    app.state.settings = settings
    return app


def stop_sharing(app: Starlette) -> None:
    """Invitations then carry the Wi-Fi's address, and the tunnel's header is no longer believed."""
    app.state.settings = dataclasses.replace(app.state.settings, share=False, public_url="")


class _UnderPath:
    """Takes the path of ``--public-url`` off each request, unless the proxy has done so.

    It also mends a slash too many or too few, by a relative redirect that is right either way.
    """

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app = app
        self._prefix = prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer, path = self._app, scope.get("path", "/")
        last = quote(path.rstrip("/").rpartition("/")[2])
        if f"{path}/".startswith(f"{self._prefix}/"):
            scope["path"] = path = path.removeprefix(self._prefix)
        if scope["type"] == "http" and last and path != "/" and path[-1:] in ("", "/"):
            place = f"../{last}" if path else f"./{last}/"
            query = scope["query_string"].decode("latin-1")
            answer = RedirectResponse(f"{place}?{query}" if query else place)
        await answer(scope, receive, send)


class _SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Older Safari does not count a socket to the page's own host as 'self'.
                hosts = (host for host in hosts_of(HTTPConnection(scope)) if "[" not in host)
                sockets = "".join(f" ws://{host} wss://{host}" for host in hosts)
                headers = MutableHeaders(scope=message)
                # Browsers ignore a module's policy, so sending one would only slow the first load.
                if not headers.get("Content-Type", "").startswith("text/javascript"):
                    headers["Content-Security-Policy"] = _POLICY + sockets
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        await self._app(scope, receive, send_guarded if scope["type"] == "http" else send)
