"""The coach's sentences, and how a chance or a move is written in one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

from shaizhong import _messages
from shaizhong.games import Move

#: A chance this near to 0 or 1 is still shown as a chance.
_EPSILON: Final = 2e-6


@dataclass(frozen=True)
class Reason:
    """A sentence, as a code with fields. A field that is a float is a chance."""

    code: str
    fields: Mapping[str, Any]

    def message(self, language: str = "en", *, name: str | None = None) -> str:
        """The sentence in ``en``, ``zh-Hans`` or ``zh-Hant``. ``name`` is the cup's owner's."""
        name = name or _messages.text("coach.they", language)
        return _messages.text(f"why.{self.code}", language, name=name, **shown_fields(self))

    def __str__(self) -> str:
        return self.message()


def shown_fields(reason: Reason) -> dict[str, Any]:
    return {name: percent(v) if isinstance(v, float) else v for name, v in reason.fields.items()}


def written(move: Move | None) -> str:
    return "wait" if move is None else str(move)


def percent(chance: float) -> str:
    """A chance that never rounds to impossible or to certain."""
    shown = f"{chance:.0%}"
    if 1e-6 < chance < 1 - 1e-6:
        return {"0%": "<1%", "100%": ">99%"}.get(shown, shown)
    return shown.lstrip("-")


def short_of_certain(chance: float) -> float:
    return min(max(chance, _EPSILON), 1 - _EPSILON)
