"""What the commands share: options, the reader's language, and printing."""

import json
import locale
import os
import re
import sys
from itertools import zip_longest
from typing import Any, Final

import click
import msgspec

from shaizhong import _messages

_LANGUAGE: Final = "shaizhong.language"
_LOCALE_VARIABLES: Final = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object, for scripts."
)
rules_option = click.option(
    "--rules",
    default="",
    metavar="RULES",
    help='A preset, then any overrides: "club opening=players+1".',
)


def _check_language(_: click.Context, __: click.Parameter, tag: str | None) -> None:
    if tag is not None and _language_of(tag) is None:
        raise click.BadParameter(f"{tag!r} is not one of {', '.join(_messages.LANGUAGES)}.")


#: The group adds this to every command, so no command declares it. ``note_language`` reads it.
LANG_OPTION: Final = click.Option(
    ["--lang"],
    metavar="LANG",
    expose_value=False,
    is_eager=True,
    callback=_check_language,
    help="en, zh-Hans or zh-Hant. The default follows the locale.",
)


def note_language(context: click.Context, args: list[str]) -> None:
    """Heed ``--lang`` wherever it stands, so that ``--help`` or a mistake before it does too."""
    for arg, following in zip_longest(args, args[1:], fillvalue=""):
        flag, equals, tag = arg.partition("=")
        if flag == "--lang" and (chosen := _language_of(tag if equals else following)):
            context.meta[_LANGUAGE] = chosen


def language() -> str:
    """The language of ``--lang``, or else of the locale."""
    context = click.get_current_context(silent=True)
    return (context and context.meta.get(_LANGUAGE)) or _locale_language()


def words(key: str, /, **fields: object) -> str:
    """A message in the reader's language."""
    return _messages.text(key, language(), **fields)


def print_json(value: dict[str, Any]) -> None:
    """A struct or a dataclass among the values is written as an object of its fields."""
    # Escapes keep names whole where the output's encoding could not.
    is_utf8 = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    click.echo(json.dumps(value, ensure_ascii=not is_utf8, default=msgspec.to_builtins))


def _locale_language() -> str:
    setting = next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), None)
    if setting is None and sys.platform == "win32":
        setting = locale.getlocale()[0]
    return next(filter(None, map(_language_of, (setting or "").split(":"))), "en")


def _language_of(tag: str) -> str | None:
    """From ``zh-Hant``, ``zh_TW.UTF-8`` or Windows' ``Chinese (Traditional)_Taiwan``."""
    first, *rest = re.split(r"[\W_]+", tag.lower())
    if first not in ("zh", "chinese", "yue"):
        return "en" if first in ("en", "english") else None
    traditional = {"hant", "traditional", "tw", "hk", "mo"}.intersection(rest) or first == "yue"
    return "zh-Hant" if traditional and "hans" not in rest else "zh-Hans"


def sentences(*parts: str) -> str:
    """Joins those that are not empty, with a space only where the language has one."""
    return (" " if language() == "en" else "").join(filter(None, parts))
