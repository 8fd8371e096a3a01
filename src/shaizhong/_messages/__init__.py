"""The words for everything, shared by Python and the page.

Each TOML file here is one part of the catalogue: a table per key, a text per language. A text
names its fields as ``{name}``, or as ``{name:style}`` with one of these styles:

``move``    a move in its written form (``3x2 zhai``), in the reader's words
``key``     the field is itself a message key
``option``  ``turns`` or ``straight=zero``. The page gives its name. Python gives what to type,
            in Chinese after the name
``rules``   a preset and any options. Python keeps them fit to type, as ``深圳 fei=never``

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


def has(key: str) -> bool:
    return _find(key) is not None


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
        return _move(str(value), language)
    if style == "option" and language != "en":
        return _option(str(value), language)
    if style == "rules" and language != "en":
        preset, space, options = str(value).partition(" ")
        return _name(f"preset.{preset}", preset, language) + space + options
    return str(value)


def _move(written: str, language: str) -> str:
    if written.endswith(" reverse"):
        return text("move.reversal", language, call=written.removesuffix(" reverse"))
    if call := re.fullmatch("([0-9]+)x([0-9]+)( zhai)?", written):
        quantity, face, zhai = call.groups()
        # Nobody says zhai after 1s.
        key = "move.zhai_call" if zhai and face != "1" else "move.call"
        return text(key, language, quantity=quantity, face=face)
    if opened := re.fullmatch("open ([0-9]+)", written):
        return text("move.open_many", language, calls=opened[1])
    return text("move." + written.replace(" ", "_"), language)


def _option(written: str, language: str) -> str:
    option, _, value = written.partition("=")
    name = _name(f"option.{option}", option, language)
    if value:
        value = _name(f"option.{option}.{value}", value, language)
        name = text("option.with_value", language, name=name, value=value)
    return text("term.as_typed", language, name=name, written=written)


def _name(key: str, otherwise: str, language: str) -> str:
    return text(key, language) if has(key) else otherwise
