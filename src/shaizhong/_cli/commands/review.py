"""``shaizhong review``: judge each move of a record."""

import click

from shaizhong._cli._files import record_limit_options, replay_file
from shaizhong._cli._out_file import out_option
from shaizhong._cli.options import json_option, print_json

_EXAMPLES = """\b
Examples:
  shaizhong review evening.txt
  shaizhong review evening.txt --player Lan --worst 5
  shaizhong review --json - < evening.txt
"""


@click.command(epilog=_EXAMPLES)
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
def command(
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
    from shaizhong._cli import _reviewing
    from shaizhong.coach._internal import decisions_in, review_of
    from shaizhong.solver import Book

    replayed = replay_file(file, max_bytes, max_name)
    own_book = Book.load(book) if book else None
    with _reviewing.progress_bar() as track:
        review = review_of(*decisions_in(replayed.record, player), solves, own_book, track)
    if as_json:
        print_json(_reviewing.review_fields(review, worst))
    else:
        _reviewing.show_review(review, worst)
