"""The explorer's route. It knows nothing of any table, so all who ask share its answers."""

import asyncio
import gzip
from typing import Final

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shaizhong._server.addresses import client_address
from shaizhong._server.api import json_response
from shaizhong._server.coaching.cache import FiguresCache
from shaizhong._server.coaching.service import CoachService
from shaizhong._settings import Settings
from shaizhong._table import Refused
from shaizhong.games import DaHuaView

_NO_TABLE: Final = ""


async def _explore(request: Request) -> Response:
    coach: CoachService = request.app.state.coach
    settings: Settings = request.app.state.settings
    calls, rules = (request.query_params.get(name, "") for name in ("calls", "rules"))

    def read() -> DaHuaView:
        from shaizhong.coach._internal import read_line

        return read_line(calls, rules)

    with coach.admitting(client_address(request)):
        view = await coach.in_thread(read)
        body = await _awaited(coach.explored_by_book, view, settings.solve_wait_seconds)
        if body == b"":
            if not settings.solve_queue:
                raise Refused("solves_off")
            body = await _awaited(coach.explored_afresh, view, settings.solve_wait_seconds)
    if body is None:
        return json_response({"pending": True, "provisional": True})
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(body), media_type="application/json")
    headers = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(body, headers=headers, media_type="application/json")


async def _awaited(cache: FiguresCache[bytes], view: DaHuaView, seconds: float) -> bytes | None:
    """None if it is not ready in time, and the page is to ask again."""
    if jobs := cache.ask(_NO_TABLE, [view]):
        await asyncio.wait(jobs, timeout=seconds)
    key = _NO_TABLE, view
    if key in cache.entries and cache.entries[key] is None:
        raise Refused("not_worked_out")
    return cache.entries.get(key)


routes: Final[list[BaseRoute]] = [Route("/page/explore", _explore)]
