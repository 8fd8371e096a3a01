"""Write docs/strategy.md, its pictures and the figures of the page's lessons, from the books.

python -m scripts.strategy
"""

import json
import textwrap
from collections.abc import Hashable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.strategy.study import Study, averages, held
from shaizhong.bots._internal import card_for
from shaizhong.dice import read_dice
from shaizhong.games import Call
from shaizhong.notation import say
from shaizhong.solver import find_book
from shaizhong.solver._strategy import Array

_PRESETS = ("dahua", "taiwan", "club", "joker", "guangdong", "shenzhen")
_EXAMPLES = ("13356", "11336", "11124", "23555", "23666", "22335", "23456")
_CALLS = [*((q, False) for q in range(3, 9)), *((q, True) for q in range(3, 6))]
_HELD = range(6)
#: The figures that are a row of a table.
_ROWS = ("bluffs_by_turn", "opens_wild", "opens_zhai", "kills_by_hand", "first_ones_win")


def files() -> dict[str, str]:
    """By path in the repository."""
    dahua, club = Study("dahua"), Study("club")
    wins, costs = club.calling_ones()
    figures = _of_calls(dahua) | _of_zhai(dahua) | _of_opens(dahua) | _of_ones(club, wins, costs)
    figures |= _of_killing(club)
    _check_the_words(figures, wins)
    template = Path(__file__).with_name("page.md").read_text("utf-8")
    pictures = {f"images/strategy/{n}.svg": p.svg() for n, p in _pictures(dahua, wins).items()}
    cells = {name: _cells(figures[name]) for name in _ROWS}
    docs = {
        "strategy.md": template.format(card=_card(), edges=_edges(), **figures | cells)
    } | pictures
    return {f"docs/{name}": text for name, text in docs.items()} | _lesson_figures(figures)


def _check_the_words(figures: dict, wins: dict[Hashable, float]) -> None:
    """The template draws conclusions, and new books must still bear them out."""
    assert figures["first_is_four"] > 0.4
    assert figures["zhai_strong"] > 3 * figures["zhai_rich"]
    assert figures["zhai_first"] > 3 * figures["zhai_late"]
    assert figures["zhai_three"] + figures["zhai_none"] > 0.7
    assert wins[4, 0] < wins[3, 0] < 0.4
    assert all(wins[quantity, 1] < wins[quantity, 0] + 0.01 for quantity in (3, 4))
    assert figures["cheap_cost"] < 3
    assert figures["two_with_none"] > 0.05
    assert figures["first_is_four"] + figures["commonest_share"] + figures["zhai_first"] > 0.995
    one, two, three, four = figures["first_ones_win"]
    assert four < three < 0.4 < figures["first_best_win"] - 0.02 < min(one, two)
    weak, strong, _, rich = figures["kills_by_hand"]
    assert strong > 0.5 > weak
    assert rich > 0.5
    assert figures["kills_cheaply"] > 0.995
    assert figures["kills_first"] > 10 * figures["kills_later"]


def _card() -> str:
    lines = (f"{number}. {text}" for number, text in enumerate(card_for(4).advice(), 1))
    return "\n".join(textwrap.fill(line, 120, subsequent_indent="   ") for line in lines)


def _edges() -> str:
    brackets = {preset: find_book(preset).guarantee.value for preset in _PRESETS}
    assert all(0 < high < 0.1 for _, high in brackets.values())
    return "\n".join(
        f"| `{preset}` | {np.floor(5000 * (1 + low)) / 100:.2f}% to "
        f"{np.ceil(5000 * (1 + high)) / 100:.2f}% |"
        for preset, (low, high) in brackets.items()
    )


def _of_calls(study: Study) -> dict[str, object]:
    def is_bluff(call: Call, toward: Array) -> Array:
        return toward <= (0 if call.zhai else 1)

    first = study.first
    shares = {call: first.here @ chances for call, chances in first.policy.items()}
    commonest = max(shares, key=shares.__getitem__)
    assert commonest == Call(3, 6)
    assert not shares.keys() & {Call(3, face) for face in range(2, 6)}
    by_turn = [study.share(is_bluff, lambda at, _, n=n: len(at.calls) == n) for n in range(5)]
    assert by_turn == sorted(by_turn, reverse=True)
    return {
        "first_is_four": sum(share for call, share in shares.items() if call.quantity == 4),
        "commonest": say(commonest, "en"),
        "commonest_share": shares[commonest],
        "examples": "\n".join(_example(study, dice) for dice in _EXAMPLES),
        "bluffs": study.share(is_bluff),
        "bluffs_by_turn": by_turn,
    }


