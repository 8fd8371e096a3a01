"""``shaizhong advise``, ``review`` and ``tells``."""

import click

from shaizhong._cli import coaching
from shaizhong._cli.coaching import habits_fields, progress_bar
from shaizhong._cli.files import out_option, record_limit_options, replay_file
from shaizhong._cli.options import json_option, language, print_json, rules_option
from shaizhong._cli.screen import Screen
from shaizhong._text import quotable
from shaizhong.coach import advise, review, tells
from shaizhong.coach._internal import read_named_position
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.notation import Record, read_move
from shaizhong.solver import Book

_ADVISE_EXAMPLES = """\b
Examples:
  shaizhong advise --dice 13356
  shaizhong advise --dice 13356 --calls "3x3, 3x5"
  shaizhong advise --dice 22456 --calls "六个三 七个三" --players 4 --rules guangdong
  shaizhong advise --dice 13356 --calls "3x3" --against novice
  shaizhong advise --dice 135 --calls "2x3" --rules "dudo dice-left=5,1,3" --seat 3
  shaizhong advise --dice 13356 --calls "Bo: 5x3, Mei: 6x3" --record evening.txt
"""


@click.command(epilog=_ADVISE_EXAMPLES)
@click.option("--dice", required=True, metavar="DICE", help="Your own dice.")
@click.option("--calls", default="", metavar="TEXT", help="All the calls so far, in order.")
@click.option("--players", type=int, metavar="N", help="How many play.  [default: 2]")
@click.option(
    "--seat",
    type=click.IntRange(1),
    metavar="N",
    help="Your seat, if it is not your turn. The first caller's is 1.",
)
@click.option("--also", multiple=True, metavar="TEXT", help="Judge this move too.")
@rules_option
@click.option(
    "--against",
    metavar="STYLE",
    help="The others all play like odds, reader, novice, bluffer, master, follower or hasty.",
)
@click.option("--record", metavar="FILE", help="Learn how the others play from this record.")
@click.option("--player", metavar="NAME", help="Your name in the record.")
@click.option("--book", metavar="FILE", help="Use this book.")
@click.option("--quick", is_flag=True, help="Off the book, estimate instead of solving.")
@record_limit_options
@json_option
def advise_command(
    dice: str,
    calls: str,
    players: int | None,
    seat: int | None,
    also: tuple[str, ...],
    rules: str,
    against: str | None,
    record: str | None,
    player: str | None,
    book: str | None,
    quick: bool,
    max_bytes: int,
    max_name: int,
    as_json: bool,
) -> None:
    """Say what to do now in Da Hua, and why.

    You are the next to speak after the calls.
    """
    own_book = Book.load(book, rules or None) if book else None
    replayed = replay_file(record, max_bytes, max_name) if record is not None else None
    view, names, warnings = read_named_position(
        dice,
        calls,
        players=players,
        rules=rules or (own_book.rules if own_book else ""),
        seat=None if seat is None else seat - 1,
        player=player,
        past=replayed,
    )
    extra = [read_move(text, view.calling, seat=view.seat) for text in also]
    with coaching.thinking():
        advice = advise(
            view,
            also=extra,
            solve=not quick,
            book=own_book,
            against=against,
            record=replayed.record if replayed else None,
            names=names,
        )
    said = [warning.message(language()) for warning in warnings]
    for sentence in said:
        Screen(stderr=True).line(sentence, style="yellow")
    if as_json:
        print_json(coaching.advice_fields(advice, names) | {"warnings": said})
    else:
        coaching.show_asked(advice, names, own_book)


_REVIEW_EXAMPLES = """\b
Examples:
  shaizhong review evening.txt
  shaizhong review evening.txt --player Lan --worst 5
  shaizhong review --json - < evening.txt
"""


@click.command(epilog=_REVIEW_EXAMPLES)
@click.argument("file")
@click.option("--player", metavar="NAME", help="Judge only this player's moves.")
@click.option(
    "--worst",
    type=click.IntRange(0),
    default=3,
    show_default=True,
    metavar="N",
    help="Explain this many of the costliest moves.",
)
@click.option(
    "--solves",
    type=click.IntRange(0),
    metavar="N",
    help="Solve only this many positions afresh, and estimate the rest.",
)
@click.option("--book", metavar="FILE", help="Use this book.")
@record_limit_options
@json_option
@out_option
def review_command(
    file: str,
    player: str | None,
    worst: int,
    solves: int | None,
    book: str | None,
    max_bytes: int,
    max_name: int,
    as_json: bool,
) -> None:
    """Judge each move of a Da Hua record.

    A move is judged on what its player could know, not on the dice that were revealed. FILE is a
    record, or - for standard input.
    """
    replayed = replay_file(file, max_bytes, max_name)
    own_book = Book.load(book) if book else None
    with progress_bar() as track:
        judged = review(
            replayed.record, player=player, solves=solves, book=own_book, progress=track
        )
    if as_json:
        print_json(coaching.review_fields(judged, worst))
    else:
        coaching.show_review(judged, worst)


_TELLS_EXAMPLES = """\b
Examples:
  shaizhong tells evening.txt
  shaizhong tells march.txt april.txt may.txt --player Lan
"""


@click.command(epilog=_TELLS_EXAMPLES)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--player", metavar="NAME", help="Your own report: what each habit costs, and its trend."
)
@record_limit_options
@json_option
@out_option
def tells_command(
    files: tuple[str, ...], player: str | None, max_bytes: int, max_name: int, as_json: bool
) -> None:
    """Find each player's habits in Da Hua records.

    Each FILE is one evening, oldest first, or - for standard input.
    """

    def read(path: str) -> Record:
        try:
            return replay_file(path, max_bytes, max_name).record
        except ShaizhongError as error:
            if len(files) == 1 or "path" in error.fields:
                raise
            reason = error.message(language())
            raise Unreadable("in_file", path=quotable(path), reason=reason) from None

    # An evening that was counted twice would pass for twice the evidence.
    records = dict.fromkeys(map(read, dict.fromkeys(files)))
    with progress_bar() as track:
        players = tells(*records, player=player, progress=track)
    if as_json:
        print_json({"players": {name: habits_fields(each) for name, each in players.items()}})
    else:
        coaching.show_players(Screen(), players, own=player is not None)
