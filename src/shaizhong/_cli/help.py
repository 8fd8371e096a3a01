"""``--help`` and mistakes on the command line, in the reader's language.

Help is written in English beside its option. Its translation is looked up by that English text in
``help.toml``, so a sentence that has changed or has no translation yet stays in English.
"""

import inspect
import re
from collections.abc import Iterable
from functools import cache
from typing import Final

import click

from shaizhong import _messages
from shaizhong._cli.options import language, sentences, words
from shaizhong._text import quotable

_UNWRAPPED = "\b\n"
_GAP = re.compile(r"( {2,})")
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) ")
_NOTE = re.compile(r"\b(default: |required)")
_EXTRA_ARGUMENTS: Final = re.compile(r"Got unexpected extra arguments? \((.*)\)", re.DOTALL)


def summary(command: str) -> str:
    """The first sentence of a command's help, in English, without importing the command."""
    return _messages.part("help")[f"help.command.{command}"]["en"]


@cache
def _by_english() -> dict[str, dict[str, str]]:
    return {entry["en"]: dict(entry) for entry in _messages.part("help").values()}


def _translated(text: str) -> str:
    """Translates one line of help, a column at a time."""
    return "".join(map(_column, _GAP.split(text)))


def _column(text: str) -> str:
    known = _by_english()
    if text.startswith("[") and text not in known:
        return _NOTE.sub(lambda note: known[note[0]][language()], text)
    # A paragraph may be listed whole, or a sentence at a time.
    parts = [text] if text in known else _BETWEEN_SENTENCES.split(text)
    if not any(part in known for part in parts):
        return text
    return sentences(*(known[part][language()] if part in known else part for part in parts))


class _Formatter(click.HelpFormatter):
    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, args, prefix or f"{_translated('Usage')}: ")

    def write_heading(self, heading: str) -> None:
        super().write_heading(_translated(heading))

    def write_text(self, text: str) -> None:
        paragraphs = []
        for paragraph in inspect.cleandoc(text).split("\n\n"):
            if paragraph.startswith(_UNWRAPPED):
                paragraphs.append("\n".join(map(_translated, paragraph.split("\n"))))
            else:
                paragraphs.append(self._fitted(" ".join(paragraph.split()), self.current_indent))
        super().write_text("\n\n".join(paragraphs))

    def write_dl(
        self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2
    ) -> None:
        rows = list(rows)
        widest = min(max((len(term) for term, _ in rows), default=0), col_max)
        indent = self.current_indent + widest + col_spacing
        fitted = [(term, self._fitted(text, indent)) for term, text in rows]
        super().write_dl(fitted, col_max, col_spacing)

    def _fitted(self, english: str, indent: int) -> str:
        """Click wraps by counting characters, and a Chinese one is two columns wide."""
        if (text := _translated(english)) == english:
            return english
        from shaizhong._cli.screen import folded

        return _UNWRAPPED + folded(text, self.width - indent)


class Context(click.Context):
    formatter_class = _Formatter


def usage_message(error: click.UsageError, group: click.Context) -> str:
    command = " ".join(filter(None, (group.command_path, group.invoked_subcommand)))
    reason = _in_own_words(error) or _one_line(error.format_message())
    return words("term.usage.see_help", reason=reason, command=command)


def _one_line(english: str) -> str:
    line = " ".join(quotable(english.split()))
    return line if line.endswith((".", "?", "?)")) else f"{line}."


def _in_own_words(error: click.UsageError) -> str | None:
    """Click's commoner errors in the reader's language, or None for one that stays in English."""
    if isinstance(error, click.BadParameter) and error.param is not None:
        return _about(error.param, error)
    if extra := _EXTRA_ARGUMENTS.fullmatch(error.message):
        return words("term.usage.extra", text=quotable(" ".join(extra[1].split())))
    if language() == "en":
        return None
    if isinstance(error, click.NoSuchOption):
        return words("term.usage.no_such_option", option=quotable(error.option_name))
    if isinstance(error, click.BadOptionUsage):
        return words("term.usage.option_misused", option=quotable(error.option_name))
    return None


def _about(param: click.Parameter, error: click.BadParameter) -> str:
    name = param.opts[0] if isinstance(param, click.Option) else param.human_readable_name
    if isinstance(error, click.MissingParameter):
        return words("term.usage.missing", option=name)
    if not isinstance(param.type, click.types.IntParamType):
        return words("term.usage.bad_value", option=name, reason=_one_line(error.message))
    low, high = getattr(param.type, "min", None), getattr(param.type, "max", None)
    key = "integer" if low is None else "integer_from" if high is None else "integer_between"
    return words(f"term.usage.{key}", option=name, low=low, high=high)
