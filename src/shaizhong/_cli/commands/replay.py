"""``shaizhong replay``: referee a record."""

from collections.abc import Iterator

import click

from shaizhong._cli.files import out_option, record_limit_options, replay_file
from shaizhong._cli.games import part_for
from shaizhong._cli.options import json_option, print_json, words
from shaizhong._cli.results import game_title, summary, tallies
from shaizhong._cli.screen import Screen
from shaizhong.notation._internal import Lineup, Replay

_EXAMPLES = """\b
Examples:
  shaizhong replay evening.txt
  shaizhong replay --json - < evening.txt

\b
A record looks like this:
  game: dahua
  players: A, B
  A rolls 1 3 3 5 6
  B rolls 2 3 5 5 5
  A: three 3s
  B: open
"""


@click.command(epilog=_EXAMPLES)
@click.argument("file")
@record_limit_options
@json_option
@out_option
def replay_command(file: str, max_bytes: int, max_name: int, as_json: bool) -> None:
    """Referee a record, and add up the tally.

    FILE is a record of any of the games, or - for standard input.
    """
    replayed = replay_file(file, max_bytes, max_name)
    if as_json:
        print_json(summary(replayed))
        return
    click.echo("\n".join(_story(replayed)))
    screen = Screen()
    for tally in tallies(replayed):
        title = "term.tally_of_matches" if tally.unit == "dice" else "term.tally_of"
        screen.line("\n", words(title, game=f"game.{tally.game}"), style="bold")
        tally.show(screen)


def _story(replayed: Replay) -> Iterator[str]:
    lineup, number = None, 0
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        part = part_for(game)
        if not (lineup and game.in_rounds and lineup.round().rules == round_.rules):
            if lineup:
                yield ""
            yield game_title(game)
        lineup = Lineup.leading_to(round_, lineup)
        lineup = lineup if round_.void else lineup.after(game)
        yield from part.story(round_)
        ending = words("term.voided") if round_.void else part.ending(game, round_.players)
        if not game.in_rounds:
            yield ending
        elif round_.entries:
            number += 1
            yield words("term.round_line", number=number, story=ending)
