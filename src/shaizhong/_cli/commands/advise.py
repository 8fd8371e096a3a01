"""``shaizhong advise``: what to do now, and why."""

import click

from shaizhong._cli._files import record_limit_options, replay_file
from shaizhong._cli.options import json_option, print_json, rules_option

_EXAMPLES = """\b
Examples:
  shaizhong advise --dice 13356
  shaizhong advise --dice 13356 --calls "3x3, 3x5"
  shaizhong advise --dice 22456 --calls "六个三 七个三" --players 4 --rules guangdong
  shaizhong advise --dice 13356 --calls "3x3" --against novice
  shaizhong advise --dice 135 --calls "2x3" --rules "dudo dice-left=5,1,3" --seat 3
  shaizhong advise --dice 13356 --calls "Bo: 5x3, Mei: 6x3" --record evening.txt
"""


@click.command(epilog=_EXAMPLES)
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
def command(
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
    from shaizhong._cli import _coaching
    from shaizhong._cli._screen import Screen
    from shaizhong.coach import CannotCoach, advise
    from shaizhong.coach._internal import (
        Seating,
        best_fit,
        next_tables,
        read_named_position,
        seating_of,
        unmatched,
    )
    from shaizhong.games import DaHuaRules, DaHuaView
    from shaizhong.notation import read_move
    from shaizhong.solver import Book

    own_book = Book.load(book, rules or None) if book else None
    replayed = replay_file(record, max_bytes, max_name) if record is not None else None
    past = replayed.record if replayed else None

    def position_at(usual_rules: DaHuaRules, usual: tuple[str, ...]) -> tuple[DaHuaView, Seating]:
        table_rules = DaHuaRules.parse(rules or (own_book.rules if own_book else usual_rules))
        count = players if players is not None else table_rules._seats or len(usual) or 2
        if seat is not None and seat > count:
            raise CannotCoach("no_such_place", seat=seat, players=count)
        own = None if seat is None else seat - 1
        view, speakers = read_named_position(dice, calls, count, table_rules, usual, own)
        return view, seating_of(view, [*speakers[:-1], player or speakers[-1]], usual)

    tables = next_tables(replayed) if replayed else [(DaHuaRules(), ())]
    view, (names, warnings) = best_fit(tables, position_at)
    extra = [read_move(text, view.calling, seat=view.seat) for text in also]
    with _coaching.thinking():
        advice = advise(
            view,
            also=extra,
            solve=not quick,
            book=own_book,
            against=against,
            record=past,
            names=names,
        )
    said = _coaching.warn([*warnings, *(unmatched(view, names, past) if past else ())])
    if as_json:
        print_json(_coaching.advice_fields(advice, names) | {"warnings": said})
        return
    screen, shown = Screen(), _coaching.seat_names(view, names)
    _coaching.show_position(screen, view, shown)
    _coaching.show_reshake(screen, view, own_book)
    _coaching.show_advice(screen, advice, shown)
