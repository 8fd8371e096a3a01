"""Seeded evenings of commands in any order, from anybody."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import pairwise, product
from random import Random

import pytest

from shaizhong._table import Position, Table, play_clock
from shaizhong._table.state import read_checkpoint, write_checkpoint
from shaizhong.errors import ShaizhongError
from shaizhong.notation import replay
from tests.mixes import random_rules
from tests.support.bench import CODE, Bench
from tests.support.commands import PEOPLE, any_command, legal_command
from tests.support.terminal import fields, printed

#: What an evening starts with. Cups are small so that matches get finished.
FIRST_RULES = [
    "dahua",
    "dudo dice=2",
    "reverse=yes open-many=yes max-stake=2 starter=winner",
    "opening=any lose=die dice=2 exact=yes reverse=yes open-many=yes starter=next",
]


def evening(seed, steps=300):
    rng = Random(seed)
    rules, spoken = FIRST_RULES[seed % len(FIRST_RULES)], seed % 5 == 4
    bench = Bench(PEOPLE[:3], seed=seed, bots=["odds"], rules=rules, spoken=spoken)
    for _ in range(steps):
        bench.now += rng.randrange(4000)
        who = rng.choice(PEOPLE)
        kind, fields = legal_command(bench.view, bench.you(who), rng) or any_command(rng)
        if rng.random() < 0.3:
            kind, fields = any_command(rng)
        if kind == "configure" and rng.random() < 0.5:
            fields = {"game": "dahua", "rules": str(random_rules(rng)[0])}
        if kind == "answer_claim" and bench.table.claims:
            fields["claim"] = bench.table.claims[0].claim
        try:
            bench.send(who, kind, **fields)
        except ShaizhongError as refusal:
            refusal.message()
        if rng.random() < 0.3:
            bench.let_bots_move()
            bench.transact(play_clock)
        yield bench


def seeds(count):
    """The first two are quick tests."""
    return [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, count))]


@pytest.mark.parametrize("seed", seeds(25))
def test_the_log_the_checkpoint_the_screens_and_the_record_all_agree(seed):
    follower = Position(Table(CODE))
    for step, bench in enumerate(evening(seed)):
        follower = follower.after(bench.entries[follower.seq :])
        assert follower == bench.position
        if seed < 12 and step % 120 == 59:
            check_that_the_screens_and_replay_tally_alike(bench)
    if seed < 12:
        check_that_the_screens_and_replay_number_rounds_alike(bench)
    if seed % 2:
        check_that_each_round_of_a_match_is_dealt_from_the_last_that_counts(bench)
    assert bench.table.round_number > 1
    assert bench.reread() == bench.position
    checkpoint = read_checkpoint(write_checkpoint(bench.table))
    assert Position(checkpoint, seq=follower.seq).after([]) == bench.position

    bench.send(bench.table.players[bench.table.host].token_hash, "end")
    tallied = Counter()
    for game in bench.table.tally:
        for name, (won, lost) in bench.tally(game).items():
            tallied.update({(name, "won"): won, (name, "lost"): lost})
    for reader in (None, PEOPLE[1]):
        totals = replay(bench.record(reader)).totals.items()
        read = {(name, side): getattr(s, side) for name, s in totals for side in ("won", "lost")}
        assert +Counter(read) == +tallied


def check_that_the_screens_and_replay_tally_alike(bench):
    shown = defaultdict(Counter)
    for tally in bench.view["tallies"]:
        for row, field in product(tally["rows"], ("won", "lost", "matches_won")):
            name = bench.table.players[row["player"]].name
            shown[tally["game"], tally["unit"]][name, field] += row[field]
    replayed = {
        (tally["game"], tally["unit"]): {
            (name, field): figure
            for name, score in tally["totals"].items()
            for field, figure in (score | {"matches_won": tally["matches_won"][name]}).items()
        }
        for tally in fields("replay", "-", typed=bench.record())["tallies"]
    }
    assert {key: dict(figures) for key, figures in shown.items()} == replayed


def check_that_the_screens_and_replay_number_rounds_alike(bench):
    record = bench.record()
    rounds = bench.history().rounds
    lines = re.findall(r"^Round (\d+): (.*)", printed("replay", "-", typed=record), re.MULTILINE)
    numbered = [(int(number), story.startswith("Void")) for number, story in lines]
    assert numbered == [(round_.ordinal, round_.void) for round_ in rounds if round_.ordinal]


def check_that_each_round_of_a_match_is_dealt_from_the_last_that_counts(bench):
    rounds = bench.history().rounds
    counted = [round_ for round_ in rounds if not round_.void]
    assert any(round_.start.match for round_ in rounds)
    for before, round_ in pairwise(counted):
        if (standing := round_.start.match) and standing.rounds:
            assert standing == before.end.match
            held = dict(zip(standing.players, standing.dice, strict=True))
            dealt = {player: len(round_.latest_dice(player)) for player in round_.players}
            assert dealt == {player: dice for player, dice in held.items() if dice}

    def standing_of(rules):
        return sorted(getattr(rules, "dice_left", ())), getattr(rules, "palifico_round", False)

    read = [round_ for round_ in replay(bench.record()).record.rounds if not round_.void]
    played = [round_ for round_ in counted if round_.moves]
    assert [standing_of(r.rules) for r in read] == [standing_of(r.rules) for r in played]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_the_moves_that_a_seat_is_offered_are_the_ones_accepted(seed):
    for bench in evening(seed, steps=40):
        round_ = bench.round
        if not round_ or round_["game"] != "dahua" or round_["spoken"]:
            continue
        calls = [f"{q}x{f}{z}" for q in range(1, 12) for f in range(2, 7) for z in ("", " zhai")]
        calls += [f"{call} reverse" for call in calls]
        for who in PEOPLE[:3]:
            you, accepted = bench.you(who), set()
            for move in [
                *calls,
                "open",
                "pi",
                "give up",
                "roll",
                "keep",
                "exact",
                "open 2",
                "open 3",
                "open 4",
            ]:
                before = bench.position
                with suppress(ShaizhongError):
                    bench.send(who, "move", move=move)
                    accepted.add(move)
                    bench.position = before
            offered = {
                f"{quantity}x{lowest.partition('x')[2]}"
                for lowest in you["calls"] + you["reversals"]
                for quantity in range(int(lowest.partition("x")[0]), round_["most"] + 1)
            }
            assert accepted == (offered & set(calls)) | set(you["actions"])
