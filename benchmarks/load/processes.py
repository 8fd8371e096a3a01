"""What a move costs when several processes share PostgreSQL. Needs Linux and the test extra.

python -m benchmarks.load.processes
"""

import asyncio
import resource
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import click

from benchmarks.load import crowd
from benchmarks.load.tables import PlayedTable, RelayedTable
from benchmarks.release import COMMIT, released_program
from tests.support.postgres import running_cluster
from tests.support.process import ServerProcess


class Deployment(NamedTuple):
    urls: list[str]
    #: The servers' and the database's.
    processes: list[int]


@contextmanager
def _deployed(servers: int, **chosen: object) -> Iterator[Deployment]:
    """With a cluster of its own, so that the database's time can be told apart."""
    with running_cluster() as cluster, ExitStack() as stack:
        db = cluster.new_database()
        running = [stack.enter_context(ServerProcess(db, **chosen)) for _ in range(servers)]
        yield Deployment(
            [server.url for server in running],
            [cluster.pid, *(server.process.pid for server in running)],
        )


async def _measure(deployments: Iterable[Deployment], load: crowd.Load) -> list[crowd.Figures]:
    """All at once, so that whatever else the machine does weighs on each alike."""

    async def one(urls: list[str], processes: list[int]) -> crowd.Figures:
        tables: list[RelayedTable] = [
            PlayedTable(urls[number % len(urls)], number) for number in range(load.tables)
        ]
        return await crowd.measure(tables, load, processes)

    return await asyncio.gather(*(one(*deployment) for deployment in deployments))


@click.command()
@click.option("--processes", "counts", multiple=True, default=(2, 8), show_default=True)
@click.option("--tables", default=32, show_default=True)
@click.option("--moves-per-second", default=25, show_default=True)
@click.option("--seconds", default=40, show_default=True)
def main(counts: list[int], tables: int, moves_per_second: int, seconds: int) -> None:
    """Print CPU milliseconds a move as a Markdown table. Each cell has the same load."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    release = released_program()
    with ExitStack() as stack:
        deployments = [
            stack.enter_context(deployment)
            for count in counts
            for deployment in (
                _deployed(1, workers=count, tables_per_minute=tables),
                _deployed(count, program=release, tables_per_minute=tables),
            )
        ]
        load = crowd.Load(tables, moves_per_second, seconds)
        figures = asyncio.run(_measure(deployments, load))
    costs = [each.cpu_ms_per_move for each in figures]
    print(f"| Processes | `--workers` | Servers of {COMMIT} | Ratio |")
    print("|---" * 4 + "|")
    for count, now, released in zip(counts, costs[::2], costs[1::2], strict=True):
        print(f"| {count} | {now:.2f} | {released:.2f} | {now / released:.2f} |")
    print("Median ms to all seats:", *(f"{each.median_ms:.0f}" for each in figures))


main()
