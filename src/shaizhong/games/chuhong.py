"""Chu Hong (除紅, "leave out the red"): a game of the Song and Yuan, with four dice and a pot."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Annotated, ClassVar, Literal, Self

from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.games._bowl import TURNS, BowlGame, Mark, Outcome, Throw, name_of, named_throws
from shaizhong.games._interface import checked_dice
from shaizhong.games._options import Options

_RED = 4
_WILLOW_LEAF = (3, 3, 3, 4)
#: The antes of a new game. A pot of twelve then has four digits, which a small phone can show.
_ANTES = range(1, 501)
#: The antes that stored records and tables may have.
_STORED_ANTES = range(1, 1_000_000_001)


@dataclass(frozen=True, repr=False, kw_only=True)
class ChuHongRules(Options):
    """Chu Hong's options, and what its throws are worth under them."""

    reading: Literal["modern", "manual"] = "modern"
    ante: Annotated[int, _ANTES] = 10
    turns: Annotated[int, TURNS] = 10

    PRESETS: ClassVar[Mapping[str, str]] = MappingProxyType(
        {"modern": "", "manual": "reading=manual"}
    )

    @classmethod
    def _allows(cls, name: str, value: object) -> bool:
        if name == "ante":
            return type(value) is int and value in _STORED_ANTES
        return super()._allows(name, value)

    def check_for_new_game(self) -> None:
        if self.ante not in _ANTES:
            raise self._refusal("ante", str(self.ante))

    def score(self, dice: str | Iterable[int]) -> Throw:
        """The name and worth of four dice."""
        return _score(tuple(sorted(checked_dice(dice, ChuHong._DICE))), self.reading)

    def outcome(self, throw: Throw, mark: Mark | None = None, seat: int = 0) -> Outcome:
        """What comes of a throw against the standing mark, if the pot can pay."""
        manual = self.reading == "manual"
        if throw.kind == "void":
            return Outcome(seat, throw, again=not manual or mark is not None)
        again = manual and throw.kind == "win"
        if mark is not None and throw.points is not None:
            pay = self._contest_pay(throw.points - mark.points)
            return Outcome(seat, throw, max(pay, 0), max(-pay, 0), mark=mark)
        if mark is None or not manual:
            return Outcome(seat, throw, throw.won, throw.lost, again)
        won, lost = (worth + (0 < worth <= 3) for worth in (throw.won, throw.lost))
        owner_lost = int(throw.dice == _WILLOW_LEAF and mark.points == 9)
        return Outcome(seat, throw, won, lost, again, mark, owner_lost)

    def _contest_pay(self, margin: int) -> int:
        if self.reading == "modern":
            return 2 if margin > 0 else 1 if margin == 0 else -1
        return 2 * margin if abs(margin) == 1 else 1 if margin >= 0 else -1

    def mark_after(self, outcome: Outcome, mark: Mark | None) -> Mark | None:
        """The mark that stands after an outcome, where ``mark`` stood before it."""
        if self.reading == "manual" and outcome.mark is not None:
            return None
        points = outcome.throw.points
        return mark if points is None else Mark(outcome.seat, points)


class ChuHong(BowlGame, frozen=True, kw_only=True):
    """A game of Chu Hong. Make one with ``start``."""

    name = "chuhong"
    rules_type = ChuHongRules
    _DICE = 4
    _PLACES = MappingProxyType({face: int(face != _RED) for face in range(1, 7)})

    rules: ChuHongRules
    mark: Mark | None = None
    #: What the pot has lost since the antes were paid.
    _paid_out: int = 0

    @property
    def pot(self) -> int:
        return len(self.scores) * self.rules.ante - self._paid_out

    def _after_throw(self, seat: int, dice: Dice) -> Self:
        outcome = self.rules.outcome(_score(dice, self.rules.reading), self.mark, seat)
        if outcome.won >= self.pot:
            outcome = replace(outcome, won=self.pot, again=False)
        paid_out = self._paid_out + outcome.won - outcome.lost - outcome.owner_lost
        mark = self.rules.mark_after(outcome, self.mark)
        return replace(self._settled(outcome), _paid_out=paid_out, mark=mark)


@cache
def _score(dice: Dice, reading: str) -> Throw:
    # The manual names every throw that scores, and gives each its own worth.
    if (row := named_throws("chuhong").get(dice)) is None:
        return Throw(dice, "void")
    worth, name = int(row[reading]), name_of("chuhong", dice)
    if worth == 0:
        return Throw(dice, "contest", points=sum(dice) - _RED, name=name)
    return Throw(dice, "win" if worth > 0 else "lose", max(worth, 0), max(-worth, 0), name=name)
