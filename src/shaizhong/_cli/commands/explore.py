"""``shaizhong explore``: what each hand does in one position, as tables, JSON or CSV."""

import csv
import io
from typing import Any, Final

import click

from shaizhong._cli.coaching import headings, move_words, thinking
from shaizhong._cli.files import out_option
from shaizhong._cli.options import json_option, print_json, rules_option, sentences, words
from shaizhong._cli.screen import Screen, digits
from shaizhong.coach import explore
from shaizhong.coach._internal import (
    UNSETTLED,
    Exploration,
    ExploredHand,
    overview_of,
    percent,
    written_dice,
)
from shaizhong.errors import Unreadable
from shaizhong.solver import Book

_MOST_MOVES: Final = 3
_EXAMPLES = """\b
Examples:
  shaizhong explore
  shaizhong explore --calls "3x6, 4x6" --dice 13356
  shaizhong explore --calls "7x3, 8x5" --players 5
  shaizhong explore --calls "两个一" --rules club --csv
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
    if as_csv and as_json:
        raise Unreadable("csv_or_json")
    own_book = Book.load(book, rules or None) if book else None
    with thinking():
        position = explore(calls, players=players, rules=rules, book=own_book)
    own_hand = None if dice is None else position.hand(dice)
    if as_json:
        print_json(_position_fields(position))
    elif as_csv:
        click.echo(_csv_text(position), nl=False)
        if position.rough:
            click.echo(_source_note(position), err=True)
    else:
        screen = Screen()
        _show_position(screen, position)
        if own_hand:
            _show_hand(screen, position, own_hand)
        screen.line("\n", _source_note(position), style="dim")


def _position_fields(position: Exploration) -> dict[str, Any]:
    return {
        "rules": str(position.rules),
        "players": position.players,
        "calls": list(map(str, position.calls)),
        "source": position.source,
        "exploitability": position.exploitability,
        "rough": position.rough,
        "note": _source_note(position),
        "moves": [{"move": str(move), "probability": p} for move, p in position.moves.items()],
        "hands": [
            {"dice": written_dice(hand.dice), "reach": hand.reach, "moves": _move_fields(hand)}
            for hand in position.hands
        ],
    }


def _csv_text(position: Exploration) -> str:
    text = io.StringIO()
    columns = ("dice", "reach", "move", "probability", "win", "value", "source", "rough")
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    basis = {"source": position.source, "rough": int(position.rough)}
    withheld = {"win": None, "value": None} if _is_unsettled(position) else {}
    for hand in position.hands:
        shared = basis | {"dice": written_dice(hand.dice), "reach": hand.reach}
        writer.writerows(shared | fields | withheld for fields in _move_fields(hand))
    return text.getvalue()


def _source_note(position: Exploration) -> str:
    warning = "explore.unsettled" if _is_unsettled(position) else "explore.rough"
    rough = words(warning, gap=percent((position.exploitability or 0) / 2))
    return sentences(words(f"explore.source.{position.source}"), rough if position.rough else "")


def _is_unsettled(position: Exploration) -> bool:
    """Whether a book of the user's own is so rough that its chances of winning would mislead."""
    return (position.exploitability or 0) > UNSETTLED


def _show_position(screen: Screen, position: Exploration) -> None:
    """What each kind of hand does, and then the hands behind each move."""
    calls = list(map(move_words, position.calls))
    so_far = words("coach.calls", calls=calls) if calls else words("coach.first_call")
    turn = words("explore.turn", seat=position.seat + 1, players=position.players)
    screen.line(sentences(so_far, turn), "\n")

    overview = overview_of(position)
    listed = words("list.separator").join
    rows = []
    for kind in overview.kinds:
        moves = [f"{move_words(each.of)} {percent(each.share)}" for each in kind.moves]
        if len(moves) > _MOST_MOVES:
            moves[_MOST_MOVES:] = ["…"]
        rows.append([listed(map(words, kind.traits)), percent(kind.reach), listed(moves)])
    titles = [words(f"explore.heading.{column}") for column in ("hand", "share", "does")]
    screen.table(rows, titles, "<><")

    rows = []
    for each in overview.moves:
        held = (percent(chance) if chance else "" for chance in each.holdings)
        rows.append([move_words(each.move), percent(each.share), *held])
    titles = [*headings("move", "play"), *map(str, range(len(position.hands[0].dice) + 1))]
    screen.line("\n", words("explore.holdings"))
    screen.table(rows, titles, "<".ljust(len(titles), ">"))


def _show_hand(screen: Screen, position: Exploration, hand: ExploredHand) -> None:
    screen.line("\n", digits(hand.dice))
    if not hand.reach:
        screen.line(words("explore.never_here"))
    has_win = not _is_unsettled(position)
    has_value = has_win and position.rules.max_stake > 1
    rows = [
        [move_words(move), percent(p)]
        + [percent(hand.win[move])] * has_win
        + [f"{hand.value[move]:+.2f}"] * has_value
        for move, p in hand.moves.items()
    ]
    win = "win" if position.players == 2 else "safe"
    columns = ["move", "play"] + [win] * has_win + ["value"] * has_value
    screen.table(rows, headings(*columns), "<".ljust(len(columns), ">"))


def _move_fields(hand: ExploredHand) -> list[dict[str, Any]]:
    return [
        {"move": str(move), "probability": p, "win": hand.win[move], "value": hand.value[move]}
        for move, p in hand.moves.items()
    ]
