"""How to play: ``card`` for a whole table, and ``explore`` for each hand in one position."""

import click

from shaizhong._cli.files import out_option
from shaizhong._cli.options import json_option, language, print_json, rules_option, sentences, words
from shaizhong.errors import Unreadable
from shaizhong.games import DaHuaRules

_EXAMPLES = """\b
Examples:
  shaizhong explore
  shaizhong explore --calls "3x6, 4x6" --dice 13356
  shaizhong explore --calls "7x3, 8x5" --players 5
  shaizhong explore --calls "两个一" --rules club --csv
"""
_CARD_EXAMPLES = """\b
Examples:
  shaizhong card --players 5
  shaizhong card --players 6 --rules perudo
"""


@click.command(epilog=_EXAMPLES)
@click.option("--calls", default="", metavar="TEXT", help="All the calls so far, in order.")
@click.option("--players", type=int, metavar="N", help="How many play.  [default: 2]")
@rules_option
@click.option("--dice", metavar="DICE", help="Add this hand's own moves to the table.")
@click.option("--book", metavar="FILE", help="Use this book.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each hand and move, as CSV.")
@json_option
@out_option
def explore_command(
    calls: str,
    players: int | None,
    rules: str,
    dice: str | None,
    book: str | None,
    as_csv: bool,
    as_json: bool,
) -> None:
    """Show what each hand does next in Da Hua.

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
        position = explore(calls, players=players, rules=rules, book=own_book)
    own_hand = None if dice is None else position.hand(dice)
    if as_json:
        print_json(position_fields(position))
    elif as_csv:
        click.echo(csv_text(position), nl=False)
        if position.rough:
            click.echo(source_note(position), err=True)
    else:
        show_position(Screen(), position, own_hand)


@click.command(epilog=_CARD_EXAMPLES)
@click.option("--players", type=int, metavar="N", help="How many play.  [default: 4]")
@rules_option
@json_option
def card_command(players: int | None, rules: str, as_json: bool) -> None:
    """Show the few things to remember at a table of Da Hua."""
    from shaizhong._cli.screen import Screen
    from shaizhong.bots._internal import card_for

    table_rules = DaHuaRules.parse(rules)
    card = card_for(table_rules.fixed_players or 4 if players is None else players, table_rules)
    advice, notes = card.advice(language()), card.notes(language())
    if as_json:
        share, margin = card.measured.share, card.measured.margin
        print_json(
            {
                "players": card.players,
                "rules": str(card.rules),
                "preset": card.preset,
                "advice": advice,
                "note": sentences(*notes),
                "share_lost": share,
                "ci95": [round(share - margin, 3), round(share + margin, 3)],
            }
        )
        return
    screen = Screen()
    screen.line(words("card.title", players=card.players, rules=card.rules), style="bold")
    screen.line()
    for number, sentence in enumerate(advice, 1):
        screen.line(f"{number}. {sentence}")
    screen.line()
    screen.line(sentences(*notes), style="dim")
