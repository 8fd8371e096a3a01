"""A crowd that plays bots and asks the coach. Needs Linux and the test extra.

python -m benchmarks.load.bots
"""

import asyncio
import multiprocessing
import os
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from statistics import median, quantiles
from typing import NamedTuple

import click
import psutil

from benchmarks.load import bystander
from benchmarks.load.person import Diary, Person, Question, fetch
from benchmarks.release import released_program
from tests.support.process import SHAIZHONG, ServerProcess

_IN_TIME_SECONDS = 2.0
_WARMING_MOVES = 7
_SETTLING_SECONDS = 8.0
#: Every client has the same address.
_UNLIMITED = {"tables_per_minute": 10**6, "advice_per_minute": 10**6, "messages_per_second": 10**3}


class Crowd(NamedTuple):
    tables: int
    bot: str
    #: 1 is the speed of a real evening. At 2 every pause is half as long.
    tempo: float
    seconds: float
    #: How long the bystander plays alone first.
    idle_seconds: float


class Figures(NamedTuple):
    #: The bystander's too.
    moves: int
    #: By the name of each of the server's processes.
    cpu_seconds: Counter[str]
    #: The share of the cores that the servers, their side processes and the clients kept busy.
    busy: float
    #: The share that other programs took. Times mean little unless it is near nothing.
    others: float
    megabytes: float
    questions: list[Question]
    #: A bystander's moves, without the crowd and with it.
    idle_ms: list[float]
    crowded_ms: list[float]

    @property
    def cpu_ms_per_move(self) -> float:
        return 1000 * self.cpu_seconds.total() / self.moves


