"""``shaizhong solve`` and ``certify``: make a book, and check its guarantee."""

import csv
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from shaizhong._cli.options import json_option, print_json, rules_option, words
from shaizhong._cli.screen import Screen
from shaizhong.games import DaHuaRules
from shaizhong.solver import BadBook, Book, CannotSolve, Guarantee, Progress, certify, solve
from shaizhong.solver._internal import (
    WORST_TRUSTED,
    check_solvable,
    is_match,
    is_trusted,
    reason_of,
    require_book,
)

_SOLVE_EXAMPLES = """\b
Examples:
  shaizhong solve --rules "dahua fei=double" --target 0.005
  shaizhong solve --rules "openspiel dice=2" --target 0.001 --out two.book
  shaizhong solve --rules "club max-stake=2" --seconds 600 --log curve.csv
  shaizhong solve --rules "dudo dice=2"              a whole match
"""

_COLUMNS = ("seconds", "iterations", "nodes", "low", "high", "exploitability")

_LOG_SECONDS = 10.0


@click.command(epilog=_SOLVE_EXAMPLES)
@rules_option
@click.option(
    "--target",
    type=float,
    default=0.01,
    show_default=True,
    metavar="E",
    help="Stop at this exploitability.",
)
@click.option("--seconds", type=float, metavar="T", help="Stop after this long.")
@click.option(
    "--gigabytes",
    type=float,
    default=4,
    show_default=True,
    metavar="G",
    help="Stop before using more memory than this.",
)
@click.option("--threads", type=int, metavar="N", help="The default is all the cores.")
@click.option("--out", metavar="FILE", help="The default is a folder where the bots find it.")
@click.option("--restart", is_flag=True, help="Do not carry on from an earlier solve.")
@click.option("--log", metavar="FILE", help="Write the convergence curve here, as CSV.")
@json_option
def solve_command(rules: str, log: str | None, as_json: bool, **keywords: Any) -> None:
    """Solve two-player Da Hua, and save the strategy as a book.

    Ctrl-C stops and keeps the best result. Run the same command again to carry on.
    """
    with _curve(log) as note, _meter() as show:

        def report(progress: Progress) -> None:
            note(progress)
            show(progress)

        solution = solve(rules, progress=report, **keywords)
    book, path, state = solution.book, solution.path, solution.state
    if as_json:
        print_json(
            guarantee_fields(book.rules, book.guarantee)
            | {"seconds": solution.seconds, "iterations": solution.iterations}
            | {
                "stopped": solution.stopped,
                "trusted": is_trusted(book),
                "out": path and str(path),
                "state": state and str(state),
            }
        )
    else:
        lines = [words(f"solver.stopped.{solution.stopped}", seconds=f"{solution.seconds:.1f}")]
        lines += guarantee_lines(book.rules, book.guarantee)
        lines += [words("solver.saved", name=str(path)) if path else words("solver.kept_better")]
        if path and not is_trusted(book):
            lines.append(words("solver.not_trusted", worst=WORST_TRUSTED))
        lines += [words("solver.state", name=str(state))] if state else []
        click.echo("\n".join(lines))
    if solution.stopped == "interrupt":
        click.get_current_context().exit(130)


