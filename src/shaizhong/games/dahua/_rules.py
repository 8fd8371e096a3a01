"""Da Hua's options and presets, and what a hand is worth under them."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, ClassVar, Literal

from shaizhong.dice import Dice
from shaizhong.errors import BadRules
from shaizhong.games._interface import MAX_PLAYERS, MIN_PLAYERS, check_players
from shaizhong.games._moves import Call
from shaizhong.games._options import Options


@dataclass(frozen=True, repr=False, kw_only=True)
class DaHuaRules(Options):
    """House rules for Da Hua: ``DaHuaRules.parse("club")`` or ``DaHuaRules(max_stake=4)``."""

    opening: Literal["players+1", "any", "cantonese"] = "players+1"
    zhai: bool = True
    to_zhai: Literal["raise", "same", "one-fewer", "half"] = "raise"
    fei: Literal["plus-two", "double", "never"] = "plus-two"
    say_fei: bool = False
    open: Literal["anyone", "next"] = "anyone"
    straight: Literal["plain", "reshake", "zero"] = "plain"
    straight_is: Literal["no-pair", "all-different"] = "no-pair"
    five_bonus: bool = False
    max_stake: int = 1
    ones: Literal["high", "low"] = "high"
    wild: Literal["until-zhai", "always", "never"] = "until-zhai"
    dice: int | tuple[int, ...] = 5
    sides: int = 6

    PRESETS: ClassVar[Mapping[str, str]] = MappingProxyType(
        {
            "dahua": "",
            "club": "opening=any zhai=no fei=never straight=reshake",
            "taiwan": "zhai=no fei=never straight=reshake straight-is=all-different",
            "guangdong": "opening=cantonese to-zhai=same fei=double say-fei=yes open=next "
            "straight=reshake straight-is=all-different five-bonus=yes max-stake=4",
            "shenzhen": "opening=cantonese to-zhai=one-fewer say-fei=yes open=next "
            "straight=zero straight-is=all-different five-bonus=yes max-stake=4",
            "joker": "opening=any ones=low wild=always open=next",
            "plain": "opening=any ones=low wild=never open=next",
            "openspiel": "opening=any wild=always open=next",
        }
    )
    _CHOICES: ClassVar[Mapping[str, tuple[Any, ...] | range]] = {
        "opening": ("players+1", "any", "cantonese"),
        "zhai": (True, False),
        "to_zhai": ("raise", "same", "one-fewer", "half"),
        "fei": ("plus-two", "double", "never"),
        "say_fei": (False, True),
        "open": ("anyone", "next"),
        "straight": ("plain", "reshake", "zero"),
        "straight_is": ("no-pair", "all-different"),
        "five_bonus": (False, True),
        "max_stake": (1, 2, 4, 8),
        "ones": ("high", "low"),
        "wild": ("until-zhai", "always", "never"),
        "dice": range(1, 7),
        "sides": range(2, 7),
    }

    def __post_init__(self) -> None:
        super().__post_init__()
        players = len(self.dice) if isinstance(self.dice, tuple) else MIN_PLAYERS
        if self.sides != 6 or set(self.dice_per_seat(players)) != {5}:
            if self.straight != "plain":
                raise BadRules("needs_five_dice", option=f"straight={self.straight}")
            if self.five_bonus:
                raise BadRules("needs_five_dice", option="five-bonus=yes")
        # Too few dice for the smallest table are too few for any.
        least = self._least_quantity(players, zhai=self.wild == "until-zhai")
        if least > self._most_quantity(players):
            raise BadRules("no_first_call", remedy="opening=any")

    @classmethod
    def _allows(cls, name: str, value: object) -> bool:
        allows = super()._allows
        if name == "dice" and isinstance(value, tuple):
            return MIN_PLAYERS <= len(value) <= MAX_PLAYERS and all(allows(name, n) for n in value)
        return allows(name, value)

    def dice_per_seat(self, players: int) -> tuple[int, ...]:
        """How many dice each seat shakes."""
        check_players(players)
        if isinstance(self.dice, int):
            return (self.dice,) * players
        if len(self.dice) != players:
            raise BadRules("dice_per_seat", seats=len(self.dice), players=players)
        return self.dice

    def is_straight(self, hand: Dice) -> bool:
        return len(set(hand)) == 5 and (self.straight_is == "all-different" or 1 not in hand)

    def is_wild(self, call: Call) -> bool:
        """Whether 1s count as the face called."""
        return not call.zhai and self.wild != "never"

    def matches(self, hand: Dice, call: Call) -> tuple[bool, ...]:
        """Which dice of a hand count toward a call."""
        if self.straight == "zero" and self.is_straight(hand):
            return (False,) * len(hand)
        counted = (1, call.face) if self.is_wild(call) else (call.face,)
        return tuple([die in counted for die in hand])

    def count(self, hand: Dice, call: Call) -> int:
        """How many a hand gives toward a call, with any bonus."""
        if self.straight == "zero" and self.is_straight(hand):
            return 0
        count = hand.count(call.face)
        if call.face != 1 and self.is_wild(call):
            count += hand.count(1)
        if count == 5 and self.five_bonus:
            return 7 if len(set(hand)) == 1 else 6
        return count

    def _least_quantity(self, players: int, *, zhai: bool) -> int:
        if self.opening == "cantonese":
            return players if zhai or self.wild == "never" else (3 * players + 1) // 2
        return 1 if self.opening == "any" else players + 1

    def _most_quantity(self, players: int) -> int:
        return 7 * players if self.five_bonus else sum(self.dice_per_seat(players))
