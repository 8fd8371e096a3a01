"""What holds for the page's modules as they are written."""

import posixpath
import re
from graphlib import TopologicalSorter
from pathlib import Path

import shaizhong
from shaizhong.games import GAMES

FOLDER = Path(shaizhong.__file__).parent / "web" / "js"
#: Without the JSDoc comments, whose ``import()`` names only types.
CODE = {
    path.relative_to(FOLDER).as_posix(): re.sub(r"(?s)/\*\*.*?\*/", "", path.read_text("utf-8"))
    for path in FOLDER.rglob("*.js")
}
#: The coach, the explorer and the screens that teach are Da Hua's own. The front page links
#: to the old games' named throws.
MAY_NAME_A_GAME = re.compile(r"games/|coach/|explore/|learn/(?!rules\.js)|screens/home\.js")
NAMES_A_GAME = re.compile("|".join((*GAMES, r"games/\w+/")), re.IGNORECASE)


def test_no_imports_go_round_in_a_circle_even_on_demand():
    imports = {
        name: [
            posixpath.normpath(f"{name}/../{path}")
            for path in re.findall(r'(?:from |import\(?\s*)"(\.[^"]+)"', code)
        ]
        for name, code in CODE.items()
    }
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("lib/ui.js") < order.index("table/screen.js") < order.index("main.js")


def test_no_address_begins_with_a_slash_which_would_fail_under_a_path():
    rooted = re.compile(r'(?:href=|src=|\b(?:go|fetch|request|\w+Json|useCoach)\(\s*)["`]/.*')
    assert rooted.search('<a href="/cup">')
    assert {name: found for name, code in CODE.items() if (found := rooted.findall(code))} == {}


def test_the_page_lists_exactly_the_servers_games():
    listed = re.search(r"const DESCRIPTORS = \{ (.*) \}", CODE["games/index.js"])[1]
    assert tuple(listed.split(", ")) == GAMES


def test_no_shared_module_names_a_game_or_imports_from_one():
    naming = {name for name, code in CODE.items() if NAMES_A_GAME.search(code)}
    assert "learn/lesson.js" in naming
    assert {name for name in naming if not MAY_NAME_A_GAME.match(name)} == set()
