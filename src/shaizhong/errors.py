"""Errors are codes with fields. They get their words from the message catalogue."""

from typing import Any, Self

from shaizhong import _messages
from shaizhong._text import quotable

__all__ = ["BadRules", "IllegalMove", "OutOfTurn", "ShaizhongError", "Unreadable"]


class ShaizhongError(ValueError):
    """Input that was refused. ``code`` and ``fields`` say why; ``str()`` says it in English.

    ``line`` is the line of the file that caused it, if a file did.
    """

    def __init__(self, code: str, /, **fields: Any) -> None:
        super().__init__(code)
        self.code = code
        self.fields = fields
        self.line: int | None = None

    def at_line(self, line: int) -> Self:
        self.line = line
        return self

    def message(self, language: str = "en") -> str:
        """The reason, in ``en``, ``zh-Hans`` or ``zh-Hant``. It is safe to print."""
        fields = {name: quotable(value) for name, value in self.fields.items()}
        words = _messages.text(f"error.{self.code}", language, **fields)
        if "lowest" in fields:
            key = "hint.lowest" if fields["lowest"] else "hint.no_calls"
            words = _messages.text(key, language, reason=words, lowest=fields["lowest"])
        if fields.get("say_fei"):
            words = _messages.text("hint.say_fei", language, reason=words)
        if "allowed_by" in fields:
            words = _messages.text(
                "hint.allowed_by", language, reason=words, allowed_by=fields["allowed_by"]
            )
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


# These two are public in ``shaizhong.solver``.
class BadBook(ShaizhongError):
    """A book that is missing, damaged, or for another game than the one it is asked about."""


class CannotSolve(ShaizhongError):
    """A request that the solver cannot carry out."""
