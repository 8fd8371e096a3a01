"""The page's own files: one HTML shell for every screen, the style sheets, and the modules."""

import gzip
import hashlib
import posixpath
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from string import Template

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shaizhong._server.page.edition import edition
from shaizhong.games import GAMES

_WEB = Path(__file__).resolve().parents[2] / "web"
_TYPES = {
    "js": "text/javascript",
    "css": "text/css",
    "svg": "image/svg+xml",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
}
_SERVED_SINGLY = ("**/*.js", "**/*.svg", "**/*.png", "*.webmanifest", "css/on-demand/*.css")
#: These make up ``style.css``, from general to particular.
_FIRST_STYLES = ("css/base", "css/parts", "css/screens")
_IMPORT = re.compile(r'^(?:import|export) [^;]*?from "([^"]+)";', re.MULTILINE)
# A table's screen comes with the default game's, as in web/js/routes.js.
_AT_TABLE = ("js/table/screen.js", f"js/games/{GAMES[0]}/round.js")
_FOR_EVER = "public, max-age=31536000, immutable"


def unless_cached(request: Request, body: bytes, media_type: str = "application/json") -> Response:
    """The body, or 304 if the browser has it already."""
    tag, packed = _tagged_and_packed(body)
    headers = {"Cache-Control": "no-cache", "ETag": tag, "Vary": "Accept-Encoding"}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        body, headers["Content-Encoding"] = packed, "gzip"
    return Response(body, headers=headers, media_type=media_type)


def shell(request: Request) -> Response:
    return unless_cached(request, _shell(at_table="code" in request.path_params), "text/html")


async def static(request: Request) -> Response:
    """A file. Under the folder named for this edition of the page, it never changes."""
    asked = request.path_params["path"]
    name = asked.removeprefix(f"{edition()}/")
    if name not in _files():
        raise HTTPException(404)
    response = unless_cached(request, _files()[name], _TYPES[name.rpartition(".")[2]])
    if name != asked:
        response.headers["Cache-Control"] = _FOR_EVER
    return response


def read(name: str) -> bytes:
    return _files()[name]


def with_imports(modules: Iterable[str]) -> list[str]:
    """The modules and all that they import, other than on demand."""
    found: set[str] = set()
    for module in modules:
        _gather(module, found)
    return sorted(found)


@cache
def _files() -> dict[str, bytes]:
    found = (path for pattern in _SERVED_SINGLY for path in sorted(_WEB.glob(pattern)))
    sheets = (sheet for folder in _FIRST_STYLES for sheet in sorted(_WEB.glob(f"{folder}/*.css")))
    style = b"\n".join(sheet.read_bytes() for sheet in sheets)
    files = {path.relative_to(_WEB).as_posix(): path.read_bytes() for path in found}
    return files | {"style.css": style}


@lru_cache(maxsize=256)
def _tagged_and_packed(body: bytes) -> tuple[str, bytes]:
    return f'W/"{hashlib.blake2s(body, digest_size=6).hexdigest()}"', gzip.compress(body)


@cache
def _shell(*, at_table: bool) -> bytes:
    # Naming every module up front saves a round trip for each level of imports.
    modules = with_imports(["js/main.js", *(_AT_TABLE if at_table else ["js/screens/home.js"])])
    folder = f"/static/{edition()}"
    links = (f'<link rel="modulepreload" href="{folder}/{module}">' for module in modules)
    template = Template((_WEB / "index.html").read_text(encoding="utf-8"))
    return template.substitute(static=folder, preloads="\n".join(links)).encode()


def _gather(module: str, found: set[str]) -> None:
    if module not in found:
        found.add(module)
        for imported in _IMPORT.findall(read(module).decode()):
            _gather(posixpath.normpath(f"{module}/../{imported}"), found)
