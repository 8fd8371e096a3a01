"""The page learns of each game from its registry, and nowhere else."""

import re
from pathlib import Path

import shaizhong
from shaizhong.games import GAMES

SCRIPTS = Path(shaizhong.__file__).parent / "web" / "js"
#: The coach, the explorer, the lesson and "say it" are Da Hua's own. The protocol names every game.
EXEMPT = re.compile(r"games/|coach/|explore/|learn/(lesson|say|drill)\.js|lib/protocol\.d\.ts")
NAMES_A_GAME = re.compile("|".join((*GAMES, r"games/\w+/", r"games/index")), re.IGNORECASE)


def test_the_registry_lists_exactly_the_servers_games():
    registry = (SCRIPTS / "games" / "index.js").read_text(encoding="utf-8")
    assert tuple(re.findall(r"^export \{ (\w+) \}", registry, re.MULTILINE)) == GAMES


def test_no_shared_module_names_a_game_or_imports_from_one():
    naming = {
        path.relative_to(SCRIPTS).as_posix()
        for path in SCRIPTS.rglob("*.[jt]s")
        if NAMES_A_GAME.search(path.read_text(encoding="utf-8"))
    }
    assert "learn/lesson.js" in naming
    assert {path for path in naming if not EXEMPT.match(path)} == set()
