"""The explorer's route. It knows nothing of any table, so all who ask share its answers."""

import asyncio
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response, packed_response
from shaizhong._server.coaching import jobs
from shaizhong._server.coaching.cache import FiguresCache
from shaizhong._server.coaching.responses import PendingView
from shaizhong._server.coaching.service import CoachService
from shaizhong._server.limits import network_of
from shaizhong._settings import Settings
from shaizhong._table import Refused
from shaizhong.games import DaHuaView

_NO_TABLE: Final = ""


async def _explore(request: Request) -> Response:
    coach: CoachService = request.app.state.coach
    settings: Settings = request.app.state.settings
    calls, rules = (request.query_params.get(name, "") for name in ("calls", "rules"))
    address = network_of(client_address(request))
    with coach.admitting(client_address(request), address, slow=True):
        async with coach.reading_turns.of(address):
            view = await coach.side.archive.run(address, jobs.read_line, calls, rules)
        body = await _awaited(coach.explored_by_book, view, settings.solve_wait_seconds)
        if body == b"":
            if not settings.solve_queue:
                raise Refused("solves_off")
            body = await _awaited(coach.explored_afresh, view, settings.solve_wait_seconds)
    if body is None:
        return json_response(PendingView())
    return packed_response(request, body, "application/json")


async def _awaited(cache: FiguresCache, view: DaHuaView, seconds: float) -> bytes | None:
    """None if it is not ready in time, and the page is to ask again."""
    if job := cache.ask(_NO_TABLE, view):
        await asyncio.wait([job], timeout=seconds)
    key = _NO_TABLE, view
    if key in cache.entries and cache.entries[key] is None:
        raise Refused("not_worked_out")
    return cache.entries.get(key)


routes: Final[list[BaseRoute]] = [Route("/page/explore", _explore)]
