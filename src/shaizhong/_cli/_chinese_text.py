"""Chinese in a table's cell, which Rich would fold in the middle of a number."""

import re
from typing import Final

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.text import Text

#: A call, a figure, a Latin word or one character, with the punctuation that follows it.
_UNBROKEN: Final = re.compile(r"(?:\d+[个個]\d|[!-~]+|.)[，。、：；）” ]*", re.DOTALL)


class ChineseText:
    def __init__(self, text: str) -> None:
        self._text = text

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement.get(console, options, Text(self._text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [""]
        for piece in _UNBROKEN.findall(self._text):
            if lines[-1] and cell_len(lines[-1] + piece.rstrip()) > options.max_width:
                lines.append("")
            lines[-1] += piece
        yield Text("\n".join(lines))
