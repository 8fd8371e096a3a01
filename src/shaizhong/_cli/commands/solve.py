"""``shaizhong solve``: make a book."""

import csv
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shaizhong._cli._guarantee import figures, guarantee_fields, guarantee_lines
from shaizhong._cli.options import json_option, print_json, rules_option, words

if TYPE_CHECKING:
    from shaizhong.solver import Progress

_EXAMPLES = """\b
Examples:
  shaizhong solve --rules "dahua fei=double" --target 0.005
  shaizhong solve --rules "openspiel dice=2" --target 0.001 --out two.book
  shaizhong solve --rules "club max-stake=2" --seconds 600 --log curve.csv
  shaizhong solve --rules "dudo dice=2"              a whole match
"""
_COLUMNS = ("seconds", "iterations", "nodes", "low", "high", "exploitability")
_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 10.0


@click.command(epilog=_EXAMPLES)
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
def command(
    rules: str,
    target: float,
    seconds: float | None,
    gigabytes: float,
    threads: int | None,
    out: str | None,
    restart: bool,
    log: str | None,
    as_json: bool,
) -> None:
    """Solve two-player Da Hua, and save the strategy as a book.

    Ctrl-C stops and keeps the best result. Run the same command again to carry on.
    """
    from shaizhong.solver import solve
    from shaizhong.solver._internal import WORST_TRUSTED, is_trusted

    with _curve(log) as note, _Meter() as meter:

        def report(progress: "Progress") -> None:
            note(progress)
            meter.show(progress)

        solution = solve(
            rules,
            target=target,
            seconds=seconds,
            gigabytes=gigabytes,
            threads=threads,
            out=out,
            restart=restart,
            progress=report,
        )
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
def _curve(name: str | None) -> Iterator[Callable[["Progress"], None]]:
    """Gives a function that writes one row. Any file but an earlier curve is left alone."""
    from shaizhong.solver import CannotSolve
    from shaizhong.solver._internal import reason_of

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
            yield lambda at: rows.writerow(
                (
                    f"{at.seconds:.3f}",
                    at.iterations,
                    at.nodes,
                    *at.guarantee.value,
                    at.guarantee.exploitability,
                )
            )
    except OSError as error:
        raise CannotSolve("cannot_save", name=name, reason=reason_of(error)) from None


class _Meter:
    """Progress on standard error: one line that is redrawn, or in a log, a line now and then."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._due = 0.0 if self._live else _LOG_SECONDS

    def __enter__(self) -> "_Meter":
        if self._live:
            self._draw(words("solver.compiling"))
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._draw("")

    def show(self, progress: "Progress") -> None:
        if progress.seconds < self._due:
            return
        self._due = progress.seconds + (_REDRAW_SECONDS if self._live else _LOG_SECONDS)
        seconds, nodes = f"{progress.seconds:.0f}", f"{progress.nodes:,}"
        line = words("solver.progress", seconds=seconds, nodes=nodes, **figures(progress.guarantee))
        if self._live:
            self._draw(line)
        else:
            click.echo(line, err=True)

    @staticmethod
    def _draw(line: str) -> None:
        click.echo(f"\r{line}\x1b[K", err=True, nl=False)
