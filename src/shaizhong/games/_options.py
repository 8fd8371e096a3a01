"""Rules as text: a preset, then overrides, as in ``club opening=players+1``."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from functools import cache
from typing import Annotated, Any, ClassVar, Self, get_args, get_origin

from shaizhong import _messages
from shaizhong.errors import BadRules

_LONGEST_TEXT = 1000
_YES_OR_NO = {"yes": True, "no": False}
_Values = tuple[Any, ...] | range


@dataclass(frozen=True, repr=False)
class Options:
    """What the rules of every game have in common.

    Each field of a subclass is an option, and its type gives the values that it may take: ``bool``,
    a ``Literal``, or numbers that are ``Annotated`` with their range or list.
    """

    #: Each preset's overrides. The first is the default.
    PRESETS: ClassVar[Mapping[str, str]]
    #: What people also call some of the presets.
    _ALIASES: ClassVar[Mapping[str, str]] = {}
    #: Fields that describe one round of a match. Players do not choose them, and they are written
    #: only when they are set.
    _MATCH_STATE: ClassVar[tuple[str, ...]] = ()
    #: What each seat pays to play, which is in no score. A game with a pot makes it an option.
    ante = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not self._allows(field.name, value):
                raise self._refusal(field.name, repr(value))

    @classmethod
    def parse(cls, text: "str | Self" = "") -> Self:
        """Rules from a preset and overrides. Either may be left out."""
        if isinstance(text, cls):
            return text
        if not isinstance(text, str):
            raise TypeError(f"expected text or {cls.__name__}, not {type(text).__name__}")
        words = _words(text)
        preset = words.pop(0) if words and "=" not in words[0] else next(iter(cls.PRESETS))
        if preset not in cls.PRESETS:
            preset = cls._ALIASES.get(preset) or cls._preset_called(preset)
        return cls(**cls._read(cls.PRESETS[preset].split()) | cls._read(words))

    def options(self) -> dict[str, str]:
        """Every option and its value, as they are written."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {_spell(n): _write(v) for n, v in values.items() if v or n not in self._MATCH_STATE}

    def in_full(self) -> str:
        """Text that names every option, and so depends on no preset."""
        return " ".join(f"{option}={value}" for option, value in self.options().items())

    def __str__(self) -> str:
        """The shortest text for these rules: the nearest preset and what differs from it."""
        mine = self.options().items()
        spellings = [
            [preset, *(f"{name}={value}" for name, value in mine if theirs.get(name) != value)]
            for preset, theirs in self._preset_options().items()
        ]
        shortest = min(spellings, key=len)
        return " ".join(shortest)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({str(self)!r})"

    def check_for_new_game(self) -> None:
        """Raise ``BadRules`` for values that stored games may have but a new game may not."""

    def turned(self, first: int) -> Self:
        """The rules for the same table, with its seats counted from ``first``."""
        return self

    def _written(self, option: str) -> str:
        return _write(getattr(self, option.replace("-", "_")))

    @classmethod
    def _preset_called(cls, name: str) -> str:
        """The preset that screens show under this name, in any language: 深圳, 廣東規則."""
        for preset in cls.PRESETS:
            keys = filter(_messages.has, (f"preset.{preset}", f"game.{preset}"))
            shown = (_messages.text(key, lang) for key in keys for lang in _messages.LANGUAGES)
            if _stem(name) in map(_stem, shown):
                return preset
        raise BadRules("unknown_preset", preset=name, choices=list(cls.PRESETS))

    @classmethod
    def _read(cls, words: list[str]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for word in words:
            option, equals, written = word.partition("=")
            name = option.replace("-", "_")
            if not cls._choices():
                raise BadRules("no_options", text=word)
            if not equals:
                raise BadRules("not_an_option", text=word)
            if name not in cls._choices():
                raise BadRules("unknown_option", option=option, choices=list(cls().options()))
            value = _read_value(written)
            if not cls._allows(name, value):
                raise cls._refusal(name, written)
            if values.setdefault(name, value) != value:
                raise BadRules("option_twice", option=option)
        return values

    @classmethod
    def _allows(cls, name: str, value: object) -> bool:
        choices = cls._choices()[name]
        # To Python True equals 1, so the types are compared too.
        types = (int,) if isinstance(choices, range) else map(type, choices)
        return type(value) in types and value in choices

    @classmethod
    def _refusal(cls, name: str, value: str) -> BadRules:
        choices, option = cls._choices()[name], _spell(name)
        if isinstance(choices, range):
            return BadRules(
                "option_range", option=option, value=value, low=choices[0], high=choices[-1]
            )
        return BadRules("option_value", option=option, value=value, choices=cls.choices(option))

    @classmethod
    def choices(cls, option: str) -> list[str] | range:
        """An option's values as they are written, or their range."""
        choices = cls._choices()[option.replace("-", "_")]
        return choices if isinstance(choices, range) else [_write(value) for value in choices]

    @classmethod
    @cache
    def _choices(cls) -> dict[str, _Values]:
        return {field.name: _values_of(field) for field in fields(cls)}

    @classmethod
    @cache
    def _preset_options(cls) -> dict[str, dict[str, str]]:
        return {preset: cls.parse(preset).options() for preset in cls.PRESETS}


def _values_of(field: Field[Any]) -> _Values:
    if field.type is bool:
        return field.default, not field.default
    values = get_args(field.type)
    return values[1] if get_origin(field.type) is Annotated else values


def _words(text: str) -> list[str]:
    if len(text) > _LONGEST_TEXT:
        raise BadRules("too_long", limit=_LONGEST_TEXT)
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("、", ",").split())
    text = re.sub(r" ?([=+]) ?", r"\1", re.sub(r"[‐‑–—−]", "-", text))
    # A comma separates options, except between the numbers of "dice=2,1".
    text = re.sub(r"(?<=\d) ?, ?(?=\d)", ",", text)
    return re.sub(r",(?!\d)|;", " ", text).split()


def _stem(preset_name: str) -> str:
    """A preset's name without a last word that means "rules"."""
    return re.sub("(规则|規則|玩法|读法|讀法)$", "", preset_name.lower().replace("臺", "台"))


def _spell(field_name: str) -> str:
    return field_name.replace("_", "-")


def _read_value(written: str) -> object:
    if re.fullmatch(r"[0-9]+(,[0-9]+)*", written):
        numbers = tuple(map(int, written.split(",")))
        return numbers if len(numbers) > 1 else numbers[0]
    return _YES_OR_NO.get(written, written)


def _write(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
