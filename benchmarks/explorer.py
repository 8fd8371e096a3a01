"""The CPU time of a position at a full table: advice for one hand, and what every hand does.

    python -m benchmarks.explorer

Each table is asked about its first call, a round of ``card`` bots up to its last call, and its
longest line, in which every call is the lowest legal one. The slowest of them is given.
The two-player positions are the hardest known, and are timed once the solver is compiled.
"""

import time
from random import Random

from shaizhong import Call, DaHua
from shaizhong.bots import get_bot
from shaizhong.coach import advise, explore, read_position
from shaizhong.dice import roll

PRESETS = ("dahua", "club", "guangdong", "dudo")
#: The last has the most hands and the most calls to look at.
TABLES = [
    *((players, PRESETS) for players in (4, 8)),
    (8, ["opening=any reverse=yes open-many=yes"]),
    (8, ["opening=any reverse=yes open-many=yes dice=6"]),
]
#: The first is solved to the limit of a solve's work. The second does not settle even then.
HARDEST_FOR_TWO = [("shenzhen", "3x2, 3x4"), ("opening=any max-stake=8 dice=6", "1x2")]


def lines(players, rules):
    rng, start = Random(players), DaHua.start(players, rules)
    dealt = DaHua.deal([roll(start.dice_to_roll(0)[0], rng) for _ in range(players)], rules)
    yield dealt
    game = dealt
    while isinstance(move := get_bot("card").choose(game.view(game.turn), rng), Call):
        game = game.apply(game.turn, move)
        yield game
    game = dealt
    while len(calls := game.calling.legal_calls) > 6:
        game = game.apply(game.turn, calls[0])
    yield game


def seconds(work, *arguments, **options):
    began = time.process_time()
    work(*arguments, **options)
    return time.process_time() - began


def main():
    print("| Seats | Rules | Advice for one hand | Every hand |\n|---|---|---|---|")
    for players, all_rules in TABLES:
        one = every = 0
        for rules in all_rules:
            for game in lines(players, rules):
                calls, table = (
                    [move for _, move in game.history],
                    {"players": players, "rules": rules},
                )
                view = read_position(game.cups[game.turn], calls, **table)
                one = max(one, seconds(advise, view))
                every = max(every, seconds(explore, calls, **table))
        names = ", ".join(f"`{rules}`" for rules in all_rules)
        print(f"| {players} | {names} | {one:.2f} s | {every:.2f} s |", flush=True)
    two_players()


def two_players():
    explore("5x2, 6x2", rules="plain")
    for rules, calls in HARDEST_FOR_TWO:
        hand = roll(DaHua.start(2, rules).dice_to_roll(0)[0], Random(2))
        one = seconds(advise, read_position(hand, calls, players=2, rules=rules))
        # The solve is remembered, so its time is added back.
        every = one + seconds(explore, calls, rules=rules)
        print(f"| 2 | `{rules}`, after {calls} | {one:.2f} s | {every:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
