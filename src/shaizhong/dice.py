"""Dice: reading them, rolling them, and listing every hand."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import combinations_with_replacement
from math import factorial, prod
from random import Random
from typing import TypeAlias

from shaizhong.errors import Unreadable

__all__ = ["all_hands", "read_dice", "roll"]

Dice: TypeAlias = tuple[int, ...]

_FACES = {
    char: face
    for faces in ("123456", "⚀⚁⚂⚃⚄⚅", "一二三四五六")
    for face, char in enumerate(faces, 1)
} | {"幺": 1}
_SEPARATORS = re.compile(r"[\s,、;./·()\[\]。\-\ufe0e\ufe0f]+")


def read_dice(dice: str | Iterable[int]) -> Dice:
    """Dice from numbers, or from text such as ``13356``, ``1,3,3,5,6`` or ``⚀⚂⚂⚄⚅``."""
    if not isinstance(dice, str):
        faces = tuple(dice)
        for face in faces:
            if face not in (1, 2, 3, 4, 5, 6):
                raise Unreadable("no_such_face", face=repr(face))
        return tuple(map(int, faces))
    chars = _SEPARATORS.sub("", unicodedata.normalize("NFKC", dice))
    if not chars:
        raise Unreadable("unreadable_dice", text=dice)
    for char in chars:
        if char.isdigit() and char not in _FACES:
            raise Unreadable("no_such_face", face=char)
        if char not in _FACES:
            raise Unreadable("unreadable_dice", text=dice)
    return tuple(_FACES[char] for char in chars)


def roll(count: int, rng: Random, sides: int = 6) -> Dice:
    """Roll ``count`` dice. Pass ``random.SystemRandom()`` for real play, a seeded one otherwise."""
    return tuple(rng.randrange(sides) + 1 for _ in range(count))


def all_hands(count: int, sides: int = 6) -> dict[Dice, int]:
    """Every sorted hand of ``count`` dice, with the number of ordered throws that give it."""
    return {
        hand: factorial(count) // prod(map(factorial, Counter(hand).values()))
        for hand in combinations_with_replacement(range(1, sides + 1), count)
    }
