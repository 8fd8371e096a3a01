"""The server under load on loopback, beside a bare relay. Needs Linux and the test extra.

python -m benchmarks.load
"""

import asyncio
import resource
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import click

from benchmarks.load import crowd, long_night
from benchmarks.load.tables import PlayedTable, RelayedTable
from benchmarks.release import released_program
from tests.support.postgres import running_cluster
from tests.support.process import SHAIZHONG, ServerProcess
from tests.support.stored import sql

_MEMORY_CAP_BYTES = 8 << 30
_KINDS = ("sqlite", "postgresql")
_STORED_MOVES = (
    "SELECT count(*), avg(length(events) + coalesce(length(checkpoint), 0)) "
    "FROM table_log WHERE command LIKE :ids"
)


@contextmanager
def _database(kind: str) -> Iterator[tuple[str, list[int]]]:
    """Its URL, and the processes that serve it."""
    if kind == "sqlite":
        with tempfile.TemporaryDirectory() as folder:
            yield f"{folder}/tables.db", []
    else:
        with running_cluster() as cluster:
            yield cluster.new_database(), [cluster.pid]


def _relayed(load: crowd.Load) -> crowd.Figures:
    with ServerProcess("", program=[sys.executable, "-m", "benchmarks.load.relay"]) as relay:
        tables = [RelayedTable(relay.url, number) for number in range(load.tables)]
        return asyncio.run(crowd.measure(tables, load, [relay.process.pid]))


def _played(kind: str, load: crowd.Load, program: list[str]) -> tuple[crowd.Figures, int, float]:
    """With the acknowledged moves that are missing after ``kill -9``, and the bytes of a move."""
    with _database(kind) as (db, processes):
        with ServerProcess(db, program=program, tables_per_minute=load.tables) as server:
            tables: list[RelayedTable] = [PlayedTable(server.url, n) for n in range(load.tables)]
            figures = asyncio.run(crowd.measure(tables, load, [server.process.pid, *processes]))
        ((stored, size),) = sql(db, _STORED_MOVES, ids="%:m%")
    return figures, sum(table.moves for table in tables) - stored, size


def _row(name: str, figures: crowd.Figures, relay: crowd.Figures, lost: object) -> str:
    cpu, ratio = figures.cpu_ms_per_move, figures.cpu_ms_per_move / relay.cpu_ms_per_move
    return (
        f"| {name} | {figures.moves} | {figures.median_ms:.1f} | {figures.p99_ms:.1f} "
        f"| {cpu:.2f} | {ratio:.1f} | {figures.megabytes:.0f} | {lost} |"
    )


@click.command()
@click.option("--tables", default=1000, show_default=True)
@click.option("--moves-per-second", default=500, show_default=True)
@click.option("--seconds", default=40, show_default=True)
@click.option("--db", "kinds", type=click.Choice(_KINDS), multiple=True, default=_KINDS)
@click.option("--long-night/--no-long-night", "with_long_night", default=True)
@click.option("--against", metavar="COMMIT", help="Also measure this commit, taking turns with it.")
@click.option("--repeats", default=1, show_default=True)
def main(
    tables: int,
    moves_per_second: int,
    seconds: int,
    kinds: list[str],
    with_long_night: bool,
    against: str | None,
    repeats: int,
) -> None:
    """Print the figures as a Markdown table."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP_BYTES, _MEMORY_CAP_BYTES))
    load = crowd.Load(tables, moves_per_second, seconds)
    print("| Server | Moves | Median ms | 99% ms | CPU ms a move | × relay | MB | Lost |")
    print("|---" * 8 + "|")
    relay = _relayed(load)
    print(_row("Bare relay", relay, relay, ""), flush=True)
    programs = {f" at {against}": released_program(against)} if against else {}
    for kind in list(kinds) * repeats:
        for label, program in (programs | {"": SHAIZHONG}).items():
            figures, lost, size = _played(kind, load, program)
            print(_row(kind + label, figures, relay, lost), flush=True)
    print(f"Events and checkpoints: {size:.0f} bytes a move")
    for kind in kinds if with_long_night else ():
        unhindered = {"messages_per_second": 10_000, "idle_seconds": 0.05}
        with _database(kind) as (db, _), ServerProcess(db, **unhindered) as server:
            move, rejoin = asyncio.run(long_night.compare(server.url))
        print(f"{kind}, round 1,000 over round 10: a move {move:.2f}, a rejoin {rejoin:.2f}")


main()
