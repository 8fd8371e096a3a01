"""The words for everything, shared by Python and the page.

Each TOML file here is one part of the catalogue: a table per key, a text per language. A text
names its fields as ``{name}``, or as ``{name:style}`` with one of these styles:

``move``  a move in its written form (``3x2 zhai``), or a list of them, in the reader's words
``key``   the field is itself a message key

A list is joined with the language's own separator. Where a key has a twin that ends in ``.one``,
the twin is used when the field ``count`` is 1.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Final

LANGUAGES: Final = ("en", "zh-Hans", "zh-Hant")

_FIELD = re.compile(r"\{(\w+)(?::(\w+))?\}")
_WRITTEN_CALL = re.compile(r"(\d+)x(\d+)( zhai)?")


@cache
def part_names() -> tuple[str, ...]:
    names = (entry.name for entry in files(__name__).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


@cache
def part(name: str) -> Mapping[str, Mapping[str, str]]:
    """One file of the catalogue, as ``{key: {language: text}}``."""
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def text(key: str, language: str = "en", /, **fields: object) -> str:
    """The message for ``key`` with its fields filled in. Raises KeyError if there is none."""
    entry = (fields.get("count") == 1 and _find(f"{key}.one")) or _find(key)
    if entry is None:
        raise KeyError(key)
    return _FIELD.sub(lambda field: _show(fields[field[1]], field[2], language), entry[language])


def _find(key: str) -> Mapping[str, str] | None:
    # The page's parts are large, and Python has no use for them.
    names = (name for name in part_names() if not name.startswith("page"))
    return next((part(name)[key] for name in names if key in part(name)), None)


def _show(value: object, style: str | None, language: str) -> str:
    if isinstance(value, list | tuple):
        return text("list.separator", language).join(_show(v, style, language) for v in value)
    if style == "key":
        return text(str(value), language)
    if style == "move":
        if call := _WRITTEN_CALL.fullmatch(str(value)):
            key = "move.zhai_call" if call[3] else "move.call"
            return text(key, language, quantity=call[1], face=call[2])
        return text("move." + str(value).replace(" ", "_"), language)
    return str(value)
