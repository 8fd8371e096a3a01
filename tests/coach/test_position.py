"""The calls so far, as people type them."""

import pytest

from shaizhong import Action, Call
from shaizhong.coach import read_position
from tests.support.refusal import refused


def moves(calls, **options):
    return ", ".join(str(move) for _, move in read_position("13356", calls, **options).history)


@pytest.mark.parametrize(
    "calls",
    [
        "3x3, 3x5, 4x5",
        "3x3,3x5,4x5,",
        "3x3 3x5 4x5",
        "33 35 45",
        "3 3 3 5 4 5",
        "3 x 3 3 x 5 4 x 5",
        "3x3; 3x5 / 4x5",
        "3x3 -> 3x5 → 4x5",
        "3x3 - 3x5 - 4x5",
        "3x3\n3x5\r\n4x5\n",
        "three 3s three fives one more",
        "Three 3s, then three 5s and then four 5s.",
        "3x3 3x5 +1",
        "三个三，三个五、四个五。",
        "三个三三个五四个五",
        "3个3 3個5加一",
        "３ｘ３，３ｘ５，４ｘ５",
        "san ge san san ge wu si ge wu",
        "A: 3x3, B: 3x5 A: 4x5",
        "小王：三个三；我：三个五；小王：四个五",
        ["3x3", Call(3, 5), "加一"],
    ],
)
def test_every_way_of_listing_calls_reads_alike(calls):
    assert moves(calls) == "3x3, 3x5, 4x5"


@pytest.mark.parametrize(
    ("calls", "rules", "read"),
    [
        ("", "", ""),
        (" , ", "", ""),
        ("3x3 zhai 4x3 6x3 fei", "", "3x3 zhai, 4x3 zhai, 6x3"),
        ("三个三斋五个四飞", "", "3x3 zhai, 5x4"),
        ("3x3 pi pi back pi", "max-stake=8", "3x3, pi, pi, pi"),
        ("1x1 2x1", "joker", "1x1, 2x1"),
        ("3x3 pi 反劈", "max-stake=4", "3x3, pi, pi"),
        ("十个三十个四", "", "10x3, 10x4"),
    ],
)
def test_each_call_is_read_in_its_place(calls, rules, read):
    assert moves(calls, rules=rules) == read


def test_the_asker_is_next_to_speak_and_sees_only_their_own_dice():
    view = read_position("⚀⚂⚂⚄⚅", "5x2 5x3", players=4, rules="taiwan")
    assert (view.seat, view.dice, view.cups, view.shaking) == (2, (1, 3, 3, 5, 6), None, ())
    assert Action.OPEN in view.legal_moves
    assert read_position("6", "1x2", rules="joker dice=2,1,3").players == 3


@pytest.mark.parametrize(
    ("code", "dice", "calls", "options"),
    [
        ("dice_count", "1335", "", {}),
        ("no_such_face", "13357", "", {}),
        ("unreadable_move", "13356", "3x3, banana", {}),
        ("unreadable_move", "13356", "3x3 不开", {}),
        ("no_face", "13356", "3x3, four", {}),
        ("call_too_low", "13356", "3x5 3x3", {}),
        ("advice_too_late", "13356", "3x3, open", {}),
        ("round_over", "13356", "3x3, open, 4x3", {}),
        ("player_count", "13356", "", {"players": 13}),
        ("calls_too_long", "13356", "3x3 " * 3000, {}),
    ],
)
def test_a_fault_is_named(code, dice, calls, options):
    with refused(code):
        read_position(dice, calls, **options)
