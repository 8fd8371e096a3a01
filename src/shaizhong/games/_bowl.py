"""What Zui Lü and Chu Hong share: named throws, a throw for order, then turns at an open bowl."""

import csv
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, ClassVar, Final, Literal, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games._interface import ORDER, Game, Score, check_players, check_seat, checked_dice
from shaizhong.games._moves import Action, Move
from shaizhong.games._options import Options

Kind: TypeAlias = Literal["win", "lose", "contest", "void"]


class Name(Struct, frozen=True):
    """A throw's name. The glosses are model-made, and ``tentative`` where the sense is obscure."""

    traditional: str
    simplified: str
    pinyin: str
    #: In English.
    gloss: str
    tentative: bool
    #: In modern Chinese.
    gloss_simplified: str = ""
    gloss_traditional: str = ""


class Throw(Struct, frozen=True):
    """What dice are worth by themselves, before any contest or a short pot."""

    #: Sorted.
    dice: Dice
    kind: Kind
    won: int = 0
    lost: int = 0
    #: What a contest throw is compared by.
    points: int | None = None
    name: Name | None = None


class Mark(Struct, frozen=True):
    """A contest throw that a later one is compared with."""

    seat: int
    points: int


class Outcome(Struct, frozen=True):
    """What came of one throw in a game."""

    seat: int
    throw: Throw
    won: int = 0
    lost: int = 0
    #: The same seat throws again.
    again: bool = False
    #: The mark that this throw was measured against, or answered.
    mark: Mark | None = None
    #: What the mark's owner pays as well.
    owner_lost: int = 0


@cache
def named_throws(game: str) -> dict[Dice, dict[str, str]]:
    """The row of ``data/<game>.tsv`` for each throw that has a name."""
    table = files("shaizhong.games").joinpath("data", f"{game}.tsv").read_text(encoding="utf-8")
    rows = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    return {tuple(map(int, dice)): row for row in rows for dice in row["dice"].split()}


def name_of(game: str, dice: Dice) -> Name | None:
    if (row := named_throws(game).get(dice)) is None:
        return None
    texts = {field: row[field] for field in Name.__struct_fields__ if field != "tentative"}
    return Name(**texts, tentative=row["tentative"] == "yes")


class Order(Struct, frozen=True):
    """The throw for order: tied seats throw one die each, until no seats are tied."""

    #: Earlier groups play before later ones.
    groups: tuple[tuple[int, ...], ...]
    #: The dice thrown so far by seats whose group is still throwing, as (seat, face).
    thrown: tuple[tuple[int, int], ...] = ()

    @property
    def to_throw(self) -> tuple[int, ...]:
        thrown = dict(self.thrown)
        tied = (seat for group in self.groups if len(group) > 1 for seat in group)
        return tuple(seat for seat in tied if seat not in thrown)

    def after(self, seat: int, face: int, places: Mapping[int, int]) -> "Order":
        """``places`` ranks the faces: seats with a lower place go first."""
        thrown = dict(self.thrown) | {seat: face}
        groups: list[tuple[int, ...]] = []
        for group in self.groups:
            if all(member in thrown for member in group):
                ranks = {member: places[thrown.pop(member)] for member in group}
                for rank in sorted(set(ranks.values())):
                    groups.append(tuple(member for member in group if ranks[member] == rank))
            else:
                groups.append(group)
        return Order(tuple(groups), tuple(thrown.items()))


TURNS: Final = range(1, 1_000_001)


class BowlView(Struct, frozen=True):
    """A game of Zui Lü or Chu Hong as one seat sees it. Nothing in these games is hidden."""

    seat: int | None
    legal_moves: tuple[Move, ...]
    #: The seats in playing order. Seats in one group are still tied.
    order: tuple[tuple[int, ...], ...]
    awaited: tuple[int, ...]
    #: Which of its turns each seat is on, from 1.
    lap: int
    mark: Mark | None
    last: Outcome | None
    scores: tuple[Score, ...]
    #: None in a game with no pot.
    pot: int | None
    over: bool


