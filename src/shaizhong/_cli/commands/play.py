"""``shaizhong play``: a game in the terminal."""

from pathlib import Path

import click

from shaizhong._cli.options import json_option, print_json, rules_option
from shaizhong._cli.results import summary
from shaizhong.bots import BOTS
from shaizhong.errors import Unreadable
from shaizhong.games import GAMES, parse_rules
from shaizhong.games._internal import MAX_PLAYERS, game_type
from shaizhong.notation._internal import read_game_name

_EXAMPLES = f"""\b
Games:
  {", ".join(GAMES)}

\b
Examples:
  shaizhong play dahua                               you against one bot
  shaizhong play dahua --bots 3 --rules club
  shaizhong play dahua --bots 3 --rules dudo         a match for dice
  shaizhong play dahua --bot odds --bot random --save evening.txt
  shaizhong play dahua --name Ana --name 小李        two people, one keyboard
  shaizhong play chuhong --rules "manual turns=5"
"""


@click.command(epilog=_EXAMPLES)
@click.argument("game")
@rules_option
@click.option(
    "--name",
    "people",
    multiple=True,
    metavar="NAME",
    help="A person at the keyboard. Repeat it for each.",
)
@click.option(
    "--bots",
    type=click.IntRange(0, MAX_PLAYERS - 1),
    metavar="K",
    help="How many bots: by default one for each --bot, or one if you are alone.",
)
@click.option(
    "--bot",
    "kinds",
    multiple=True,
    metavar="BOT",
    help=f"Which bot, by default odds. Repeat it to mix them.  [{', '.join(BOTS)}]",
)
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="Stop after N rounds.")
@click.option("--seed", type=int, metavar="S", help="Roll the same dice every time.")
@click.option(
    "--save", type=click.Path(path_type=Path), metavar="FILE", help="Keep the record in a new file."
)
@json_option
def play_command(
    game: str,
    rules: str,
    people: tuple[str, ...],
    bots: int | None,
    kinds: tuple[str, ...],
    rounds: int | None,
    seed: int | None,
    save: Path | None,
    as_json: bool,
) -> None:
    """Play here, against bots or passing the keyboard.

    Moves are read from standard input, one a line: type help to
    see how, and quit to stop. With --json the game goes to standard error.
    """
    from shaizhong._cli.play import Session, play, take_seats

    game = read_game_name(game)
    table_rules = parse_rules(game, rules)
    table_rules.check_for_new_game()
    if rounds is not None and not game_type(game).in_rounds:
        raise Unreadable("rounds_are_turns")
    seats = take_seats(table_rules, people, bots, kinds)
    replayed = play(Session(table_rules, seats, seed), rounds, save, to_stderr=as_json)
    if as_json:
        print_json(summary(replayed))
