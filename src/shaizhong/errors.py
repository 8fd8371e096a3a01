"""Errors are codes with fields. They get their words from the message catalogue."""

import unicodedata
from typing import Any, Self

from shaizhong import _messages

__all__ = ["BadRules", "IllegalMove", "OutOfTurn", "ShaizhongError", "Unreadable"]

_LONGEST_QUOTE = 80


class ShaizhongError(ValueError):
    """Input that was refused. ``code`` and ``fields`` say why; ``str()`` says it in English.

    ``line`` is the line of the file that caused it, if a file did.
    """

    def __init__(self, code: str, /, **fields: Any) -> None:
        super().__init__(code)
        self.code = code
        self.fields = fields
        self.line: int | None = None

    def _at_line(self, line: int) -> Self:
        self.line = line
        return self

    def message(self, language: str = "en") -> str:
        """The reason, in ``en``, ``zh-Hans`` or ``zh-Hant``. It is safe to print."""
        fields = {name: _quotable(value) for name, value in self.fields.items()}
        words = _messages.text(f"error.{self.code}", language, **fields)
        if "lowest" in fields:
            key = "hint.lowest" if fields["lowest"] else "hint.no_calls"
            words = _messages.text(key, language, reason=words, lowest=fields["lowest"])
        if fields.get("say_fei"):
            words = _messages.text("hint.say_fei", language, reason=words)
        if self.line is not None:
            words = _messages.text("hint.line", language, reason=words, line=self.line)
        return words

    def __str__(self) -> str:
        return self.message()


class Unreadable(ShaizhongError):
    """Text or a file that could not be understood."""


class BadRules(ShaizhongError):
    """Options that do not make a game."""


class IllegalMove(ShaizhongError):
    """A move that the rules forbid. For a call, ``fields["lowest"]`` has the lowest legal ones."""


class OutOfTurn(ShaizhongError):
    """A move by a seat that may not make it now."""


def _quotable(value: Any) -> Any:
    """Shorten a user's text, and keep its control characters from reaching a terminal."""
    if isinstance(value, list | tuple):
        return [_quotable(item) for item in value]
    if not isinstance(value, str):
        return value
    if len(value) > _LONGEST_QUOTE:
        value = f"{value[: _LONGEST_QUOTE // 2]}…{value[-_LONGEST_QUOTE // 2 :]}"
    return "".join("\ufffd" if _is_control(char) else char for char in value)


def _is_control(char: str) -> bool:
    reorders_text = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
    return reorders_text or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
