"""What a move costs when several processes share PostgreSQL. Needs Linux and the test extra.

python -m benchmarks.load.processes
"""

import asyncio
import resource
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import click

from benchmarks.load import crowd
from benchmarks.load.tables import PlayedTable, RelayedTable
from tests.support.postgres import running_cluster
from tests.support.process import ServerProcess


@contextmanager
def _deployed(workers: int, tables: int) -> Iterator[tuple[str, list[int]]]:
    """A server's URL and processes. It has its own cluster, so that the database's CPU counts."""
    with (
        running_cluster() as cluster,
        ServerProcess(cluster.new_database(), workers=workers, tables_per_minute=tables) as server,
    ):
        yield server.url, [cluster.pid, server.process.pid]


async def _measure(
    deployments: Iterable[tuple[str, list[int]]], load: crowd.Load
) -> list[crowd.Figures]:
    """All at once, so that whatever else the machine does weighs on each alike."""

    async def one(url: str, processes: list[int]) -> crowd.Figures:
        tables: list[RelayedTable] = [PlayedTable(url, number) for number in range(load.tables)]
        return await crowd.measure(tables, load, processes)

    return await asyncio.gather(*(one(*deployment) for deployment in deployments))


@click.command()
@click.option("--processes", "counts", multiple=True, default=(2, 8), show_default=True)
@click.option("--tables", default=32, show_default=True)
@click.option("--moves-per-second", default=25, show_default=True)
@click.option("--seconds", default=40, show_default=True)
def main(counts: list[int], tables: int, moves_per_second: int, seconds: int) -> None:
    """Print CPU milliseconds a move as a Markdown table. Each row has the same load."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as stack:
        deployments = [stack.enter_context(_deployed(count, tables)) for count in counts]
        figures = asyncio.run(_measure(deployments, crowd.Load(tables, moves_per_second, seconds)))
    print("| Workers | CPU ms a move | Median ms |")
    print("|---" * 3 + "|")
    for count, each in zip(counts, figures, strict=True):
        print(f"| {count} | {each.cpu_ms_per_move:.2f} | {each.median_ms:.0f} |")


if __name__ == "__main__":
    main()
