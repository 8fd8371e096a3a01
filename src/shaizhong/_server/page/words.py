"""The message catalogue, one language at a time."""

from functools import cache

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from shaizhong import _messages
from shaizhong._server.page.files import unless_cached
from shaizhong.games import GAMES

#: The parts that come whole with the first load, as ``core``: the page's, and any that is named
#: for a game. A screen asks for any other by name, and gets Python's part of that name with it.
CORE_PARTS = ("page", "page-options", "page-play", "page-table", *GAMES)
#: The keys that the page shares with Python.
SHARED_KEYS = ("bot.", "error.", "game.", "hint.", "kind.", "list.", "move.", "option.", "preset.")


def catalogue(request: Request) -> Response:
    part, language = request.path_params["part"], request.path_params["language"]
    known = part == "core" or f"page-{part}" in _messages.part_names()
    if not known or language not in _messages.LANGUAGES:
        raise HTTPException(404)
    return unless_cached(request, _encoded(part, language))


@cache
def _encoded(part: str, language: str) -> bytes:
    wanted = CORE_PARTS if part == "core" else sorted({f"page-{part}", part} - set(GAMES))
    own = [name for name in wanted if name in _messages.part_names()]
    entries = {key: texts for name in own for key, texts in _messages.part(name).items()}
    if part == "core":
        for name in _messages.part_names():
            if not name.startswith("page"):
                shared = _messages.part(name).items()
                entries |= {key: texts for key, texts in shared if _is_in_core(key)}
    elif part == "sheet":
        entries |= {k: texts for k, texts in _messages.part("options").items() if _explains(k)}
    return msgspec.json.encode({key: texts[language] for key, texts in entries.items()})


def _is_in_core(key: str) -> bool:
    return key.startswith(SHARED_KEYS) and not _explains(key)


def _explains(key: str) -> bool:
    """What each option means comes with the rules sheet, as the part ``sheet``."""
    return key.startswith("option.") and key.endswith(".note")
