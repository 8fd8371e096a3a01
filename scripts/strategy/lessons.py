"""The figures in the browser page's lessons, whose words are in _messages/page-strategy.toml."""

import json

PATH = "src/shaizhong/web/js/learn/strategy-figures.js"
_HEADER = "// Generated from the shipped books by `python -m scripts.strategy`.\n"
_IN_THE_TEXT = (
    *("first_is_four", "bluffs", "zhai_first", "zhai_late", "bad_opens"),
    *("kills_first", "kill_wins", "first_best_win"),
)


def lesson_figures(figures: dict) -> dict[str, str]:
    """The module's text, by its path. Every figure is a whole percentage."""
    bars = {
        "first": [figures[name] for name in ("first_is_four", "commonest_share", "zhai_first")],
        "bluff": figures["bluffs_by_turn"],
        "zhai": [figures["zhai_strong"], figures["zhai_rich"]],
        "open": [*figures["opens_wild"][1:], *figures["opens_zhai"][1:3]],
        "kill": figures["kills_by_hand"],
        "ones": figures["first_ones_win"],
    }
    in_the_text = {name: f"{figures[name]:.0%}" for name in _IN_THE_TEXT}
    by_lesson = {lesson: [round(100 * bar) for bar in each] for lesson, each in bars.items()}
    return {PATH: _HEADER + _constant("FIGURES", in_the_text) + _constant("BARS", by_lesson)}


def _constant(name: str, fields: dict) -> str:
    lines = "".join(f"  {key}: {json.dumps(value)},\n" for key, value in fields.items())
    return f"\nexport const {name} = {{\n{lines}}};\n"
