"""A record ten times as long takes about ten times as long to read, and to write.

python benchmarks/records.py
"""

import argparse
import time
from collections.abc import Callable
from random import Random
from typing import Any

from shaizhong.bots import get_bot
from shaizhong.bots._simulation import play_out
from shaizhong.games import DaHua, parse_rules, start_game
from shaizhong.notation import Entry, Record, Round, replay, write_record

PLAYERS = ("小王", "小李", "Ana", "Bo")
RULES = {"dahua": "guangdong", "zuilu": "turns=1000000", "chuhong": "turns=1000000 ante=1000000"}
#: Above this, ten times the length is no longer about ten times the time.
WORST_RATIO = 13


def record_of(game_name: str, entries: int) -> Record:
    """Many rounds of Da Hua, or one long game of the others, played by bots."""
    rules = parse_rules(game_name, RULES[game_name])
    rng, bots, rounds, starter = Random(1), [get_bot("odds")] * len(PLAYERS), [], 0
    while entries:
        played = []
        for seat, move, dice, game in play_out(start_game(rules, 4, starter=starter), bots, rng):
            played.append(Entry(seat, move, dice))
            entries -= 1
            if not entries or game.over:
                break
        rounds.append(Round(rules, PLAYERS, tuple(played), starter))
        if isinstance(game, DaHua) and game.result:
            starter = game.result.loser
    return Record(tuple(rounds))


def least_seconds(run: Callable[[Any], object], batches: list[list], repeats: int) -> list[float]:
    """Each batch's best CPU time. They take turns, so a busy spell falls on all of them."""
    best = [float("inf")] * len(batches)
    for _ in range(repeats):
        for at, batch in enumerate(batches):
            started = time.process_time()
            for each in batch:
                run(each)
            best[at] = min(best[at], time.process_time() - started)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--entries", type=int, default=5000, help="in the shorter record")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    print("game     job    short (s)  long (s)  ratio  long (MB)")
    worst = 0.0
    for game in RULES:
        records = [record_of(game, args.entries * times) for times in (1, 10)]
        files = [write_record(record).encode() for record in records]
        for job, run, inputs in (("read", replay, files), ("write", write_record, records)):
            # Ten of the short against one of the long, so that both are timed over a like span.
            batches = [inputs[:1] * 10, inputs[1:]]
            ten_short, long = least_seconds(run, batches, args.repeats)
            short = ten_short / 10
            worst = max(worst, long / short)
            size = len(files[1]) / 1e6
            print(f"{game:8} {job:6} {short:9.3f} {long:9.3f} {long / short:6.1f} {size:10.2f}")
    raise SystemExit(worst > WORST_RATIO)


if __name__ == "__main__":
    main()
