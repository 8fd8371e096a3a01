"""A table of figures, drawn as coloured squares."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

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
