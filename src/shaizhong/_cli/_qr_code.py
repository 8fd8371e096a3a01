"""A QR code, drawn so that a phone can scan it from this terminal."""

import io
import sys
from collections.abc import Sequence
from typing import Final

import click

from shaizhong._cli._windows_console import blocks_may_be_wide

_BORDER: Final = 2
_INDENT: Final = "  "


def with_qr_code(url: str, above: str, below: Sequence[str]) -> str:
    """Some lines of text, with the code among them."""
    import segno

    code = segno.make(url, micro=False)
    if (sys.stdout.encoding or "").lower().startswith("utf") and not blocks_may_be_wide():
        code.terminal(drawing := io.StringIO(), border=_BORDER, compact=True)
        # The blocks are the light squares, whatever the terminal's own colours.
        rows = [
            _INDENT + click.style(row, fg="bright_white", bg="black")
            for row in drawing.getvalue().splitlines()
        ]
        return "\n".join([above, "", *rows, "", *below])
    if not _shows_colour():
        return "\n".join([above, *below])
    rows = [_INDENT + "".join(map(_square, row)) for row in code.matrix_iter(border=_BORDER)]
    # This is twice as tall. It fills a window of 30 lines, so nothing may come after it.
    return "\n".join([above, *below, "", *rows])


def _square(is_dark: int) -> str:
    return click.style("  ", bg="black" if is_dark else "bright_white")


def _shows_colour() -> bool:
    context = click.get_current_context(silent=True)
    return sys.stdout.isatty() and not (context and context.color is False)
