"""How long the coach takes over a move, by the source of its figures.

    python benchmarks/coach.py [--rounds N]

It advises both seats of rounds between ``master`` and ``novice``, then all seats at a table of
twelve. Times are CPU time on one thread, once the solver is compiled and the book is open.
"""

import argparse
import time
from collections import defaultdict
from random import Random
from statistics import median

from shaizhong import DaHua
from shaizhong.bots import get_bot
from shaizhong.coach import advise, read_position
from shaizhong.dice import roll


def views(players, rounds):
    rng, bots = Random(1), [get_bot("master"), get_bot("novice")]
    for number in range(rounds):
        game = DaHua.deal([roll(5, rng) for _ in range(players)], starter=number % players)
        while not game.over:
            yield (view := game.view(game.turn))
            game = game.apply(game.turn, bots[game.turn % 2].choose(view, rng))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    for calls in ("", "4x5 5x5", "9x5"):
        advise(read_position("13356", calls))

    seconds = defaultdict(list)
    for view in [*views(2, rounds), *views(12, rounds)]:
        start = time.process_time()
        source = advise(view).source
        seconds[source].append(time.process_time() - start)
    for source, times in seconds.items():
        typical, most = 1000 * median(times), 1000 * max(times)
        print(f"{source:9}{len(times):5} moves, median {typical:6.1f} ms, longest {most:6.1f} ms")


if __name__ == "__main__":
    main()
