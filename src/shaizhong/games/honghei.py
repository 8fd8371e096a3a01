"""Red and Black (红黑单双): a cup game of Taiwan's bars, lost by whoever runs out of dice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import ClassVar, Final, Self

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games._interface import (
    UNSEEN,
    Game,
    Score,
    Step,
    check_players,
    check_seat,
    checked_dice,
)
from shaizhong.games._moves import Action, Move, NamedMove
from shaizhong.games._options import Options

FULL_CUP: Final = 5


class Pick(NamedMove):
    """The kind of dice that everybody must take out."""

    RED = "red", 1_000_000, "hóng", (1, 4)
    BLACK = "black", 1_000_001, "hēi", (2, 3, 5, 6)
    BIG = "big", 1_000_002, "dà", (4, 5, 6)
    SMALL = "small", 1_000_003, "xiǎo", (1, 2, 3)
    ODD = "odd", 1_000_004, "dān", (1, 3, 5)
    EVEN = "even", 1_000_005, "shuāng", (2, 4, 6)

    def __init__(self, text: str, move_id: int, pinyin: str, faces: Dice) -> None:
        self.faces = faces

    def leaves(self, dice: Dice) -> int:
        """How many of these dice stay."""
        return sum(face not in self.faces for face in dice)


@dataclass(frozen=True, repr=False, kw_only=True)
class HongHeiRules(Options):
    """Red and Black has no options."""

    PRESETS: ClassVar[Mapping[str, str]] = MappingProxyType({"honghei": ""})


class Lift(Struct, frozen=True):
    """A pick, the seat that made it, and what the cups then showed."""

    seat: int
    pick: Pick
    cups: tuple[Dice, ...]


class HongHeiView(Struct, frozen=True):
    """What one seat may know of a game. A watcher's ``seat`` is None."""

    seat: int | None
    #: This seat's own dice, once it has shaken.
    dice: Dice | None
    #: How many dice each seat has left.
    counts: tuple[int, ...]
    turn: int
    lifts: tuple[Lift, ...]
    legal_moves: tuple[Move, ...]


class HongHei(Game, frozen=True):
    """One game of Red and Black. Make one with ``start``."""

    name = _family = "honghei"
    rules_type = HongHeiRules

    rules: HongHeiRules
    #: The seat that picks next; once the game is over, the one that picked last.
    turn: int
    #: How many dice each seat has left.
    counts: tuple[int, ...]
    #: Each seat's dice, or None until it shakes.
    cups: tuple[Dice | None, ...]
    lifts: tuple[Lift, ...] = ()

    @classmethod
    def start(cls, players: int = 2, rules: HongHeiRules | str = "", *, starter: int = 0) -> Self:
        """A game in which nobody has shaken yet."""
        check_players(players)
        check_seat(starter, players)
        return cls(HongHeiRules.parse(rules), starter, (FULL_CUP,) * players, (None,) * players)

    @property
    def players(self) -> int:
        return len(self.counts)

    @property
    def over(self) -> bool:
        return 0 in self.counts

    @property
    def losers(self) -> tuple[int, ...]:
        """The seats with no dice, in seat order from the last picker. The first starts next."""
        seats = ((self.turn + step) % self.players for step in range(self.players))
        return tuple(seat for seat in seats if not self.counts[seat])

    @property
    def awaited(self) -> tuple[int, ...]:
        return () if self.over else self.to_deal() or (self.turn,)

    @property
    def scores(self) -> tuple[Score, ...]:
        return tuple(Score(lost=int(not count)) for count in self.counts)

    def phase(self) -> str:
        return "shaking" if self.to_deal() else "picking"

    def next_starter(self) -> int | None:
        return next(iter(self.losers), None)

    def to_deal(self) -> tuple[int, ...]:
        return () if self.over else tuple(seat for seat, cup in enumerate(self.cups) if cup is None)

    def dice_to_roll(self, seat: int) -> tuple[int, int]:
        check_seat(seat, self.players)
        return self.counts[seat], 6

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        if seat not in self.awaited:
            return ()
        return (Action.ROLL,) if self.to_deal() else tuple(Pick)

    def apply(self, seat: int, move: Move, dice: str | Iterable[int] | None = None) -> Self:
        """The game after a move. ``dice`` are what a ``ROLL`` rolled."""
        if move not in self.legal_moves(seat):
            raise self._refusal(seat, move)
        if isinstance(move, Pick):
            return self._lift(move)
        cup = UNSEEN if dice is UNSEEN else checked_dice(dice, self.counts[seat])
        return replace(self, cups=(*self.cups[:seat], cup, *self.cups[seat + 1 :]))

    def view(self, seat: int | None) -> HongHeiView:
        if seat is None:
            return HongHeiView(None, None, self.counts, self.turn, self.lifts, ())
        check_seat(seat, self.players)
        legal = self.legal_moves(seat)
        return HongHeiView(seat, self.cups[seat], self.counts, self.turn, self.lifts, legal)

    @staticmethod
    def _shown_rolls(rules: HongHeiRules, steps: Sequence[Step]) -> Iterable[int]:
        picks = (at for at, step in enumerate(steps) if isinstance(step.move, Pick))
        return range(max(picks, default=0))

    def _lift(self, pick: Pick) -> Self:
        cups = tuple(cup or UNSEEN for cup in self.cups)
        if not all(cups):
            raise IllegalMove("unseen_dice")
        counts = tuple(map(pick.leaves, cups))
        return replace(
            self,
            turn=(self.turn + all(counts)) % self.players,
            counts=counts,
            cups=(None,) * self.players,
            lifts=(*self.lifts, Lift(self.turn, pick, cups)),
        )

    def _refusal(self, seat: int, move: Move) -> IllegalMove | OutOfTurn:
        if not isinstance(move, Move):
            raise TypeError(f"{move!r} is not a move; Pick({move!r}) reads a written pick")
        check_seat(seat, self.players)
        if self.over:
            return IllegalMove("game_over")
        if move is Action.ROLL:
            return IllegalMove("shaken_already")
        if not isinstance(move, Pick):
            return IllegalMove("move_of_another_game", move=str(move))
        if self.to_deal():
            return IllegalMove("pick_before_shaking")
        return OutOfTurn("out_of_turn", turn=self.turn)

    def __repr__(self) -> str:
        state = "over" if self.over else f"seat {self.turn} to pick"
        return f"<HongHei: {', '.join(map(str, self.counts))} dice; {state}>"
