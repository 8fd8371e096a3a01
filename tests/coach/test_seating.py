"""The names before the calls."""

import json

import pytest

from shaizhong.coach._internal import read_named_position
from shaizhong.notation import replay
from tests.support.terminal import run

USUAL = ("Lan", "Ah Ming", "小王")
#: These warn of names that a record lacks, and not of the seats.
UNKNOWN = ("nobody_named", "not_in_record")


def seated(calls, players, usual=()):
    names = ", ".join(f'"{name}"' for name in usual)
    past = replay(f'players: {names}\n"{usual[0]}" rolls 13356') if usual else None
    _, names, warnings = read_named_position(
        "13356", calls, players=players, rules="opening=any", past=past
    )
    return names, [warning.code for warning in warnings if warning.code not in UNKNOWN]


@pytest.mark.parametrize(
    ("calls", "usual", "names"),
    [
        ("3x3 4x3", (), (None, None, None)),
        ("A: 3x3, 4x3, me: 4x4, a: 5x3 B: 6x3", (), ("A", "B", None)),
        ('"Ah Ming": 3x3, Bo: 4x3, Lan:', (), ("Ah Ming", "Bo", "Lan")),
        ("ah ming: 3x3", USUAL, ("Ah Ming", "小王", "Lan")),
        ("三个三小王：四个三", USUAL, ("Ah Ming", "小王", "Lan")),
        ("Alan: 3x3, 老小王: 4x3", USUAL, ("Alan", "老小王", None)),
        ("Lan:", USUAL, USUAL),
        ("3x3", USUAL, (None, None, None)),
    ],
)
def test_names_say_who_sits_where(calls, usual, names):
    assert seated(calls, 3, usual) == (names, [])


@pytest.mark.parametrize(
    ("calls", "players", "warning"),
    [
        ("A: 3x3, B: 4x3, C: 5x3", 2, "seat_named_twice"),
        ("A: 3x3, B: 4x3, A: 5x3, B: 6x3", 4, "name_in_two_seats"),
        ("A: 3x3, A: 4x3", 2, "name_in_two_seats"),
        ("A: 3x3, 我: 4x3", 2, "not_your_seat"),
        ("Lan: 3x3, 小王: 4x3", 3, "not_usual_order"),
    ],
)
def test_names_that_contradict_the_seats_are_warned_of(calls, players, warning):
    assert seated(calls, players, USUAL)[1] == [warning]


def test_the_warning_goes_to_standard_error_and_the_advice_is_still_given():
    calls = "Bo: 5x3, Lan: 6x3, Bo: 7x3"
    result = run("advise", "--dice", "13356", "--calls", calls, "--players", 4, "--json")
    found = json.loads(result.stdout)
    assert found["moves"]
    assert "Bo would sit in two of them" in result.stderr
    assert " ".join(result.stderr.split()) == found["warnings"][0]