def _example(study: Study, dice: str) -> str:
    hand = study.hands.index(read_dice(dice))
    often = sorted(((p[hand], say(c, "en")) for c, p in study.first.policy.items()), reverse=True)
    calls = ", ".join(f"{words} {chance:.0%}" for chance, words in often if chance >= 0.05)
    return f"| {' '.join(dice)} | {calls} |"


def _of_zhai(study: Study) -> dict[str, object]:
    def first_is_zhai(hands: Array) -> float:
        zhai = sum(chances for call, chances in study.first.policy.items() if call.zhai)
        return np.average(zhai, weights=study.first.here * hands)

    def holding(counts: Sequence[int]) -> float:
        return study.share(lambda _, n: np.isin(n, counts), lambda at, c: c.zhai and not at.calls)

    ones, longest = np.array(study.ones), np.array(study.longest)
    return {
        "zhai_strong": first_is_zhai((ones == 0) & (longest >= 3)),
        "zhai_rich": first_is_zhai(ones >= 2),
        "zhai_first": first_is_zhai(ones >= 0),
        "zhai_late": study.share(lambda call, _: call.zhai, lambda at, _: len(at.calls) >= 2),
        "zhai_none": holding([0]),
        "zhai_one": holding([1]),
        "zhai_three": holding([3, 4, 5]),
    }


def _of_opens(study: Study) -> dict[str, object]:
    by_need = averages(
        ([(call.zhai, call.quantity - n) for n in held(study.rules, call)], at.here, at.opens)
        for at in study.later
        for call in at.calls[-1:]
    )
    assert by_need[False, 3] < 0.5 < by_need[False, 4]
    assert by_need[True, 2] < 0.5 < by_need[True, 3]
    return {
        "opens_wild": [by_need[False, need] for need in range(1, 5)],
        "opens_zhai": [by_need[True, need] for need in range(1, 5)],
        "bad_opens": 1 - study.good_opens(),
    }


def _of_ones(
    study: Study, wins: dict[Hashable, float], costs: dict[Hashable, float]
) -> dict[str, object]:
    def with_none(quantities: range) -> float:
        return study.share(
            lambda _, n: n == 0, lambda _, c: c.face == 1 and c.quantity in quantities
        )

    return {
        "ones_win": {quantity: wins[quantity, 0] for quantity in (3, 4)},
        "ones_cost": {quantity: round(100 * costs[quantity, 0]) for quantity in (3, 4)},
        "cheap_cost": 100 * costs[2, 0],
        "many_with_none": with_none(range(4, 11)),
        "two_with_none": with_none(range(2, 3)),
    }


def _of_killing(study: Study) -> dict[str, object]:
    """Under rules where only a call of 1s kills the wilds."""

    def mean(figure: Array, hands: Array) -> float:
        return np.average(figure, weights=study.first.here * hands)

    ones, longest, wins = np.array(study.ones), np.array(study.longest), study.first_call_wins()
    kills = {call: chances for call, chances in study.first.policy.items() if call.zhai}
    any_kill, strong = sum(kills.values()), (ones == 0) & (longest >= 3)
    cheap = sum(chances for call, chances in kills.items() if call.quantity <= 2)
    kinds = ((ones == 0) & ~strong, strong, ones == 1, ones >= 2)
    return {
        "kills_first": mean(any_kill, ones >= 0),
        "kills_cheaply": mean(cheap, ones >= 0) / mean(any_kill, ones >= 0),
        "kills_later": sum(
            weight.sum()
            for at, call, weight in study.calls()
            if call.zhai and at.calls and not at.calls[-1].zhai
        ),
        "kills_by_hand": [mean(any_kill, hands) for hands in kinds],
        "kill_wins": mean(wins[Call(1, 1, True)], strong),
        "first_ones_win": [mean(wins[Call(q, 1, True)], ones == 0) for q in range(1, 5)],
        "first_best_win": mean(np.max(list(wins.values()), axis=0), ones == 0),
    }


_LEFT, _TOP, _CELL_WIDTH, _CELL_HEIGHT = 170, 92, 62, 34
_PAPER, _INK, _HOT = (251, 247, 238), "#2b2320", (176, 32, 38)


