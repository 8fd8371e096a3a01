"""``shaizhong arena``: bots against each other."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from shaizhong._cli.files import out_option
from shaizhong._cli.options import json_option, print_json, rules_option, words
from shaizhong._cli.screen import Screen, progress_display
from shaizhong._text import quotable
from shaizhong.bots import BOTS, arena
from shaizhong.bots._internal import Standing
from shaizhong.errors import Unreadable
from shaizhong.games import DaHuaRules

_EXAMPLES = f"""\b
Built-in bots: {", ".join(BOTS)}

\b
Examples:
  shaizhong arena master odds odds odds --rounds 2000
  shaizhong arena master reader --rules guangdong --seed 7
  shaizhong arena master odds odds --rules dudo   counts whole matches
  shaizhong arena mybot:Counter reader odds       the class Counter in ./mybot.py
"""


@click.command(epilog=_EXAMPLES)
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option("--rounds", type=click.IntRange(1), default=1000, show_default=True, metavar="N")
@click.option(
    "--evening",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    metavar="N",
    help="Bots keep their memory for N rounds, then start afresh.",
)
@rules_option
@click.option("--seed", default=0, show_default=True, metavar="S", help="Fixes dice and play.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="K",
    help="Processes to use.  [default: one for each core]",
)
@click.option("--save", metavar="FILE", help="Keep the record in a new file.")
@json_option
@out_option
def arena_command(
    bots: tuple[str, ...], rounds: int, rules: str, as_json: bool, **options: Any
) -> None:
    """Play bots against each other at Da Hua.

    Each BOT takes one seat, and is a built-in name or module:Class. Every deal is played once for
    each rotation of the bots round the table, so luck of the dice mostly cancels out. With --save
    or a text agent, every round is a fresh deal instead.
    """
    table_rules = DaHuaRules.parse(rules)
    seed, save = options["seed"], options["save"]
    out = click.get_current_context().params["out"]
    if save and out and Path(save).resolve() == Path(out).resolve():
        raise Unreadable("file_exists", path=save, option="--save")
    with progress_display() as bar:
        task = bar.add_task(words("arena.playing"), total=rounds)
        standings = arena(
            bots, rounds, table_rules, progress=lambda _: bar.advance(task), **options
        )
    is_match = table_rules.lose == "die"
    if as_json:
        seats = [asdict(each) for each in standings]
        if is_match:
            for seat, each in zip(seats, standings, strict=True):
                seat.update(win_rate=each.win_rate, win_ci95=each.win_ci95)
        print_json({"rules": str(table_rules), "rounds": rounds, "seed": seed, "seats": seats})
    else:
        title = "arena.matches.title" if is_match else "arena.title"
        _show(standings, words(title, count=rounds, rules=table_rules, seed=seed), is_match)
        if save:
            click.echo(words("term.saved", path=quotable(save)))


def _show(standings: Sequence[Standing], title: str, is_match: bool) -> None:
    screen, seats = Screen(), len(standings)
    counted, paid = ("won", "dice") if is_match else ("lost", "stake")
    columns = ("bot", counted, "interval", "share", paid)
    rows = []
    for each in standings:
        rate, ci95 = (each.win_rate, each.win_ci95) if is_match else (each.loss_rate, each.ci95)
        interval, stake = "{:.1%} – {:.1%}".format(*ci95), f"{each.mean_stake_lost:.3f}"
        rows.append((each.bot, f"{rate:.1%}", interval, f"{rate * seats:.2f}", stake))
    note = "arena.matches.fair_share" if is_match else "arena.fair_share"
    screen.line(title, style="bold")
    screen.table(rows, [words(f"arena.heading.{column}") for column in columns], "<>>>>")
    screen.line(words(note, share=f"{1 / seats:.1%}"), style="dim")
    for each in standings:
        if each.illegal:
            screen.line(words("arena.illegal", **asdict(each)), style="yellow")
