"""Under any mix of rules, at any stage of a match, every command gives sound figures."""

from random import Random

import pytest

from shaizhong import Action, Call, DaHua
from shaizhong.coach import advise, review, tells
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Entry, Record, Round, write_record
from tests.coach.test_advice import check
from tests.mixes import random_play, random_round_rules
from tests.support.terminal import fields, printed

SEEDS = range(16)


def played(seed):
    """A round of random play, and the view of each seat that could speak at each point."""
    rng = Random(f"coach {seed}")
    rules, players = random_round_rules(rng)
    while players > 6:  # the ranges are slow
        rules, players = random_round_rules(rng)
    steps = list(random_play(DaHua.start(players, rules), rng))
    entries = tuple(Entry(*step[:3]) for step in steps if step[1] is not Action.KEEP)
    games = [game for *_, game in steps if not game.view(None).shaking]
    views = [game.view(seat) for game in games for seat in game.actors]
    return Round(rules, tuple("ABCDEF"[:players]), entries), views, rng


@pytest.mark.parametrize("seed", SEEDS)
def test_typed_advice_is_the_advice_for_the_real_view(seed):
    round_, views, rng = played(seed)
    for view in rng.sample(views, min(len(views), 1)):
        move = rng.choice(view.legal_moves)
        advice = advise(view, also=[move], solve=False)
        check(advice)
        assert {choice.move for choice in advice.moves} <= {*view.legal_moves, None}
        # A straight that was shown cannot be typed, and nor can a pi out of turn.
        if view.straights or view.calling.challenger is not None:
            continue
        typed = ["--dice", "".join(map(str, view.dice)), "--seat", view.seat + 1, "--quick"]
        typed += ["--calls", ", ".join(str(said) for _, said in view.history), "--also", move]
        typed += ["--rules", round_.rules, "--players", view.players]
        wins = [choice["win"] for choice in fields("advise", *typed)["moves"]]
        assert wins == pytest.approx([choice.win for choice in advice.moves])


@pytest.mark.parametrize("seed", SEEDS)
def test_every_move_is_reviewed_and_counted_for_tells(seed):
    round_, _, _ = played(seed)
    record, made = Record((round_,)), [e.move for e in round_.entries if e.move not in SHAKES]
    judged = review(record, solves=0).moves
    assert [move.move for move in judged] == made
    for move in judged:
        assert move.cost >= 0
        assert move.grade == "good" or move.best != move.move
        assert isinstance(move.move, Call) or move.advice.choice(move.move).reasons
        check(move.advice)
    assert [habits.rounds for habits in tells(record).values()] == [1] * len(round_.players)
    language = ("en", "zh-Hans", "zh-Hant")[seed % 3]
    printed("review", "-", "--solves", 0, "--lang", language, typed=write_record(record))
