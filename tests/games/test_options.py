from random import Random

import pytest

from shaizhong.errors import BadRules
from shaizhong.games import ChuHongRules, DaHua, DaHuaRules, parse_rules
from tests.mixes import random_rules


def test_a_preset_takes_overrides():
    rules = DaHuaRules.parse("club opening=players+1")
    assert rules == DaHuaRules(zhai=False, fei="never", straight="reshake")
    assert ChuHongRules.parse("turns=5") == ChuHongRules(reading="modern", ante=10, turns=5)


@pytest.mark.parametrize("preset", DaHuaRules.PRESETS)
def test_a_preset_is_written_as_its_name(preset):
    assert str(DaHuaRules.parse(preset)) == preset


@pytest.mark.parametrize(
    "text",
    [
        "JOKER Max-Stake = 2 , dice=2, 1",
        "joker，max_stake＝２、dice=2，1",
        "\tjoker  dice=2,1;max-stake=2 ",
    ],
)
def test_rules_are_read_as_people_type_them(text):
    assert str(DaHuaRules.parse(text)) == "joker max-stake=2 dice=2,1"


def test_written_rules_read_back():
    rng = Random(1)
    for _ in range(300):
        rules, _ = random_rules(rng)
        assert DaHuaRules.parse(str(rules)) == DaHuaRules.parse(rules.in_full()) == rules


@pytest.mark.parametrize(
    ("game", "text", "code"),
    [
        ("poker", "", "unknown_game"),
        ("dahua", "clubs", "unknown_preset"),
        ("dahua", "club taiwan", "not_an_option"),
        ("dahua", "turns=5", "unknown_option"),
        ("dahua", "zhai=1", "option_value"),
        ("dahua", "max-stake=3", "option_value"),
        ("dahua", "max-stake=yes", "option_value"),
        ("dahua", "dice=7", "option_range"),
        ("dahua", "dice=2,0", "option_range"),
        ("dahua", "fei=never fei=double", "option_twice"),
        ("dahua", "club dice=4", "needs_five_dice"),
        ("dahua", "five-bonus=yes sides=5", "needs_five_dice"),
        ("dahua", "dice=1", "no_first_call"),
        ("dahua", "dice=1 opening=cantonese wild=always", "no_first_call"),
        ("zuilu", "turns=0", "option_range"),
        ("zuilu", "ante=3", "unknown_option"),
        ("honghei", "x=1", "no_options"),
        ("chuhong", "ante=-1", "option_range"),
        ("chuhong", "ante=" + "9" * 5000, "too_long"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_rules_name_their_cause(game, text, code):
    with pytest.raises(BadRules) as refused:
        parse_rules(game, text)
    assert refused.value.code == code
    assert str(refused.value)


def test_keyword_options_are_checked_too():
    with pytest.raises(BadRules, match="It takes plus-two, double, never"):
        DaHuaRules(fei="twice")


@pytest.mark.parametrize(("players", "rules"), [(1, ""), (13, ""), (3, "joker dice=2,1")])
def test_the_table_must_fit_the_rules(players, rules):
    with pytest.raises(BadRules):
        DaHua.start(players, rules)


def test_an_error_quotes_text_harmlessly():
    with pytest.raises(BadRules) as refused:
        DaHuaRules.parse("\x1b[2j{choices}" + "x" * 500)
    assert "\ufffd[2j{choices}" in str(refused.value)
    assert len(str(refused.value)) < 250
