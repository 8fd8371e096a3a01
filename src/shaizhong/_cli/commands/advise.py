"""``shaizhong advise``: what to do now, and why."""

import click

from shaizhong._cli.options import json_option, print_json, rules_option

_EXAMPLES = """\b
Examples:
  shaizhong advise --dice 13356
  shaizhong advise --dice 13356 --calls "3x3, 3x5"
  shaizhong advise --dice 22456 --calls "六个三 七个三" --players 4 --rules guangdong
"""


@click.command(epilog=_EXAMPLES)
@click.option("--dice", required=True, metavar="DICE", help="Your own dice.")
@click.option("--calls", default="", metavar="TEXT", help="All the calls so far, in order.")
@click.option("--players", type=int, metavar="N", help="How many play.  [default: 2]")
@click.option("--also", multiple=True, metavar="TEXT", help="Judge this move too.")
@rules_option
@click.option("--book", metavar="FILE", help="Use this book.")
@click.option("--quick", is_flag=True, help="Off the book, estimate instead of solving.")
@json_option
def command(
    dice: str,
    calls: str,
    players: int | None,
    also: tuple[str, ...],
    rules: str,
    book: str | None,
    quick: bool,
    as_json: bool,
) -> None:
    """Say what to do now in Da Hua, and why.

    You are the next to speak after the calls.
    """
    from shaizhong._cli import _coaching
    from shaizhong._cli._screen import Screen
    from shaizhong.coach import advise
    from shaizhong.coach._internal import read_named_position, seating_of
    from shaizhong.notation import read_move
    from shaizhong.solver import Book

    own_book = Book.load(book, rules or None) if book else None
    table_rules = own_book.rules if own_book and not rules else rules
    view, speakers = read_named_position(dice, calls, players, table_rules)
    seating = seating_of(view, speakers)
    extra = [read_move(text, view.calling) for text in also]
    with _coaching.thinking():
        advice = advise(view, also=extra, solve=not quick, book=own_book)
    warnings = _coaching.warn(seating.warnings)
    if as_json:
        print_json(_coaching.advice_fields(advice) | {"warnings": warnings})
        return
    screen = Screen()
    _coaching.show_position(screen, view)
    _coaching.show_reshake(screen, view, own_book)
    _coaching.show_advice(screen, advice, _coaching.seat_names(view))
