"""``shaizhong explore``: what the player on turn does with each hand."""

import click

from shaizhong._cli.files import out_option
from shaizhong._cli.options import json_option, print_json, rules_option
from shaizhong.errors import Unreadable

_EXAMPLES = """\b
Examples:
  shaizhong explore
  shaizhong explore --calls "3x6, 4x6" --dice 13356
  shaizhong explore --calls "两个一" --rules club --csv
"""


@click.command(epilog=_EXAMPLES)
@click.option("--calls", default="", metavar="TEXT", help="All the calls so far, in order.")
@rules_option
@click.option("--dice", metavar="DICE", help="Add this hand's own moves to the table.")
@click.option("--book", metavar="FILE", help="Use this book.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each hand and move, as CSV.")
@json_option
@out_option
def explore_command(
    calls: str, rules: str, dice: str | None, book: str | None, as_csv: bool, as_json: bool
) -> None:
    """Show what each hand does next in Da Hua for two.

    The player on turn is the next to speak after the calls.
    """
    from shaizhong._cli.coaching import thinking
    from shaizhong._cli.exploring import csv_text, position_fields, show_position, source_note
    from shaizhong._cli.screen import Screen
    from shaizhong.coach import explore
    from shaizhong.solver import Book

    if as_csv and as_json:
        raise Unreadable("csv_or_json")
    own_book = Book.load(book, rules or None) if book else None
    with thinking():
        position = explore(calls, rules=rules, book=own_book)
    own_hand = None if dice is None else position.hand(dice)
    if as_json:
        print_json(position_fields(position))
    elif as_csv:
        click.echo(csv_text(position), nl=False)
        if position.rough:
            click.echo(source_note(position), err=True)
    else:
        show_position(Screen(), position, own_hand)
