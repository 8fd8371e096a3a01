"""The one meaning of a bluff."""

import pytest

from shaizhong import Call, DaHuaRules
from shaizhong.dice import read_dice
from shaizhong.odds._internal import is_bluff


@pytest.mark.parametrize(
    ("rules", "hand", "call", "bluff"),
    [
        ("", "22456", Call(4, 3), True),
        ("", "12456", Call(4, 3), True),
        ("", "13456", Call(4, 3), False),
        ("", "33334", Call(10, 3), False),
        ("", "11456", Call(3, 3, True), True),
        ("", "23456", Call(3, 3, True), False),
        ("plain", "23456", Call(3, 3), False),
        ("joker", "12456", Call(3, 1), False),
        ("club", "22356", Call(1, 3), False),
        ("shenzhen", "13456", Call(4, 3), True),
        ("dice=6", "224563", Call(4, 3), True),
        ("dice=4", "2234", Call(4, 3), False),
        ("dice=2", "24", Call(3, 3), True),
    ],
)
def test_a_bluff_is_a_call_with_little_in_hand(rules, hand, call, bluff):
    assert is_bluff(DaHuaRules.parse(rules), read_dice(hand), call) is bluff
