"""The page's own files: one HTML shell for every screen, one style sheet, and the modules."""

import hashlib
import mimetypes
import re
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).resolve().parent.parent / "static"

# Browsers ask each time, so that an upgrade never mixes old modules with new ones.
_REVALIDATE = {"Cache-Control": "no-cache"}
_IMPORT = re.compile(r'^(?:import|export) [^;]*?from "([^"]+)";', re.MULTILINE)

# Windows takes these from its registry, where they are often wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("image/svg+xml", ".svg")


class Static(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_REVALIDATE)
        return response


def unless_cached(request: Request, body: bytes, media_type: str = "application/json") -> Response:
    """The body, or 304 if the browser has it already."""
    tag = f'W/"{hashlib.blake2s(body, digest_size=12).hexdigest()}"'
    headers = {**_REVALIDATE, "ETag": tag}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=media_type)


def shell(request: Request) -> Response:
    return unless_cached(request, _shell(at_table="code" in request.path_params), "text/html")


def style(request: Request) -> Response:
    return unless_cached(request, _style(), "text/css")


@cache
def _shell(*, at_table: bool) -> bytes:
    # Naming every module up front saves a round trip for each level of imports.
    modules: set[Path] = set()
    for entry in ("js/main.js", "js/table/screen.js" if at_table else "js/screens/home.js"):
        _gather(STATIC / entry, modules)
    links = (
        f'<link rel="modulepreload" href="/static/{module.relative_to(STATIC).as_posix()}">'
        for module in sorted(modules)
    )
    template = Template(Path(__file__).with_name("shell.html").read_text(encoding="utf-8"))
    return template.substitute(preloads="\n".join(links)).encode()


def _gather(module: Path, found: set[Path]) -> None:
    if module not in found:
        found.add(module)
        for imported in _IMPORT.findall(module.read_text(encoding="utf-8")):
            _gather((module.parent / imported).resolve(), found)


@cache
def _style() -> bytes:
    # The folders sort from general to particular: base, parts, screens.
    return b"\n".join(sheet.read_bytes() for sheet in sorted(STATIC.glob("css/*/*.css")))