@contextmanager
def _curve(name: str | None) -> Iterator[Callable[[Progress], None]]:
    """Gives a function that writes one row. Any file but an earlier curve is left alone."""
    if name is None:
        yield lambda _: None
        return
    path, heading = Path(name), ",".join(_COLUMNS).encode()
    try:
        if path.is_file():
            with path.open("rb") as old:
                if not heading.startswith(old.read(len(heading))):
                    raise CannotSolve("log_would_replace_a_file", name=name)
        # Line by line, so that a long solve can be watched.
        with path.open("w", buffering=1, encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(_COLUMNS)

            def write(at: Progress) -> None:
                bounds = *at.guarantee.value, at.guarantee.exploitability
                rows.writerow((f"{at.seconds:.3f}", at.iterations, at.nodes, *bounds))

            yield write
    except OSError as error:
        raise CannotSolve("cannot_save", name=name, reason=reason_of(error)) from None


@contextmanager
def _meter() -> Iterator[Callable[[Progress], None]]:
    """Progress on standard error: one line that is redrawn, or in a log, a line now and then."""
    console, logged_at = Screen(stderr=True).console, 0.0

    def show(progress: Progress) -> None:
        nonlocal logged_at
        seconds, nodes = f"{progress.seconds:.0f}", f"{progress.nodes:,}"
        line = words("solver.progress", seconds=seconds, nodes=nodes, **figures(progress.guarantee))
        status.update(line)
        if not console.is_interactive and progress.seconds >= logged_at + _LOG_SECONDS:
            logged_at = progress.seconds
            click.echo(line, err=True)

    with console.status(words("solver.compiling")) as status:
        yield show


_CERTIFY_EXAMPLES = """\b
Examples:
  shaizhong certify --rules taiwan
  shaizhong certify two.book
"""

#: Guarantees this close are the same. Rounding on another machine changes them by far less.
_AGREEMENT = 1e-9


@click.command(epilog=_CERTIFY_EXAMPLES)
@click.argument("file", required=False)
@click.option("--rules", metavar="RULES", help="Without a file, the book that the bots would use.")
@json_option
def certify_command(file: str | None, rules: str | None, as_json: bool) -> None:
    """Recompute a book's guarantee from its stored bytes.

    This finds the perfect opponent, over every legal move in the whole game.
    It exits 1 if the book is worse than it states.
    """
    check_solvable(wanted := DaHuaRules.parse(rules or ""))
    book = require_book(rules or "") if file is None else Book.load(file, rules)
    if rules is not None and is_match(wanted) != is_match(book.rules):
        raise BadBook(
            "book_for_other_rules", name=book.name, rules=str(book.rules), wanted=str(wanted)
        )
    started = time.monotonic()
    found = certify(book)
    (low, high), (stated_low, stated_high) = found.value, book.guarantee.value
    shortfalls = stated_low - low, high - stated_high
    as_stated = all(abs(shortfall) < _AGREEMENT for shortfall in shortfalls)
    holds = all(shortfall < _AGREEMENT for shortfall in shortfalls)
    if as_json:
        more = {"as_stated": as_stated, "file": book.name, "seconds": time.monotonic() - started}
        print_json(guarantee_fields(book.rules, found) | more)
    else:
        otherwise = "solver.better_than_stated" if holds else "solver.not_as_stated"
        verdict = words("solver.as_stated" if as_stated else otherwise, **figures(book.guarantee))
        click.echo("\n".join([*guarantee_lines(book.rules, found), verdict]))
    if not holds:
        click.get_current_context().exit(1)


def guarantee_fields(rules: DaHuaRules, guarantee: Guarantee) -> dict[str, Any]:
    value, exploitability = list(guarantee.value), guarantee.exploitability
    return {"rules": str(rules), "value": value, "exploitability": exploitability}


def figures(guarantee: Guarantee) -> dict[str, str]:
    """Rounded outward, so that what is printed is still a guarantee."""
    low, high = guarantee.value
    return {
        "low": f"{math.floor(low * 1e5) / 1e5:+.5f}",
        "high": f"{math.ceil(high * 1e5) / 1e5:+.5f}",
        "exploitability": f"{math.ceil(guarantee.exploitability * 1e5) / 1e5:.5f}",
    }


def guarantee_lines(rules: DaHuaRules, guarantee: Guarantee) -> list[str]:
    wins = math.ceil((1 + guarantee.exploitability) * 5e4) / 1e3
    meaning = "solver.meaning_with_pi" if rules.max_stake > 1 else "solver.meaning"
    if is_match(rules):
        meaning = "solver.meaning_for_match"
    return [
        words("solver.rules", rules=str(rules)),
        words("solver.value", **figures(guarantee)),
        words(meaning, wins=f"{wins:.3f}%", **figures(guarantee)),
    ]
