"""Every message that the page or Python asks for exists, in every language."""

import ast
import json
import re
from collections import Counter
from pathlib import Path

import pytest

import shaizhong
from shaizhong import _messages
from shaizhong._server.page.files import content

PACKAGE = Path(shaizhong.__file__).parent
SCRIPTS = {
    path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted(PACKAGE.glob("web/js/**/*.js"))
}
PARTS = {name: _messages.part(name) for name in _messages.part_names()}
FOR_PYTHON = {k: v for name, part in PARTS.items() if "page" not in name for k, v in part.items()}
PAGES_OWN = {key for name, part in PARTS.items() if "page" in name for key in part}
SENT_WHOLE = ("core", "coach", "explore", "sheet", "tells")
FOR_PAGE = PAGES_OWN.union(
    *(json.loads(content(f"data/words/{part}/en.json")) for part in SENT_WHOLE)
)
FILE_NAME = re.compile(r".*\.(py|js|css|txt|db|toml|html|json|tsv|npz|svg)")


def fields_of(text):
    return set(re.findall(r"\{(\w+)(?::\w+)?\}", text))


def missing(strings, keys):
    """The strings that begin as some key does, and look like one, but are not one."""
    families = {key.split(".")[0] for key in keys if re.fullmatch(r"\w+\.\S+", key)}
    pattern = re.compile(rf"({'|'.join(families)})(\.[\w+-]+)+")
    return {s for s in strings if pattern.fullmatch(s) and not FILE_NAME.fullmatch(s)} - set(keys)


@pytest.fixture(scope="module")
def python_nodes():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py"))
    return [node for tree in trees for node in ast.walk(tree)]


def strings_in(node):
    """What an expression may be, if that is plain to see."""
    if isinstance(node, ast.IfExp):
        return strings_in(node.body) + strings_in(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


@pytest.mark.parametrize("name", PARTS)
def test_each_message_is_in_each_language_with_the_same_fields(name):
    for key, texts in PARTS[name].items():
        assert set(texts) == set(_messages.LANGUAGES), key
        assert all(texts.values()), key
        optional = {"count"} if key.endswith(".one") else set()
        english = fields_of(texts["en"]) | optional
        assert all(fields_of(text) | optional == english for text in texts.values()), key


def test_no_key_is_in_two_parts():
    counts = Counter(key for part in PARTS.values() for key in part)
    assert [key for key, count in counts.items() if count > 1] == []


def test_a_missing_message_would_be_noticed():
    strings = ["turn.now", "turn.nwo", "turn.js", "os.path"]
    assert missing(strings, FOR_PAGE) == {"turn.nwo"}


@pytest.mark.slow
def test_python_names_only_messages_that_exist(python_nodes):
    strings = [string for node in python_nodes for string in strings_in(node)]
    assert missing(strings, FOR_PYTHON) == set()


@pytest.mark.slow
def test_each_error_has_a_message_and_gives_it_its_fields(python_nodes):
    errors = {"ShaizhongError"}
    classes = [node for node in python_nodes if isinstance(node, ast.ClassDef)]
    for _depth in range(3):
        errors |= {node.name for node in classes if errors & set(map(last_name, node.bases))}
    raised = [
        (f"error.{code}", {keyword.arg for keyword in node.keywords})
        for node in python_nodes
        if isinstance(node, ast.Call) and last_name(node.func) in errors and node.args
        for code in strings_in(node.args[0])
    ]
    assert len(raised) > 100
    assert {key for key, _ in raised} - set(FOR_PYTHON) == set()
    for key, given in raised:
        unpacks = None in given
        assert unpacks or fields_of(FOR_PYTHON[key]["en"]) <= given, key


def test_the_page_names_only_messages_that_it_is_sent():
    for path, script in SCRIPTS.items():
        assert missing(re.findall(r'"([\w.+-]+)"', script), FOR_PAGE) == set(), path
        named = re.findall(r'\bt\(\s*"([^"]+)"', script)
        about = re.findall(r'\babout\(\s*"([^"]+)"', script)
        rounds = re.findall(r'\baboutRound\(\s*"([^"]+)"', script)
        assert {*rounds, *(f"{key}.game" for key in rounds)} - FOR_PAGE == set(), path
        assert {*named, *about, *(f"{key}.you" for key in about)} - FOR_PAGE == set(), path


def test_the_page_has_words_for_all_that_the_server_offers():
    setup = json.loads(content("data/setup.json"))
    wanted = {f"bot.{bot}{note}" for bot in setup["bots"] for note in ("", ".note")}
    for game, offer in setup["games"].items():
        wanted |= {f"game.{game}", f"game.{game}.note", f"about.{game}"}
        if offer["choices"]:
            wanted |= {f"preset.{preset}" for preset in offer["presets"]}
        for option, values in offer["choices"].items():
            wanted.add(f"option.{option}")
            for value in values if isinstance(values, list) else [""]:
                wanted |= {f"option.{option}.{value}"} if value else set()
                own_note = f"option.{option}.{value}.note"
                wanted.add(own_note if own_note in FOR_PAGE else f"option.{option}.note")
    wanted |= {f"preset.{preset}.note" for preset in setup["games"]["dahua"]["presets"]}
    assert wanted - FOR_PAGE == set()


def test_the_page_carries_no_message_that_it_never_uses():
    source = "\n".join(SCRIPTS.values())
    named = set(re.findall(r'"([\w.+-]+)"', source))
    built = tuple(re.findall(r"`((?:\w+\.)+)\$\{", source))
    stems = {re.sub(r"\.(one|you|game|question)$", "", key): key for key in PAGES_OWN}
    unused = [
        key for stem, key in stems.items() if not ({stem, key} & named or key.startswith(built))
    ]
    assert unused == []
