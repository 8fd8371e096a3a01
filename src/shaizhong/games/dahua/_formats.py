"""Which rules the first formats of records and books can hold."""

from typing import Final

from shaizhong.games.dahua._rules import DaHuaRules

_LATER_OPTIONS: Final = ("starter", "reverse", "open-many", "lose", "exact", "palifico")
_LATER_VALUES: Final = {
    "opening": ("players", "players+2", "steps"),
    "to-zhai": ("half+1",),
    "ones": ("half",),
}
_DEFAULTS: Final = DaHuaRules().options()


def fits_format_1(rules: DaHuaRules) -> bool:
    options = rules.options()
    return all(options[name] == _DEFAULTS[name] for name in _LATER_OPTIONS) and not any(
        options[name] in values for name, values in _LATER_VALUES.items()
    )


def in_full_for_storing(rules: DaHuaRules) -> str:
    """Every option named, but only those that the first release knows if they fit format 1."""
    if not fits_format_1(rules):
        return rules.in_full()
    options = rules.options().items()
    return " ".join(f"{name}={value}" for name, value in options if name not in _LATER_OPTIONS)
