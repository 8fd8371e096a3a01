"""The page as files: its code, styles and reference data, the HTML shell, and the offline copy.

The server sends these, and ``shaizhong site`` writes the offline copy's to a folder. No address in
them begins with a slash. Each is relative to the shell's ``<base>``, so they work under any path.
"""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from string import Template
from typing import Final

import msgspec

from shaizhong import _messages
from shaizhong._server.page.reference import look_up
from shaizhong.games import GAMES

_PACKAGE: Final = Path(__file__).resolve().parents[2]
_WEB: Final = _PACKAGE / "web"
#: What the edition depends on. Python is among them because it decides what the page is sent.
_SOURCES: Final = ("**/*.py", "_messages/*.toml", "bots/cards.json", "web/**/*.*")
_SERVED_SINGLY: Final = (
    "index.html",
    "**/*.js",
    "**/*.svg",
    "**/*.png",
    "*.webmanifest",
    "css/on-demand/*.css",
    "vendor/LICENSE-*",
)
#: These make up ``style.css``, from general to particular.
_FIRST_STYLES: Final = ("css/base", "css/parts", "css/screens")
_IMPORT: Final = re.compile(r'^(?:import|export) [^;]*?from "([^"]+)";', re.MULTILINE)
# A table's screen comes with the default game's, as in web/js/routes.js.
_AT_TABLE: Final = ("js/table/screen.js", f"js/games/{GAMES[0]}/round.js")

# The screens' addresses, as in web/js/routes.js, which picks the screen for each.
_OFFLINE_SCREENS: Final = (
    "",
    "cup",
    "learn",
    "say",
    "puzzles",
    "strategy",
    *(f"rules/{game}" for game in (*GAMES, "dudo")),
    "throws/zuilu",
    "throws/chuhong",
)
SCREENS: Final = (
    *_OFFLINE_SCREENS,
    "new",
    "house",
    "puzzles/{preset}/{seed}",
    "review",
    "explore",
    "t/{code}",
    "t/{code}/tv",
    "t/{code}/puzzles",
)

# What the offline screens need. A module brings its static imports with it, so only what a screen
# fetches on demand has to be added here.
_OFFLINE_MODULES: Final = (
    "js/main.js",
    "js/screens/home.js",
    "js/screens/lone-cup.js",
    "js/coach/puzzles.js",
    "js/learn/lesson.js",
    "js/learn/rules.js",
    "js/learn/say.js",
    "js/learn/strategy.js",
    "js/games/bowl/named.js",
)
_OFFLINE_STYLES: Final = ("coach", "learn", "strategy")
_OFFLINE_WORDS: Final = ("core", "coach", "learn", "rules", "strategy", "honghei", "ways-in")
_OFFLINE_DATA: Final = (
    *(f"cards/{tag}" for tag in _messages.LANGUAGES),
    "lesson",
    "puzzles",
    "setup",
    "sayings/10",
    "sayings/60",
    "throws/zuilu/zuilu",
    "throws/chuhong/modern",
    "throws/chuhong/manual",
)


