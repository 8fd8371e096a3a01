"""The solver's speed and memory, on one thread and two, and beside OpenSpiel's, in one run.

    python -m benchmarks.solver

Each of our times is from a fresh process, and covers all of ``solve``: tables, search, certificate
and the book's file. OpenSpiel is timed for its search alone. Run it on an idle Linux machine.
"""

import argparse
import bisect
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

#: Rules, and the exploitability to reach.
SOLVES = [
    ("dahua", 0.002),
    ("dahua fei=double", 0.005),
    ("joker dice=3,2", 0.005),
    ("joker dice=4", 0.025),
    ("shenzhen", 0.05),
]
PRESETS = ["dahua", "taiwan", "club", "joker", "guangdong", "shenzhen"]
OPENSPIEL_BATCH = 32


def compile_job() -> dict:
    started = time.perf_counter()
    from shaizhong.solver._search.coordinator import warm_up

    warm_up()
    return {"seconds": time.perf_counter() - started}


def solve_job(rules: str, target: float, threads: int | None) -> dict:
    from shaizhong.solver import solve

    compile_job()
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        solution = solve(rules, target=target, threads=threads, out=Path(folder, "a.book"))
        seconds = time.perf_counter() - started
    assert solution.stopped == "target"
    return {"seconds": seconds, "value": solution.book.guarantee.value}


def book_job(preset: str) -> dict:
    from shaizhong import Call, DaHua
    from shaizhong.solver import certify, find_book

    # The second seat's strategy is the larger.
    view = DaHua.deal(["13356", "23555"], preset).apply(0, Call(4, 3)).view(1)
    started = time.perf_counter()
    book = find_book(preset)
    book.policy(view)
    moved = time.perf_counter()
    certify(book)
    return {"first move": moved - started, "seconds": time.perf_counter() - moved}


def in_a_process(job, *arguments, repeats: int = 1) -> dict:
    command = [sys.executable, "-P", __file__, "--job", json.dumps([job.__name__, *arguments])]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    return runs[0] | {"seconds": statistics.median(run["seconds"] for run in runs)}


def openspiel_seconds(target: float) -> float:
    """Checking its exploitability is slow, so that is done seldom, and off the clock."""
    import pyspiel

    game, seconds = pyspiel.load_game("liars_dice"), 0.0
    solver = pyspiel.CFRPlusSolver(game)

    def is_there(step: tuple) -> bool:
        return pyspiel.exploitability(game, step[1]) <= target

    while True:
        steps = []
        for _ in range(OPENSPIEL_BATCH):
            started = time.perf_counter()
            solver.evaluate_and_update_policy()
            seconds += time.perf_counter() - started
            steps.append((seconds, solver.tabular_average_policy()))
        if is_there(steps[-1]):
            return steps[bisect.bisect_left(steps, True, hi=len(steps) - 1, key=is_there)][0]


def describe(ours: dict) -> str:
    low, high = ours["value"]
    return f"{ours['seconds']:.3f} s, {ours['megabytes']:.0f} MB, value {low:.5f} to {high:.5f}"


def on_one_thread_and_two(repeats: int) -> None:
    speedups = []
    for rules, target in SOLVES:
        two = in_a_process(solve_job, rules, target, 2, repeats=repeats)
        one = in_a_process(solve_job, rules, target, 1, repeats=repeats)
        speedups.append(one["seconds"] / two["seconds"])
        print(f"{rules} to {target}: {describe(two)}")
        print(f"  on one thread {one['seconds']:.3f} s: {speedups[-1]:.2f}x")
    print(f"geometric mean: {statistics.geometric_mean(speedups):.2f}x one thread's speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1, help="take the median of so many")
    parser.add_argument("--job", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        name, *arguments = options.job
        result = globals()[name](*arguments)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        print(json.dumps(result | {"megabytes": megabytes}))
        return

    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = folder
        first, later = (in_a_process(compile_job)["seconds"] for _ in range(2))
        print(f"importing and compiling: {first:.1f} s, and from the cache {later:.1f} s")

        on_one_thread_and_two(options.repeats)

        ours = in_a_process(solve_job, "openspiel dice=1", 0.001, None, repeats=3)
        theirs = openspiel_seconds(0.001)
        print(f"openspiel dice=1 to 0.001: {describe(ours)}")
        print(f"  OpenSpiel's CFR+ {theirs:.1f} s: {theirs / ours['seconds']:.0f}x")
        ours = in_a_process(solve_job, "openspiel dice=2", 0.001, None)
        print(f"openspiel dice=2 to 0.001: {describe(ours)}")

        for preset in PRESETS:
            book = in_a_process(book_job, preset)
            print(
                f"{preset}: first move {book['first move']:.2f} s, certify {book['seconds']:.1f} s"
            )


if __name__ == "__main__":
    main()
