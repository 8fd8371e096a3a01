"""A mistake on the command line, as one line in the reader's language."""

import re
from typing import Final

import click

from shaizhong._cli.options import language, words
from shaizhong._text import quotable

_EXTRA_ARGUMENTS: Final = re.compile(r"Got unexpected extra arguments? \((.*)\)", re.DOTALL)


def usage_message(error: click.UsageError, group: click.Context) -> str:
    command = " ".join(filter(None, (group.command_path, group.invoked_subcommand)))
    reason = _in_own_words(error) or _one_line(error.format_message())
    return words("term.usage.see_help", reason=reason, command=command)


def _one_line(english: str) -> str:
    line = " ".join(quotable(english.split()))
    return line if line.endswith((".", "?", "?)")) else f"{line}."


def _in_own_words(error: click.UsageError) -> str | None:
    """Click speaks only English. Its rarer complaints stay so."""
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