@cache
def edition() -> str:
    """A name for this copy of the package, which any upgrade changes.

    A page asks for its files under its own edition, and any other edition refuses them. So it
    never mixes old code with new code, words or data.
    """
    digest = hashlib.blake2s(digest_size=6)
    for pattern in _SOURCES:
        for path in sorted(_PACKAGE.glob(pattern)):
            digest.update(path.relative_to(_PACKAGE).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


@lru_cache(maxsize=256)
def content(name: str) -> bytes | None:
    """The file at ``static/EDITION/NAME``, if there is one."""
    if name == "shell.html":
        return shell("")
    if data := re.fullmatch(r"data/(.+)\.json", name):
        found = look_up(data[1])
        return None if found is None else msgspec.json.encode(found)
    return _web_files().get(name)


def shell(screen: str, preview: Mapping[str, str] | None = None, *, is_site: bool = False) -> bytes:
    """The HTML for one of ``SCREENS``. ``preview`` holds Open Graph properties, for chat apps."""
    folder = f"static/{edition()}"
    # Naming every module up front saves a round trip for each level of imports.
    first = _AT_TABLE if screen.startswith("t/") else ["js/screens/home.js"]
    modules = _with_imports(["js/main.js", *first])
    tags = [
        *(f'<meta property="og:{k}" content="{escape(v)}">' for k, v in (preview or {}).items()),
        *(f'<link rel="modulepreload" href="{folder}/{module}">' for module in modules),
    ]
    # A static host serves each screen as a folder's index.html, which is one level deeper.
    depth = screen.count("/") + bool(is_site and screen)
    return (
        Template(_web_files()["index.html"].decode())
        .substitute(
            root="../" * depth or "./",
            site=_SITE_HEAD if is_site else "",
            static=folder,
            tags="\n".join(tags),
        )
        .encode()
    )


#: Marks the page as having no server. Some hosts serve a folder's index.html without adding a
#: slash to its address, and the script corrects the base for those.
_SITE_HEAD: Final = """<meta name="static-site">
<script>
const base = document.querySelector("base");
if (!/(\\/|\\.html)$/.test(location.pathname))
  base.href = new URL(base.getAttribute("href"), `${location.origin}${location.pathname}/`);
</script>"""


@cache
def service_worker() -> bytes:
    """It names the edition, so at each upgrade a browser replaces it and the whole offline copy."""
    given = {
        "edition": edition(),
        "files": _offline_copy(),
        "screens": sorted({screen.partition("/")[0] for screen in SCREENS}),
    }
    return f"const GIVEN = {json.dumps(given)};\n".encode() + _web_files()["service-worker.js"]


def site_files() -> dict[str, bytes]:
    """The static site, by path: the offline copy, a shell for each screen, and the app's icons."""
    offline = {name: content(name) for name in _offline_copy()}
    offline["shell.html"] = shell("", is_site=True)
    others = ("manifest.", "icons/", "vendor/LICENSE")
    return {
        **{f"static/{edition()}/{name}": body for name, body in offline.items() if body},
        **{f"static/{n}": body for n, body in _web_files().items() if n.startswith(others)},
        "page/edition": msgspec.json.encode(edition()),
        "service-worker.js": service_worker(),
        **{posixpath.join(s, "index.html"): shell(s, is_site=True) for s in _OFFLINE_SCREENS},
    }


def _offline_copy() -> list[str]:
    words = (f"words/{part}/{tag}" for part in _OFFLINE_WORDS for tag in _messages.LANGUAGES)
    return [
        "shell.html",
        "style.css",
        "icon.svg",
        *_with_imports(_OFFLINE_MODULES),
        *(f"css/on-demand/{name}.css" for name in _OFFLINE_STYLES),
        *(f"data/{name}.json" for name in (*words, *_OFFLINE_DATA)),
    ]


@cache
def _web_files() -> dict[str, bytes]:
    """Read once, so that an upgrade on disk cannot change what a running server sends."""
    found = (path for pattern in _SERVED_SINGLY for path in sorted(_WEB.glob(pattern)))
    files = {path.relative_to(_WEB).as_posix(): path.read_bytes() for path in found}
    sheets = (sheet for folder in _FIRST_STYLES for sheet in sorted(_WEB.glob(f"{folder}/*.css")))
    return files | {"style.css": b"\n".join(sheet.read_bytes() for sheet in sheets)}


def _with_imports(modules: Iterable[str]) -> list[str]:
    """The modules, and all that they import statically."""
    return sorted({found for module in modules for found in _module_and_imports(module)})


@cache
def _module_and_imports(module: str) -> list[str]:
    imports = _IMPORT.findall(_web_files()[module].decode())
    return [module, *_with_imports(posixpath.normpath(f"{module}/../{path}") for path in imports)]