@contextmanager
def _warm_server(program: list[str], tempo: float) -> Iterator[ServerProcess]:
    """One that has compiled its kernels and started its side processes."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(f"{folder}/t.db", program=program, pace=1 / tempo, **_UNLIMITED) as server,
    ):
        asyncio.run(_warm_up(server.url))
        yield server


async def _warm_up(url: str) -> None:
    # A stored hint, one from a book, which needs the kernels, and a fresh solve.
    for rules in ("dahua", "joker dice=1", "dice=4"):
        wanted = f'{{"name": "A", "bots": ["master"], "start": true, "rules": "{rules}"}}'
        made = await fetch(url, "POST", "/api/v1/tables", body=wanted)
        path = f"/page/tables/{made['code']}/hint"
        while (await fetch(url, "GET", path, token=made["token"]))["pending"]:  # noqa: ASYNC110
            await asyncio.sleep(0.5)
    diary = Diary()
    await (person := Person(url, 2, "master", 100, diary)).sit_down()
    playing = asyncio.create_task(person.play())
    while len(diary.moves) < _WARMING_MOVES or diary.asking:
        if len(diary.moves) >= _WARMING_MOVES:
            playing.cancel()
        await asyncio.sleep(0.1)
    playing.cancel()
    await person.leave()


async def _measure(server: ServerProcess, crowd: Crowd, aside: Executor) -> Figures:
    loop, diary, root = asyncio.get_running_loop(), Diary(), psutil.Process(server.process.pid)
    idle = await loop.run_in_executor(aside, bystander.delays_ms, server.url, crowd.idle_seconds)
    people = [Person(server.url, n, crowd.bot, crowd.tempo, diary) for n in range(crowd.tables)]
    for person in people:
        await person.sit_down()
    playing = [asyncio.create_task(person.play()) for person in people]
    await asyncio.sleep(_SETTLING_SECONDS)

    began, cpu, all_cpu = time.perf_counter(), _cpu_by_name(root), _cpu_by_name(psutil.Process())
    machine = _busy_seconds()
    crowded = await loop.run_in_executor(aside, bystander.delays_ms, server.url, crowd.seconds)
    ended, cpu = time.perf_counter(), _cpu_by_name(root) - cpu
    all_cpu = _cpu_by_name(psutil.Process()) - all_cpu
    machine, available = _busy_seconds() - machine, (ended - began) * len(os.sched_getaffinity(0))
    memory = sum(each.memory_full_info().pss for each in (root, *root.children(True))) / 1e6

    await asyncio.sleep(_IN_TIME_SECONDS)  # the crowd plays on while the last questions may count
    assert not any(task.done() for task in playing), "a table stopped playing"
    for task in (*playing, *diary.asking):
        task.cancel()
    await asyncio.gather(*(person.leave() for person in people))
    return Figures(
        moves=sum(began <= at < ended for at in diary.moves) + len(crowded),
        cpu_seconds=cpu,
        busy=all_cpu.total() / available,
        others=max(machine - all_cpu.total(), 0) / available,
        megabytes=memory,
        questions=[each for each in diary.questions if began <= each.asked_at < ended],
        idle_ms=idle,
        crowded_ms=crowded,
    )


async def _measure_all(
    servers: list[ServerProcess], crowd: Crowd, aside: Executor
) -> list[Figures]:
    """All at once, so that whatever else the machine does weighs on each alike."""
    return await asyncio.gather(*(_measure(server, crowd, aside) for server in servers))


def _cpu_by_name(root: psutil.Process) -> Counter[str]:
    """Side processes give themselves names."""
    seconds: Counter[str] = Counter()
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            name = process.name().removeprefix("dice ") if "dice" in process.name() else "others"
            seconds["server" if process is root else name] += sum(process.cpu_times()[:4])
    return seconds


def _busy_seconds() -> float:
    """Of the cores that this process may use, whoever kept them busy."""
    cores = psutil.cpu_times(percpu=True)
    return sum(sum(cores[n]) - cores[n].idle - cores[n].iowait for n in os.sched_getaffinity(0))


def _slow(delays: list[float]) -> float:
    """The 99th percentile."""
    return quantiles(delays, n=100, method="inclusive")[98]


def _ratios(now: list[Figures], before: list[Figures]) -> str:
    """Over all the repeats together."""

    def pooled(runs: list[Figures]) -> tuple[float, float, float]:
        cpu = sum(each.cpu_seconds.total() for each in runs) / sum(each.moves for each in runs)
        delays = [delay for each in runs for delay in each.crowded_ms]
        return cpu, median(delays), _slow(delays)

    cpu, middle, slow = (a / b for a, b in zip(pooled(now), pooled(before), strict=True))
    return f"CPU a move {cpu:.2f}, bystander's median {middle:.2f}, bystander's 99% {slow:.2f}"


def _row(name: str, crowd: Crowd, figures: Figures) -> str:
    cpu, asked = figures.cpu_ms_per_move, figures.questions
    idle, crowded = _slow(figures.idle_ms), _slow(figures.crowded_ms)
    in_time = sum(each.final_after <= _IN_TIME_SECONDS for each in asked)
    cells = [
        name,
        f"{figures.moves / crowd.seconds:.0f}",
        f"{figures.busy:.0%}",
        f"{cpu:.1f}",
        f"{idle:.1f}",
        f"{crowded:.1f}",
        f"{crowded / idle:.1f}",
        len(asked),
        f"{in_time / len(asked):.1%}" if asked else "",
        f"{figures.megabytes:.0f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def _details(name: str, figures: Figures) -> str:
    by_process = figures.cpu_seconds.most_common()
    cpu = ", ".join(f"{part} {1000 * seconds / figures.moves:.1f}" for part, seconds in by_process)
    sources = Counter(source for each in figures.questions for source in each.sources)
    shares = ", ".join(f"{source} {n / sources.total():.0%}" for source, n in sources.most_common())
    middle = f"{median(figures.idle_ms):.1f} ms idle, {median(figures.crowded_ms):.1f} crowded"
    return (
        f"{name}. CPU ms a move: {cpu}. Bystander's median: {middle}. "
        f"Figures for two players: {shares}. Other programs: {figures.others:.0%} of the cores."
    )


@click.command()
@click.option("--tables", default=300, show_default=True)
@click.option("--seconds", default=60.0, show_default=True, help="Measured, for each run.")
@click.option("--tempo", default=1.0, show_default=True, help="A factor on the speed of play.")
@click.option("--bot", "bots", multiple=True, default=("master", "shark"), show_default=True)
@click.option("--against", metavar="COMMIT", help="Also measure this commit, at the same time.")
@click.option("--repeats", default=1, show_default=True)
def main(
    tables: int, seconds: float, tempo: float, bots: list[str], against: str | None, repeats: int
) -> None:
    """Print the figures as a Markdown table."""
    print(
        "| Run | Moves a second | Cores busy | CPU ms a move | Bystander's 99% ms, idle"
        " | Crowded | × idle | Questions | Final in 2 s | MB |"
    )
    print("|---" * 10 + "|")
    programs = {f" at {against}": released_program(against)} if against else {}
    found: defaultdict[str, list[Figures]] = defaultdict(list)
    programs[""] = SHAIZHONG
    with ProcessPoolExecutor(len(programs), multiprocessing.get_context("spawn")) as aside:
        for bot in list(bots) * repeats:
            crowd = Crowd(tables, bot, tempo, seconds, seconds / 5)
            with ExitStack() as stack:
                servers = [stack.enter_context(_warm_server(p, tempo)) for p in programs.values()]
                measured = asyncio.run(_measure_all(servers, crowd, aside))
            for label, figures in zip(programs, measured, strict=True):
                found[bot + label].append(figures)
                print(_row(bot + label, crowd, figures), flush=True)
    print()
    for name, runs in found.items():
        print(*(_details(name, figures) for figures in runs), sep="\n")
    for bot in bots if against else ():
        print(f"{bot}, over {against}: {_ratios(found[bot], found[f'{bot} at {against}'])}")


if __name__ == "__main__":
    main()
