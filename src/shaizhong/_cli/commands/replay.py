"""``shaizhong replay``: referee a record."""

from collections.abc import Iterator

import click

from shaizhong._cli import _report
from shaizhong._cli._files import record_limit_options, replay_file
from shaizhong._cli.options import json_option, print_json, words
from shaizhong.games import ChuHong, DaHua, Game, ZuiLu, start_game
from shaizhong.notation import Replay, Round
from shaizhong.notation._internal import split_by_game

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
def command(file: str, max_bytes: int, max_name: int, as_json: bool) -> None:
    """Referee a record, and add up the tally.

    FILE is a record of any of the three games, or - for standard input.
    """
    replayed = replay_file(file, max_bytes, max_name)
    if as_json:
        print_json(_report.summary(replayed))
        return
    from shaizhong._cli._screen import Screen

    click.echo("\n".join(_story(replayed)))
    screen = Screen()
    for game, part in split_by_game(replayed).items():
        screen.line("\n", words("term.tally_of", game=f"game.{game}"), style="bold")
        _report.show_tally(screen, part.totals, part.record.rounds)


def _story(replayed: Replay) -> Iterator[str]:
    rules, number = None, 0
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        if round_.rules != rules or not isinstance(game, DaHua):
            if rules is not None:
                yield ""
            rules = round_.rules
            yield words("term.game_title", game=f"game.{game.name}", rules=rules)
        if not isinstance(game, DaHua):
            yield from _throws(round_)
            yield _ending(round_, game)
        elif round_.entries:
            number += 1
            yield words("term.round_line", number=number, story=_ending(round_, game))


def _ending(round_: Round, game: Game) -> str:
    if round_.void:
        return words("term.voided")
    if isinstance(game, DaHua) and game.over:
        return _report.round_ending(game, round_.players)
    return _report.sentences(
        words("term.game_over" if game.over else "term.unfinished"),
        words("term.pot", pot=game.pot) if isinstance(game, ChuHong) else "",
    )


def _throws(round_: Round) -> Iterator[str]:
    names, for_order = round_.players, any(entry.for_order for entry in round_.entries)
    game = start_game(round_.rules, len(names), throw_for_order=for_order)
    for entry in round_.entries:
        game = game.apply(entry.seat, entry.move, entry.dice)
        assert isinstance(game, ZuiLu | ChuHong)
        thrown = {"name": names[entry.seat], "dice": " ".join(map(str, entry.dice or ()))}
        if game.last is None:
            yield words("term.threw_for_order", **thrown)
        else:
            line = words("term.throw_line", **thrown, title=_report.throw_title(game.last.throw))
            yield _report.sentences(line, _report.outcome_words(game, names))
