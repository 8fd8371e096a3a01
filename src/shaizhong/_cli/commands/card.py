"""``shaizhong card``: how to play at one table, in a few sentences."""

import click

from shaizhong._cli.options import json_option, language, print_json, rules_option, sentences, words
from shaizhong._cli.screen import Screen
from shaizhong.bots._internal import card_for
from shaizhong.games import DaHuaRules

_EXAMPLES = """\b
Examples:
  shaizhong card --players 5
  shaizhong card --players 6 --rules perudo
"""


@click.command(epilog=_EXAMPLES)
@click.option("--players", type=int, metavar="N", help="How many play.  [default: 4]")
@rules_option
@json_option
def card_command(players: int | None, rules: str, as_json: bool) -> None:
    """Show the few things to remember at a table of Da Hua."""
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
