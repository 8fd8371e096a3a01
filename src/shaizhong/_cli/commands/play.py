"""``shaizhong play``: a game in the terminal."""

from contextlib import suppress
from pathlib import Path

import click

from shaizhong._cli.files import claim_file, write_file
from shaizhong._cli.games import Quit, part_for
from shaizhong._cli.options import json_option, print_json, rules_option, words
from shaizhong._cli.results import game_title, summary
from shaizhong._cli.screen import Screen, is_interactive
from shaizhong._cli.session import Session, take_seats
from shaizhong._text import quotable
from shaizhong.bots import BOTS
from shaizhong.bots._internal import has_memory
from shaizhong.errors import Unreadable
from shaizhong.games import GAMES, parse_rules
from shaizhong.games._internal import MAX_PLAYERS, game_type
from shaizhong.notation import replay, write_record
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
    game = read_game_name(game)
    table_rules = parse_rules(game, rules)
    table_rules.check_for_new_game()
    if rounds is not None and not game_type(game).in_rounds:
        raise Unreadable("rounds_are_turns")
    session = Session(table_rules, take_seats(table_rules, people, bots, kinds), seed)
    screen = Screen(stderr=as_json)
    _play(session, screen, rounds, save)
    replayed = replay(session.record())
    if any(has_memory(seat.bot) for seat in session.seats):
        from shaizhong._cli.hints import show_habits  # NumPy is slow to import

        show_habits(screen, replayed, session.at_keyboard)
    if as_json:
        print_json(summary(replayed))


def _play(session: Session, screen: Screen, rounds: int | None, save: Path | None) -> None:
    """Play until the game or the input ends. However it ends, the record is kept."""
    if save:
        claim_file(save, "--save")
    screen.line(game_title(session.game), style="bold")
    screen.line(words("term.seated", players=[seat.title for seat in session.seats]))
    screen.line(words("term.how_to_ask"), style="dim")
    steps = part_for(session.game)(session, screen).play(rounds)
    try:
        with suppress(Quit):
            for _ in steps:
                # A person may close the window at any time, so their record is saved as they go.
                if save and is_interactive():
                    write_file(save, write_record(session.record()).encode())
    finally:
        if save:
            write_file(save, write_record(session.record()).encode())
        screen.line()
        session.tally().show(screen)
        if save:
            screen.line(words("term.saved", path=quotable(str(save))))
