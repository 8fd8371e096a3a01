"""Da Hua's options and presets, and what a hand is worth under them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType
from typing import Annotated, ClassVar, Final, Literal, Self

from msgspec import Struct

from shaizhong.dice import Dice
from shaizhong.errors import BadRules
from shaizhong.games._interface import MAX_PLAYERS, MIN_PLAYERS, check_players
from shaizhong.games._moves import Call
from shaizhong.games._options import Options


class Need(Struct, frozen=True):
    """While an option has one of these ``values``, each option in ``needs`` must have one of the
    values listed for it. Options and values are as they are written.
    """

    option: str
    values: Sequence[str]
    needs: Mapping[str, Sequence[str]]


#: The referee refuses any other mix, and the page's rules sheet steers clear of it.
NEEDS: Final = (
    Need("ones", ("half",), {"wild": ("always",)}),
    Need("order", ("face",), {"wild": ("always", "never"), "ones": ("high", "low")}),
    Need("exact", ("yes", "always"), {"lose": ("die",)}),
    Need("palifico", ("yes", "free"), {"lose": ("die",), "ones": ("half",), "open-many": ("no",)}),
    Need("palifico-round", ("yes",), {"palifico": ("yes", "free")}),
)


@dataclass(frozen=True, repr=False, kw_only=True)
class DaHuaRules(Options):
    """House rules for Da Hua: ``DaHuaRules.parse("club")`` or ``DaHuaRules(max_stake=4)``.

    In a round of a match they also hold ``dice_left`` and ``palifico_round``, so that a round's
    rules are always enough to referee it.
    """

    opening: Literal["players+1", "any", "cantonese", "players", "players+2", "steps"] = "players+1"
    zhai: bool = True
    to_zhai: Literal["raise", "same", "one-fewer", "half", "half+1"] = "raise"
    fei: Literal["plus-two", "double", "never"] = "plus-two"
    say_fei: bool = False
    open: Literal["anyone", "next"] = "anyone"
    straight: Literal["plain", "reshake", "zero"] = "plain"
    straight_is: Literal["no-pair", "all-different"] = "no-pair"
    five_bonus: bool = False
    max_stake: Annotated[int, (1, 2, 4, 8)] = 1
    ones: Literal["high", "low", "half"] = "high"
    wild: Literal["until-zhai", "always", "never"] = "until-zhai"
    order: Literal["quantity", "face"] = "quantity"
    dice: Annotated[int | tuple[int, ...], range(1, 7)] = 5
    sides: Annotated[int, range(2, 7)] = 6
    starter: Literal["loser", "winner", "next"] = "loser"
    reverse: bool = False
    open_many: bool = False
    lose: Literal["stake", "die"] = "stake"
    exact: Literal[False, True, "always"] = False
    palifico: Literal[False, True, "free"] = False
    #: How many dice each seat has left in a match. Empty while every cup is full.
    dice_left: Annotated[tuple[int, ...], range(1, 7)] = ()
    palifico_round: bool = False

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
            "dudo": "opening=any ones=half wild=always open=next lose=die exact=yes palifico=yes",
        }
    )
    _ALIASES: ClassVar[Mapping[str, str]] = {"perudo": "dudo"}
    _MATCH_STATE: ClassVar[tuple[str, ...]] = ("dice_left", "palifico_round")

    def __post_init__(self) -> None:
        super().__post_init__()
        for need in NEEDS:
            self._check_need(need)
        if self.dice_left and self.lose != "die":
            raise BadRules("option_needs", option="dice-left", needed="lose=die")
        players = self.fixed_players or MIN_PLAYERS
        full = self.full_cups(players)
        if self.sides != 6 or set(full) != {5}:
            if self.straight != "plain":
                raise BadRules("needs_five_dice", option=f"straight={self.straight}")
            if self.five_bonus:
                raise BadRules("needs_five_dice", option="five-bonus=yes")
        if any(map(int.__gt__, self.dice_left, full)):
            raise BadRules("more_than_a_full_cup")
        if self.dice_left == full:
            object.__setattr__(self, "dice_left", ())  # so that equal rounds have equal rules
        # Too few dice for the smallest table are too few for any.
        lowest = Call(1, 2 if self.ones == "half" else 1, self.wild == "until-zhai")
        if self.least_quantity(players, lowest) > self.most_quantity(players):
            raise BadRules("no_first_call", remedy="opening=any")

    def _check_need(self, need: Need) -> None:
        if (value := self._written(need.option)) not in need.values:
            return
        for other, allowed in need.needs.items():
            if self._written(other) not in allowed:
                needed = [f"{other}={each}" for each in allowed]
                option = f"{need.option}={value}"
                if len(needed) == 1:
                    raise BadRules("option_needs", option=option, needed=needed[0])
                raise BadRules("option_needs_one_of", option=option, needed=needed)

    @classmethod
    def _allows(cls, name: str, value: object) -> bool:
        if name in ("dice", "dice_left") and isinstance(value, tuple):
            is_each = all(cls._allows("dice", n) and type(n) is int for n in value)
            is_unset = name == "dice_left" and not value
            return is_unset or (MIN_PLAYERS <= len(value) <= MAX_PLAYERS and is_each)
        return name != "dice_left" and super()._allows(name, value)

    @classmethod
    def _refusal(cls, name: str, value: str) -> BadRules:
        if name == "dice_left":
            return BadRules("dice_left_for_each", value=value)
        return super()._refusal(name, value)

    def dice_per_seat(self, players: int) -> tuple[int, ...]:
        """How many dice each seat shakes."""
        full = self.full_cups(players)
        return self.dice_left or full

    @property
    def fixed_players(self) -> int | None:
        """The number of players, if these rules say."""
        return len(self.dice) if isinstance(self.dice, tuple) else len(self.dice_left) or None

    def full_cups(self, players: int) -> tuple[int, ...]:
        """How many dice each seat has before it loses any."""
        check_players(players)
        full = (self.dice,) * players if isinstance(self.dice, int) else self.dice
        for given in (full, self.dice_left or full):
            if len(given) != players:
                raise BadRules("dice_per_seat", seats=len(given), players=players)
        return full

    @property
    def ones_worth_double(self) -> bool:
        return self.ones == "half" and not self.palifico_round

    @property
    def for_counting(self) -> "DaHuaRules":
        """These rules without ``dice_left``, which no count depends on. For the keys of caches."""
        return _with_full_cups(self) if self.dice_left else self

    def at_match_start(self) -> "DaHuaRules":
        """The table's own rules, without what is true of only one round of a match."""
        return replace(self, dice_left=(), palifico_round=False)

    def turned(self, first: int) -> Self:
        full, left = self.dice, self.dice_left
        full = full if isinstance(full, int) else full[first:] + full[:first]
        return replace(self, dice=full, dice_left=left[first:] + left[:first])

    def is_straight(self, hand: Dice) -> bool:
        return len(set(hand)) == 5 and (self.straight_is == "all-different" or 1 not in hand)

    def is_wild(self, call: Call) -> bool:
        """Whether 1s count as the face called."""
        return not call.zhai and self.wild != "never" and not self.palifico_round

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

    def least_quantity(self, players: int, call: Call) -> int:
        """The opening minimum for calls of this one's face and kind."""
        if self.opening == "any" or self.palifico_round:
            return 1
        is_wild = self.is_wild(call)
        least = {
            "players": players,
            "players+1": players + 1,
            "players+2": players + 2,
            "cantonese": (3 * players + 1) // 2 if is_wild else players,
            "steps": players if call.face == 1 else players + 1 + is_wild,
        }[self.opening]
        if self.lose == "die":
            return min(least, (sum(self.dice_per_seat(players)) + 2) // 3)
        return least

    def most_quantity(self, players: int) -> int:
        """The largest quantity that may be called."""
        dice = self.dice_per_seat(players)
        return sum(dice) + 2 * dice.count(5) * self.five_bonus


@lru_cache(maxsize=1024)
def _with_full_cups(rules: DaHuaRules) -> DaHuaRules:
    return replace(rules, dice_left=())
