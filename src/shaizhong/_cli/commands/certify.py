"""``shaizhong certify``: check a book's guarantee."""

import time

import click

from shaizhong._cli._guarantee import figures, guarantee_fields, guarantee_lines
from shaizhong._cli.options import json_option, print_json, words
from shaizhong.games import DaHuaRules

_EXAMPLES = """\b
Examples:
  shaizhong certify --rules taiwan
  shaizhong certify two.book
"""
# Sums in another order, on another machine, differ by far less.
_AGREEMENT = 1e-9


@click.command(epilog=_EXAMPLES)
@click.argument("file", required=False)
@click.option("--rules", metavar="RULES", help="Without a file, the book that the bots would use.")
@json_option
def command(file: str | None, rules: str | None, as_json: bool) -> None:
    """Recompute a book's guarantee from its stored bytes.

    This finds the perfect opponent, over every legal move in the whole game.
    """
    from shaizhong.solver import Book, certify
    from shaizhong.solver._internal import check_lone_round, require_book

    check_lone_round(DaHuaRules.parse(rules or ""))
    book = require_book(rules or "") if file is None else Book.load(file, rules)
    started = time.monotonic()
    found = certify(book)
    gaps = (abs(a - b) for a, b in zip(found.value, book.guarantee.value, strict=True))
    as_stated = max(gaps) < _AGREEMENT
    if as_json:
        more = {"as_stated": as_stated, "file": book._name, "seconds": time.monotonic() - started}
        print_json(guarantee_fields(book.rules, found) | more)
        return
    verdict = "solver.as_stated" if as_stated else "solver.not_as_stated"
    lines = [*guarantee_lines(book.rules, found), words(verdict, **figures(book.guarantee))]
    click.echo("\n".join(lines))
