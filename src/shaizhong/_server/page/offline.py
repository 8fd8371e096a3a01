"""The service worker, and the list of what it keeps for use without a signal."""

import json
from functools import cache
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from shaizhong import _messages
from shaizhong._server.page import files
from shaizhong._server.page.edition import edition

SHELL: Final = "/page/shell"
#: These come with all that they import at once. What they fetch on demand is listed too.
_MODULES: Final = (
    "js/main.js",
    "js/lib/keep-offline.js",
    "js/screens/home.js",
    "js/screens/lone-cup.js",
    "js/learn/lesson.js",
    "js/learn/rules.js",
    "js/learn/say.js",
    "js/learn/strategy.js",
    "js/games/bowl/named.js",
)
_OTHER_FILES: Final = (
    "style.css",
    "css/on-demand/learn.css",
    "css/on-demand/strategy.css",
    "icon.svg",
)
_WORDS: Final = ("core", "learn", "rules", "strategy", "honghei")
_DATA: Final = (
    "/page/lesson",
    "/page/sayings/10",
    "/page/sayings/60",
    "/page/throws/zuilu?rules=",
    "/page/throws/chuhong?rules=modern",
    "/page/throws/chuhong?rules=manual",
)


def service_worker(request: Request) -> Response:
    return files.unless_cached(request, _service_worker(), "text/javascript")


@cache
def _service_worker() -> bytes:
    """It names the edition, so a browser replaces it, and all that it keeps, at each upgrade."""
    names = (*files.with_imports(_MODULES), *_OTHER_FILES)
    words = (f"/page/words/{part}/{tag}" for part in _WORDS for tag in _messages.LANGUAGES)
    kept = [
        *(f"/static/{edition()}/{name}" for name in names),
        *(f"{url}{'&' if '?' in url else '?'}edition={edition()}" for url in (*words, *_DATA)),
    ]
    given = {"edition": edition(), "shell": f"{SHELL}?edition={edition()}", "kept": kept}
    return f"const GIVEN = {json.dumps(given)};\n".encode() + files.read("service-worker.js")
