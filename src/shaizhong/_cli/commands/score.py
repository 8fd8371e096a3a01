"""``shaizhong score``: name and value a throw of real dice."""

import click

from shaizhong._cli import _report, _throws
from shaizhong._cli.options import json_option, mark_option, print_json, rules_option, words
from shaizhong.errors import BadRules
from shaizhong.games import Outcome, parse_rules
from shaizhong.notation._internal import read_game_name
from shaizhong.odds._internal import BowlRules, checked_mark

_EXAMPLES = """\b
Examples:
  shaizhong score zuilu 1 2 3 4 5
  shaizhong score chuhong 4566 --rules manual
  shaizhong score chuhong 4 2 2 6 --mark 9      against a contest throw of 9
"""


@click.command(epilog=_EXAMPLES)
@click.argument("game")
@click.argument("dice", nargs=-1, required=True)
@rules_option
@mark_option
@json_option
def command(game: str, dice: tuple[str, ...], rules: str, mark: int | None, as_json: bool) -> None:
    """Name and value a throw of real dice.

    GAME is zuilu (five dice) or chuhong (four).
    """
    table_rules = parse_rules(read_game_name(game), rules)
    if not isinstance(table_rules, BowlRules):
        raise BadRules("no_throws_to_score")
    throw = table_rules.score(" ".join(dice))
    outcome = table_rules.outcome(throw, checked_mark(table_rules, mark))
    if as_json:
        print_json(_fields(outcome))
        return
    from shaizhong._cli._screen import Screen

    screen = Screen()
    screen.dice(throw.dice)
    screen.line(_throws.throw_title(throw), style="bold")
    screen.line(_worth(outcome))


def _fields(outcome: Outcome) -> dict[str, object]:
    throw, name = outcome.throw, outcome.throw.name
    return {
        "kind": throw.kind,
        "name": name and name.traditional,
        "won": outcome.won,
        "lost": outcome.lost,
        "points": throw.points,
        "again": outcome.again,
        "owner_lost": outcome.owner_lost,
        "simplified": name and name.simplified,
        "pinyin": name and name.pinyin,
        "gloss": name and name.gloss,
        "tentative": name and name.tentative,
    }


def _worth(outcome: Outcome) -> str:
    worth = _report.sentences(
        words("term.score.wins", stake=outcome.won) if outcome.won else "",
        words("term.score.loses", stake=outcome.lost) if outcome.lost else "",
        words("term.score.owner_loses", stake=outcome.owner_lost) if outcome.owner_lost else "",
    )
    nothing = "term.score.nothing" if outcome.throw.points is None else "term.score.needs_mark"
    then = "term.throw_again" if outcome.again else "term.score.pass"
    return _report.sentences(_throws.mark_bonus(outcome), worth or words(nothing), words(then))
