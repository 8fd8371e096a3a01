"""Drawing in the terminal and reading from it. Users' text is never read as markup."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from shaizhong._cli.options import language
from shaizhong._text import quotable
from shaizhong.dice import Dice
from shaizhong.notation._internal import LONGEST_LINE

_PIPS: Final = {
    1: ("     ", "  o  ", "     "),
    2: ("    o", "     ", "o    "),
    3: ("    o", "  o  ", "o    "),
    4: ("o   o", "     ", "o   o"),
    5: ("o   o", "  o  ", "o   o"),
    6: ("o   o", "o   o", "o   o"),
}
_RED_FACES: Final = (1, 4)
# Four corners, then the two kinds of edge, then a pip.
_PLAIN, _LIT = "╭╮╰╯─│●", "┏┓┗┛━┃●"
_ASCII_PLAIN, _ASCII_LIT = "++++-|o", "######o"
_DIE_WIDTH: Final = 10
_LINES_THAT_SCROLL_AWAY: Final = 200
#: A call, a figure, a Latin word or one character, with the punctuation that follows it.
_UNBROKEN: Final = re.compile(r"(?:\d+[个個]\d|[!-~]+|.)[，。、：；）” ]*", re.DOTALL)


class Screen:
    """Standard output, or standard error, as the commands draw on it."""

    def __init__(self, *, stderr: bool = False) -> None:
        self.console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)

    def line(self, *parts: str | Text | tuple[str, str], style: str = "") -> None:
        """One line, from parts that are text or (text, style)."""
        text = Text.assemble(*parts, style=style)
        # Rich breaks lines at spaces, which Chinese has too few of: the terminal does better.
        self.console.print(text, soft_wrap=not self.console.is_terminal or language() != "en")

    def ask(self, prompt: str) -> str:
        """The start of the next line, which is enough to refuse a long one. Raises EOFError."""
        self.console.out(prompt, end="")
        line = rest = sys.stdin.readline(LONGEST_LINE) if sys.stdin else ""
        if not line:
            raise EOFError
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(LONGEST_LINE)
        line = line.lstrip("\ufeff").strip()
        # A terminal shows what is typed, but nothing shows what a script pipes in.
        if not is_interactive():
            self.line(quotable(line))
        return line

    def table(self, rows: Iterable[Sequence[object]], headings: Sequence[str], align: str) -> None:
        """``align`` has ``<`` or ``>`` for each column."""
        table = Table(box=None, pad_edge=False, header_style="bold")
        for heading, side in zip(headings, align, strict=True):
            table.add_column(heading, justify="left" if side == "<" else "right", overflow="fold")
        for row in rows:
            table.add_row(*(cell if isinstance(cell, Text) else _cell(str(cell)) for cell in row))
        self.console.print(table)

    def dice(self, dice: Dice, lit: Sequence[bool] | None = None) -> None:
        """Dice side by side. Those that are ``lit`` get a heavy edge, and the rest are dimmed."""
        if self.console.width < _DIE_WIDTH * len(dice):
            self.line(digits(dice, lit))
            return
        states = [None] * len(dice) if lit is None else lit
        drawn = [self._die(face, state) for face, state in zip(dice, states, strict=True)]
        for row in zip(*drawn, strict=True):
            self.line(Text(" ").join(row))

    def _die(self, face: int, lit: bool | None) -> list[Text]:
        plain, heavy = (
            (_ASCII_PLAIN, _ASCII_LIT) if self.console.options.ascii_only else (_PLAIN, _LIT)
        )
        top_left, top_right, low_left, low_right, edge, side, pip = list(heavy if lit else plain)
        rows = [
            Text.assemble(f"{side} ", (pips.replace("o", pip), _colour(face)), f" {side}")
            for pips in _PIPS[face]
        ]
        rows = [Text(top_left + edge * 7 + top_right), *rows, Text(low_left + edge * 7 + low_right)]
        for row in rows if lit is False else ():
            row.stylize("dim")
        return rows

    @contextmanager
    def in_private(self) -> Iterator[None]:
        """What is drawn inside is gone afterwards, from the scrollback too if that is possible."""
        console = self.console
        has_second_screen = not console.is_dumb_terminal and console.set_alt_screen(True)
        try:
            yield
        finally:
            if has_second_screen:
                console.clear()
                console.set_alt_screen(False)
            else:
                console.line(_LINES_THAT_SCROLL_AWAY)


def digits(dice: Dice, lit: Sequence[bool] | None = None) -> Text:
    """Dice on one line. Those that are ``lit`` stand in brackets."""
    if lit is None:
        return Text(" ").join(Text(str(face), _colour(face)) for face in dice)
    return Text().join(
        Text(f"[{face}]", f"bold {_colour(face)}") if counts else Text(f" {face} ", "dim")
        for face, counts in zip(dice, lit, strict=True)
    )


def _cell(text: str) -> "Text | _ChineseText":
    return Text(text) if language() == "en" else _ChineseText(text)


def _colour(face: int) -> str:
    return "bright_red" if face in _RED_FACES else "bright_blue"


def progress_display() -> Progress:
    """Bars on standard error, which are drawn only in a terminal and then wiped."""
    console = Screen(stderr=True).console
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_interactive,
    )


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


class _ChineseText:
    """Chinese in a table's cell, which Rich would fold in the middle of a number."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, Text(self._text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(folded(self._text, options.max_width))


def folded(chinese: str, width: int) -> str:
    """In lines of at most ``width`` columns, where a Chinese character takes two."""
    lines = [""]
    for piece in _UNBROKEN.findall(chinese):
        if lines[-1] and cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)
