"""Exact odds, as fractions."""

from shaizhong.odds._calls import call_chance
from shaizhong.odds._throws import expected_throw, expected_turn, kind_chances, throw_chances

__all__ = ["call_chance", "expected_throw", "expected_turn", "kind_chances", "throw_chances"]
