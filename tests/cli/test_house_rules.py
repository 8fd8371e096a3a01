"""Matches, reversals, several duels and exact calls in the terminal."""

import re
from pathlib import Path
from random import Random

import pytest

from shaizhong.notation import replay
from tests.mixes import random_rules
from tests.support.terminal import complaint, fields, printed

RECORDS = Path(__file__).parents[1] / "data" / "records"
THREE_PEOPLE = ("play", "dahua", "--name", "A", "--name", "B", "--name", "C", "--seed", 1)


def duel(loser, winner, stake, count):
    return {"loser": loser, "winner": winner, "stake": stake, "count": count}


def test_replay_gives_each_duel_and_the_last_calls_by_itself():
    rounds = fields("replay", RECORDS / "reverse-and-open-many.txt")["rounds"]
    assert rounds == [
        {"loser": "B", "stake": 2, "count": 5, "duels": [duel("B", "A", 2, 5)]},
        {
            "loser": "C",
            "stake": 1,
            "count": 5,
            "duels": [duel("C", "A", 1, 5), duel("A", "B", 1, 5)],
        },
    ]
    told = printed("replay", RECORDS / "reverse-and-open-many.txt")
    assert "B called four 5s. A opened that too. The count was 5. A lost 1." in told


def test_replay_of_a_right_exact_call():
    result = fields("replay", RECORDS / "dudo.txt")
    right = {"loser": None, "stake": 0, "count": 5, "duels": [duel(None, None, 0, 5)]}
    assert (result["rounds"][1], result["matches"]) == (right, [])
    told = printed("replay", RECORDS / "dudo.txt")
    assert "C took back a die." in told
    assert told.count("rules:") == 1


def test_replay_counts_the_dice_really_lost_and_only_matches_that_stand():
    match = "A 1x2, B 劈, A 开, A喝\n"
    text = f"game: dahua\nrules: lose=die dice=1 max-stake=2\nplayers: A B\n{match}{match}void\n"
    result = fields("replay", "-", typed=text)
    assert (result["matches"], result["totals"]["A"]) == ([{"winner": "B"}], {"won": 0, "lost": 1})
    assert printed("replay", "-", typed=text).count("B won the match.") == 1


@pytest.mark.parametrize(
    ("rules", "fraction", "exact"),
    [
        ("dudo dice-left=1,1,1", "5/9", "4/9"),
        ("dudo dice-left=1,1,1 palifico-round=yes", "11/36", None),
        ("dudo dice-left=2,1", "5/9", None),
    ],
)
def test_odds_at_a_stage_of_a_match(rules, fraction, exact):
    result = fields("odds", "dahua", "--dice", 3, "--call", "2x3 reverse", "--rules", rules)
    assert (result["fraction"], result.get("exact_fraction")) == (fraction, exact)


def test_odds_asks_for_the_dice_that_are_left():
    assert "dice-left=" in complaint("odds", "dahua", "--dice", 35, "--call", 23, "--rules", "dudo")


def test_play_shows_the_direction_and_each_duel():
    typed = "4x3\n6x3 reverse\n7x4\n8x4\n通杀\n"
    shown = printed(*THREE_PEOPLE, "--rules", "reverse=yes open-many=yes", typed=typed)
    assert "To turn play round, at least: 6x2 reverse." in shown
    assert "Play now goes A → C → B. A loser pays 1 more." in shown
    assert "“open 2” opens C, A." in shown
    assert re.findall(r"(\w) lost 2\.", shown) == ["C", "A"]


def test_a_person_says_exact_out_of_turn_and_may_not_once_out():
    shown = printed(*THREE_PEOPLE, "--rules", "dudo dice=1", typed="3x6\nC: 刚好\nC: 1x2\n")
    assert "A called three 6s. C said exact." in shown
    assert "Out, and watching: C." in shown
    assert "C has no dice left" in shown


def test_a_person_who_is_out_watches_without_secrets_and_plays_the_next_match(tmp_path):
    path = tmp_path / "match.txt"
    args = ("play", "dahua", "--bots", 3, "--rules", "dudo dice=2", "--seed", 1, "--save", path)
    shown = printed(*args, typed="8x6\n7x6\n")
    playing, watching, next_match = re.split("You lost the last die.|won the match.", shown)
    assert "A palifico round." in playing
    assert "Out, and watching: You." in watching
    assert "Your dice" not in watching
    assert "You (2)" in next_match
    assert path.read_text("utf-8").count("players:") == 1
    assert len(fields("replay", path)["matches"]) == 1


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("dahua", ["3x4 zhai", "5x4 fei"]),
        ("dudo", ["exact", "palifico"]),
        ("taiwan", []),
        ("zhai=no max-stake=2", ["5x4 fei", "pi, give up"]),
        ("fei=never reverse=yes open-many=yes", ["3x4 zhai", "reverse", "open 2"]),
    ],
)
def test_help_names_only_the_moves_of_these_rules(rules, named):
    shown = printed(*THREE_PEOPLE, "--rules", rules, typed="help\n").partition("> help")[2]
    moves = ("3x4 zhai", "5x4 fei", "pi, give up", "exact", "palifico", "reverse", "open 2")
    assert [move for move in moves if move in shown] == named
    assert all(always in shown for always in ("three 4s", "+1", "lift the cups", "look at your"))


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_is_played_and_its_record_gives_the_same_result(seed, tmp_path):
    rules, players = random_rules(Random(seed))
    path, language = tmp_path / "record.txt", ("en", "zh-Hans", "zh-Hant")[seed % 3]
    lowest = "".join(f"{quantity}x2\n" for quantity in range(1, 20))
    args = ("play", "dahua", "--rules", rules, "--bots", players - 1, "--bot", "random")
    options = ("--seed", seed, "--rounds", 6, "--save", path, "--lang", language)
    result = fields(*args, *options, typed=f"通杀\n{lowest}" * 40)
    assert len(result["rounds"]) == len(replay(path.read_bytes()).record.rounds) == 6
    assert fields("replay", path) == result
    assert printed("replay", path, "--lang", language)


@pytest.mark.parametrize("outcome", ["C loses", "count 3"])
def test_a_duel_lost_with_no_dice_left_is_not_told_as_losing_none(outcome):
    head = "game: dahua\nrules: lose=die dice=1 open-many=yes opening=any\nplayers: A, B, C\n"
    told = printed("replay", "-", typed=f"{head}A: 1x3\nB: 2x3\nC: open 2\n" + f"{outcome}\n" * 2)
    assert "C lost 1 die." in told
    assert "C lost, with no dice left to give." in told
