"""How often ``tells`` finds a planted habit, and how often it accuses ``master``.

    python -m benchmarks.tells found [--records N] [--seed S]
    python -m benchmarks.tells late [--records N] [--seed S]
    python -m benchmarks.tells false-alarms [--records N] [--seed S]
    python -m benchmarks.tells house-rules [--records N] [--seed S]

``late`` seats the player who opens late among bar players, who leave more calls worth opening.
The last is false alarms again, under reversing, opening several and losing dice.
Every record has 150 rounds, and holds only the dice that a watcher was shown.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import cycle, islice
from random import Random

from benchmarks.changing_unseen_styles import STYLES
from benchmarks.tells_players import PLANTED
from shaizhong.bots import get_bot
from shaizhong.bots._arena import interval
from shaizhong.coach._internal import habits_in
from shaizhong.notation._internal import as_seen
from tests.support.evenings import evening, without_dice

ROUNDS = 150
#: Seats, rules, and whether any dice are known.
SOUND_TABLES = [
    (4, "dahua", True),
    (2, "dahua", True),
    (4, "shenzhen", True),
    (2, "guangdong", True),
    (4, "dahua", False),
    (2, "dahua", False),
]
HOUSE_RULE_TABLES = [
    (4, "dudo", True),
    (4, "reverse=yes open-many=yes", True),
    (4, "shenzhen lose=die exact=yes reverse=yes open-many=yes", True),
    (2, "dudo", True),
    (4, "dudo", False),
]


def habits(rounds, name, *, dice=True):
    seen = [as_seen(round_, None) if dice else without_dice(round_) for round_ in rounds]
    return [tell.habit for tell in habits_in([seen], [name])[name].tells]


def rate(hits, trials):
    low, high = interval(Counter({(1, 1): hits, (0, 1): trials - hits}))
    return f"{hits} of {trials} ({low:.0%} to {high:.0%})"


def found(records, seed):
    """Each way of writing a habit sits in turn among odds bots, masters, and the other habits."""
    everybody = [player for ways in PLANTED.values() for player in ways.values()]
    for habit, ways in PLANTED.items():
        misses = Counter()
        for number, way in enumerate(islice(cycle(ways), records)):
            company = ("odds", "habits", "master")[number // len(ways) % 3]
            name = f"{seed} {habit} {number}"
            mixed = company == "habits"
            others = Random(name).sample(everybody, 3) if mixed else [get_bot(company)] * 3
            if habit not in habits(evening([ways[way], *others], ROUNDS, name), "A"):
                misses[f"{way}, among {company}"] += 1
        print(f"{habit:14}{rate(records - misses.total(), records)}", dict(misses), flush=True)


def late(records, seed):
    [player], hits = PLANTED["opens-late"].values(), 0
    for number in range(records):
        name = f"{seed} late {number}"
        others = [style() for style in Random(name).sample(STYLES, 3)]
        hits += "opens-late" in habits(evening([player, *others], ROUNDS, name), "A")
    print(f"opens-late    {rate(hits, records)}")


def false_alarms(records, seed, tables=SOUND_TABLES):
    for players, rules, dice in tables:
        # Guessing at cups is about eight times the work.
        count, reports = records if dice else max(records // 4, 1), []
        for number in range(count):
            name = f"{seed} {players} {rules} {dice} {number}"
            rounds = evening([get_bot("master")] * players, ROUNDS, name, rules)
            reports += [habits(rounds, player, dice=dice) for player in rounds[0].players]
        label = f"{players} seats, {rules}{'' if dice else ', no dice'}"
        accused = [report for report in reports if report]
        print(f"{label:25} {rate(len(accused), len(reports))}", accused, flush=True)


def main():
    jobs = {"found": found, "late": late, "false-alarms": false_alarms}
    jobs["house-rules"] = partial(false_alarms, tables=HOUSE_RULE_TABLES)
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--records", type=int, default=24)
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    jobs[arguments.job](arguments.records, arguments.seed)


if __name__ == "__main__":
    main()