class Heatmap(NamedTuple):
    title: str
    across: str
    columns: Sequence[str]
    #: Each row's label and figures. None leaves a square empty.
    rows: Sequence[tuple[str, Sequence[float | None]]]
    #: The figure that gets the full colour.
    hottest: float = 1.0

    def svg(self) -> str:
        grid = _CELL_WIDTH * len(self.columns)
        width, height = max(_LEFT + grid + 16, 560), _TOP + _CELL_HEIGHT * len(self.rows) + 16
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14">',
            f'<rect width="100%" height="100%" rx="10" fill="rgb{_PAPER}"/>',
            _text(16, 28, self.title, "start", 'font-size="16" font-weight="bold"'),
            _text(_LEFT + grid // 2, _TOP - 34, self.across, "middle", 'font-style="italic"'),
        ]
        for column, label in enumerate(self.columns):
            parts.append(_text(_LEFT + _CELL_WIDTH * column + _CELL_WIDTH // 2, _TOP - 10, label))
        for row, (label, figures) in enumerate(self.rows):
            y = _TOP + _CELL_HEIGHT * row
            parts.append(_text(_LEFT - 10, y + 22, label, "end"))
            for column, figure in enumerate(figures):
                if figure is not None:
                    parts += self._square(_LEFT + _CELL_WIDTH * column, y, figure)
        return "\n".join([*parts, "</svg>", ""])

    def _square(self, x: int, y: int, figure: float) -> list[str]:
        heat = 0.06 + 0.94 * min(max(figure / self.hottest, 0), 1)
        colour = tuple(round(a + heat * (b - a)) for a, b in zip(_PAPER, _HOT, strict=True))
        size = f'width="{_CELL_WIDTH - 2}" height="{_CELL_HEIGHT - 2}"'
        ink = "#fff" if heat > 0.65 else _INK
        return [
            f'<rect x="{x + 1}" y="{y + 1}" {size} rx="4" fill="rgb{colour}"/>',
            _text(x + _CELL_WIDTH // 2, y + 22, f"{figure:.0%}", ink=ink),
        ]


def _text(
    x: int, y: int, words: str, anchor: str = "middle", style: str = "", ink: str = _INK
) -> str:
    place = f'x="{x}" y="{y}" text-anchor="{anchor}" fill="{ink}" {style}'.strip()
    return f"<text {place}>{escape(words)}</text>"


def _pictures(study: Study, wins: dict[Hashable, float]) -> dict[str, Heatmap]:
    def by_call(figures: dict[Hashable, float]) -> list[tuple[str, list[float | None]]]:
        return [(_kind(*call), [figures.get((*call, n)) for n in _HELD]) for call in _CALLS]

    counts, kinds = [*map(str, _HELD)], [(3, False), (3, True), (4, False)]
    first, zhai = study.first_calls(lambda call: (call.quantity, call.zhai)), study.zhai_first()
    return {
        "first-call": Heatmap(
            "The first call, by the strength of the hand",
            "The most that you hold toward one wild call",
            counts[1:],
            [(_kind(*kind), [first.get((most, kind)) for most in _HELD[1:]]) for kind in kinds],
        ),
        "holdings": Heatmap(
            "What the caller holds", "Dice toward the call", counts, by_call(study.holdings()), 0.7
        ),
        "zhai": Heatmap(
            "How often the first call is zhai",
            "The most of one face, 1s aside",
            counts[1:5],
            [(_ones_held(n), [zhai.get((n, most)) for most in range(1, 5)]) for n in range(4)],
        ),
        "opens": Heatmap(
            "How often a call is opened",
            "Dice that you hold toward it",
            counts,
            by_call(study.opens()),
        ),
        "ones": Heatmap(
            "Club rules: the chance of winning after a call of 1s",
            "1s that you hold",
            counts[:5],
            [(say(Call(q, 1), "en"), [wins.get((q, n)) for n in range(5)]) for q in range(2, 7)],
        ),
    }


def _kind(quantity: int, zhai: bool) -> str:
    return f"{quantity} dice, {'zhai' if zhai else 'wild'}"


def _ones_held(count: int) -> str:
    return say(Call(count, 1), "en") if count else "no 1s"


def _cells(shares: Sequence[float]) -> str:
    return " | ".join(f"{share:.0%}" for share in shares)


_MODULE = "src/shaizhong/web/js/learn/strategy-figures.js"
_HEADER = "// Generated from the shipped books by `python -m scripts.strategy`.\n"
_IN_THE_TEXT = (
    *("first_is_four", "bluffs", "zhai_first", "zhai_late", "bad_opens"),
    *("kills_first", "kill_wins", "first_best_win"),
)


def _lesson_figures(figures: dict) -> dict[str, str]:
    """The page's module of whole percentages, for the lessons in _messages/page-strategy.toml."""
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
    return {_MODULE: _HEADER + _constant("FIGURES", in_the_text) + _constant("BARS", by_lesson)}


def _constant(name: str, fields: dict) -> str:
    lines = "".join(f"  {key}: {json.dumps(value)},\n" for key, value in fields.items())
    return f"\nexport const {name} = {{\n{lines}}};\n"


if __name__ == "__main__":
    for name, text in files().items():
        path = Path(__file__).parents[2] / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
