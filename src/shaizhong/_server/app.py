"""The web application: the protocol's routes, the page's, and the headers that guard them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from sqlalchemy import Engine
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shaizhong._server import api, page
from shaizhong._server.addresses import host_of
from shaizhong._server.coaching import explorer
from shaizhong._server.coaching import routes as coaching
from shaizhong._server.coaching.service import CoachService
from shaizhong._server.history_reader import HistoryReader
from shaizhong._server.rooms import Rooms
from shaizhong._server.services import roll_live
from shaizhong._server.web_server import BEFORE_STOPPING
from shaizhong._settings import Settings
from shaizhong._table import Roller
from shaizhong.errors import ShaizhongError

_POLICY: Final = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; "
    "frame-ancestors 'none'; form-action 'self'; connect-src 'self'"
)


def make_app(settings: Settings, engine: Engine, roller: Roller = roll_live) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[dict[str, object]]:
        app.state.rooms = rooms = Rooms(settings, engine, roller)
        app.state.history = HistoryReader(rooms.services)
        app.state.coach = CoachService(rooms.services)
        try:
            # Requests that wait for heavy work are then told `busy`, and do not delay the stop.
            yield {BEFORE_STOPPING: rooms.services.side.close}
        finally:
            rooms.close()

    app = Starlette(
        routes=[*api.routes, *coaching.routes, *explorer.routes, *page.routes],
        middleware=[Middleware(_Guarded), Middleware(GZipMiddleware, compresslevel=6)],
        exception_handlers={ShaizhongError: api.refuse, HTTPException: api.no_such_route},
        lifespan=lifespan,
    )
    app.state.settings = settings
    return app


class _Guarded:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Older Safari does not count a socket to the page's own host as 'self'.
                host = host_of(HTTPConnection(scope))
                sockets = f" ws://{host} wss://{host}" if host and "[" not in host else ""
                headers = MutableHeaders(scope=message)
                # A module runs under its page's policy. Its own would go unread, at 230 bytes each.
                if not headers.get("Content-Type", "").startswith("text/javascript"):
                    headers["Content-Security-Policy"] = _POLICY + sockets
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
            await send(message)

        await self._app(scope, receive, send_guarded if scope["type"] == "http" else send)
