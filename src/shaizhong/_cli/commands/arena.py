"""``shaizhong arena``: bots against each other."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import click

from shaizhong._cli.options import json_option, print_json, rules_option, words
from shaizhong.bots import BOTS, Standing, arena
from shaizhong.games import DaHuaRules

_EXAMPLES = f"""\b
Built-in bots: {", ".join(BOTS)}

\b
Examples:
  shaizhong arena master odds odds odds --rounds 2000
  shaizhong arena master reader --rules guangdong --seed 7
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
    help="Processes to use. The result is the same.  [default: one for each core]",
)
@json_option
def command(
    bots: tuple[str, ...],
    rounds: int,
    evening: int,
    rules: str,
    seed: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Play bots against each other at Da Hua.

    Each BOT takes one seat, and is a built-in name or module:Class. Every deal is played once for
    each rotation of the bots round the table, so luck of the dice mostly cancels out.
    """
    table_rules = DaHuaRules.parse(rules)
    with _progress_bar(rounds) as progress:
        standings = arena(
            bots,
            rounds,
            table_rules,
            seed=seed,
            evening=evening,
            workers=workers,
            progress=progress,
        )
    if as_json:
        seats = [asdict(standing) for standing in standings]
        print_json({"rules": str(table_rules), "rounds": rounds, "seed": seed, "seats": seats})
    else:
        _show(standings, words("arena.title", count=rounds, rules=table_rules, seed=seed))


@contextmanager
def _progress_bar(rounds: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_interactive,
    ) as bar:
        task = bar.add_task(words("arena.playing"), total=rounds)
        yield lambda played: bar.update(task, completed=played)


def _show(standings: Sequence[Standing], title: str) -> None:
    from shaizhong._cli._screen import Screen

    screen, seats = Screen(), len(standings)
    columns = ("bot", "lost", "interval", "share", "stake")
    rows = [
        (
            standing.bot,
            f"{standing.loss_rate:.1%}",
            "{:.1%} – {:.1%}".format(*standing.ci95),
            f"{standing.loss_rate * seats:.2f}",
            f"{standing.mean_stake_lost:.3f}",
        )
        for standing in standings
    ]
    screen.line(title, style="bold")
    screen.table(rows, [words(f"arena.heading.{column}") for column in columns], "<>>>>")
    screen.line(words("arena.fair_share", share=f"{1 / seats:.1%}"), style="dim")