class BowlGame(Game, frozen=True, kw_only=True):
    """A whole game of throws in turn. A subclass says what each throw is worth."""

    _family = "bowl"
    has_secrets = in_rounds = False
    _DICE: ClassVar[int]
    #: In the throw for order, seats whose face has a lower place go first.
    _PLACES: ClassVar[Mapping[int, int]]

    rules: Any
    scores: tuple[Score, ...]
    #: What came of the latest throw, not counting throws for order.
    last: Outcome | None = None
    _order: Order
    _turns_taken: int = 0

    @classmethod
    def start(
        cls, players: int = 2, rules: Options | str = "", *, throw_for_order: bool = False
    ) -> Self:
        """A new game, in seat order unless it begins with the throw for order."""
        rules = cls.rules_type.parse(rules)
        check_players(players)
        seats = tuple(range(players))
        order = Order((seats,) if throw_for_order else tuple((seat,) for seat in seats))
        return cls(rules=rules, scores=(Score(),) * players, _order=order)

    @property
    def players(self) -> int:
        return len(self.scores)

    @property
    def ordering(self) -> bool:
        """Whether the throw for order is still going on."""
        return len(self._order.groups) < len(self.scores)

    @property
    def turn(self) -> int:
        """The seat that throws next."""
        if self.ordering:
            return self._order.to_throw[0]
        return self._order.groups[self._turns_taken % self.players][0]

    @property
    @abstractmethod
    def mark(self) -> Mark | None:
        """The contest throw that the next throw will be measured against."""

    @property
    def pot(self) -> int | None:
        return None

    @property
    def over(self) -> bool:
        return self._turns_taken == len(self.scores) * self.rules.turns or self.pot == 0

    @property
    def awaited(self) -> tuple[int, ...]:
        if self.over:
            return ()
        return self._order.to_throw if self.ordering else (self.turn,)

    def phase(self) -> str:
        return ORDER if self.ordering else "throwing"

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        return (Action.ROLL,) if seat in self.awaited else ()

    def dice_to_roll(self, seat: int) -> tuple[int, int]:
        return (1 if self.ordering else self._DICE), 6

    def throw(self, dice: str | Iterable[int]) -> Self:
        """The game after the seat on turn throws these dice."""
        return self.apply(self.turn, Action.ROLL, dice)

    def apply(self, seat: int, move: Move, dice: str | Iterable[int] | None = None) -> Self:
        """The game after a move, which is always ``ROLL`` with the dice thrown."""
        check_seat(seat, self.players)
        if self.over:
            raise IllegalMove("game_over")
        if move is not Action.ROLL:
            raise IllegalMove("only_throws")
        if seat not in self.awaited:
            raise OutOfTurn("out_of_turn", turn=self.turn)
        faces = checked_dice(dice, *self.dice_to_roll(seat))
        if self.ordering:
            return replace(self, _order=self._order.after(seat, faces[0], self._PLACES))
        return self._after_throw(seat, tuple(sorted(faces)))

    def view(self, seat: int | None) -> BowlView:
        if seat is not None:
            check_seat(seat, self.players)
        just_passed = self.over and self.last is not None and not self.last.again
        return BowlView(
            seat=seat,
            legal_moves=() if seat is None else self.legal_moves(seat),
            order=self._order.groups,
            awaited=self.awaited,
            lap=(self._turns_taken - just_passed) // self.players + 1,
            mark=None if self.over else self.mark,
            last=self.last,
            scores=self.scores,
            pot=self.pot,
            over=self.over,
        )

    def _settled(self, outcome: Outcome) -> Self:
        """The game with an outcome scored, and the dice passed on if they should be."""
        scores = list(self.scores)
        scores[outcome.seat] += Score(outcome.won, outcome.lost)
        if outcome.mark is not None:
            scores[outcome.mark.seat] += Score(lost=outcome.owner_lost)
        taken = self._turns_taken + (not outcome.again)
        return replace(self, scores=tuple(scores), last=outcome, _turns_taken=taken)

    @abstractmethod
    def _after_throw(self, seat: int, dice: Dice) -> Self: ...

    def __repr__(self) -> str:
        scores = ", ".join(f"+{score.won} -{score.lost}" for score in self.scores)
        state = "over" if self.over else f"seat {self.turn} to throw"
        return f"<{type(self).__name__}: {scores}; {state}>"
