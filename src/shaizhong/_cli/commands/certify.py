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
    It exits 1 if the book is worse than it states.
    """
    from shaizhong.solver import BadBook, Book, certify
    from shaizhong.solver._internal import check_no_pi, is_match, require_book

    check_no_pi(wanted := DaHuaRules.parse(rules or ""))
    book = require_book(rules or "") if file is None else Book.load(file, rules)
    if rules is not None and is_match(wanted) != is_match(book.rules):
        raise BadBook(
            "book_for_other_rules", name=book._name, rules=str(book.rules), wanted=str(wanted)
        )
    started = time.monotonic()
    found = certify(book)
    (low, high), (stated_low, stated_high) = found.value, book.guarantee.value
    shortfalls = stated_low - low, high - stated_high
    as_stated = all(abs(shortfall) < _AGREEMENT for shortfall in shortfalls)
    holds = all(shortfall < _AGREEMENT for shortfall in shortfalls)
    if as_json:
        more = {"as_stated": as_stated, "file": book._name, "seconds": time.monotonic() - started}
        print_json(guarantee_fields(book.rules, found) | more)
    else:
        otherwise = "solver.better_than_stated" if holds else "solver.not_as_stated"
        verdict = words("solver.as_stated" if as_stated else otherwise, **figures(book.guarantee))
        click.echo("\n".join([*guarantee_lines(book.rules, found), verdict]))
    if not holds:
        click.get_current_context().exit(1)
