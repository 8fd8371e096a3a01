"""Zui Lü (醉綠): a drinking game of the late Ming, with five dice."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Annotated, ClassVar, Self

from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.games._bowl import TURNS, BowlGame, Mark, Outcome, Throw, name_of
from shaizhong.games._interface import checked_dice
from shaizhong.games._options import Options


@dataclass(frozen=True, repr=False, kw_only=True)
class ZuiLuRules(Options):
    """Zui Lü's one option, the number of turns each, and what its throws are worth."""

    turns: Annotated[int, TURNS] = 10

    PRESETS: ClassVar[Mapping[str, str]] = MappingProxyType({"zuilu": ""})

    def score(self, dice: str | Iterable[int]) -> Throw:
        """The name and worth of five dice."""
        return _score(tuple(sorted(checked_dice(dice, ZuiLu._DICE))))

    def outcome(self, throw: Throw, mark: Mark | None = None, seat: int = 0) -> Outcome:
        """What comes of a throw, where ``mark`` is the latest contest throw by another seat."""
        if throw.points is None or mark is None:
            return Outcome(seat, throw, throw.won, throw.lost, again=throw.kind == "win")
        if throw.points > mark.points:
            return Outcome(seat, throw, won=1, mark=mark)
        return Outcome(seat, throw, lost=2 if throw.points == mark.points else 1, mark=mark)


class ZuiLu(BowlGame, frozen=True, kw_only=True):
    """A game of Zui Lü. Make one with ``start``."""

    name = "zuilu"
    rules_type = ZuiLuRules
    _DICE = 5
    _PLACES = MappingProxyType({1: 0, 2: 1, 3: 1, 4: 1, 5: 1, 6: 2})

    rules: ZuiLuRules
    #: The latest contest throw, then the latest by any other seat.
    _marks: tuple[Mark, ...] = ()

    @property
    def mark(self) -> Mark | None:
        return next((mark for mark in self._marks if mark.seat != self.turn), None)

    def _after_throw(self, seat: int, dice: Dice) -> Self:
        throw, mark = _score(dice), self.mark
        game = self._settled(self.rules.outcome(throw, mark, seat))
        if throw.points is None:
            return game
        own = Mark(seat, throw.points)
        return replace(game, _marks=(own, mark) if mark else (own,))


@cache
def _score(dice: Dice) -> Throw:
    face, alike = Counter(dice).most_common(1)[0]
    odd = [die for die in dice if die != face]
    name, six_shows = name_of("zuilu", dice), int(6 in dice)
    if alike == 5 or dice == (1, 2, 3, 4, 5):
        return Throw(dice, "win", 5, six_shows, name=name)
    if alike == 4:
        return Throw(dice, "win", 3, six_shows, name=name)
    if alike < 3:
        return Throw(dice, "void")
    if odd == [6, 6]:
        return Throw(dice, "lose", lost=2)
    if odd[0] == odd[1]:
        return Throw(dice, "win", 2, six_shows)
    return Throw(dice, "lose", lost=1) if six_shows else Throw(dice, "contest", points=sum(odd))
