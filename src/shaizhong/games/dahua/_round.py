"""One round of Da Hua: the shake, the calling and the count."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Final, Self, final

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.dice import Dice
from shaizhong.errors import IllegalMove
from shaizhong.games._interface import UNSEEN, Game, Score, Step, check_seat, checked_dice
from shaizhong.games._moves import Action, Call, Move, lifts_cups
from shaizhong.games.dahua._calling import Calling, Result, check_spoken
from shaizhong.games.dahua._rules import DaHuaRules

STRAIGHTS_THAT_LOSE: Final = 3


class DaHuaView(Struct, frozen=True):
    """What one seat may know of a round. A watcher's ``seat`` is None."""

    seat: int | None
    #: This seat's own dice, once it has shaken.
    dice: Dice | None
    calling: Calling
    #: Each move since the shake, with its seat.
    history: tuple[tuple[int, Move], ...]
    #: The seats that have yet to shake, or to keep their dice.
    shaking: tuple[int, ...]
    #: Each straight that was shown, with its seat.
    straights: tuple[tuple[int, Dice], ...]
    legal_moves: tuple[Move, ...]
    result: Result | None
    #: Everybody's dice, if the cups have lifted.
    cups: tuple[Dice, ...] | None

    @property
    def rules(self) -> DaHuaRules:
        return self.calling.rules

    @property
    def players(self) -> int:
        return self.calling.players

    @property
    def first_caller(self) -> int:
        """The seat that starts. In a round called aloud, the first whose call was entered."""
        return self.history[0][0] if self.history else self.calling.turn


@final
class DaHua(Game, frozen=True):
    """One round of Da Hua. Make one with ``start`` or ``deal``."""

    name = _family = "dahua"
    rules_type = DaHuaRules

    calling: Calling
    #: Each seat's dice, or None until it shakes.
    cups: tuple[Dice | None, ...]
    #: The seats that have yet to shake, or to keep their dice.
    shaking: tuple[int, ...]
    #: Each straight that was shown, with its seat.
    straights: tuple[tuple[int, Dice], ...] = ()
    history: tuple[tuple[int, Move], ...] = ()
    result: Result | None = None
    #: The dice that are known of cups that are ``UNSEEN``, with their seats.
    _partly_known: tuple[tuple[int, Dice], ...] = ()
    #: The seat that makes the first call.
    starter: int = 0

    @classmethod
    def start(cls, players: int = 2, rules: DaHuaRules | str = "", *, starter: int = 0) -> Self:
        """A round in which nobody has shaken yet."""
        calling = Calling.start(players, rules, starter=starter)
        return cls(calling, (None,) * players, tuple(range(players)), starter=starter)

    @classmethod
    def deal(
        cls, cups: Sequence[str | Iterable[int]], rules: DaHuaRules | str = "", *, starter: int = 0
    ) -> Self:
        """A round with these dice shaken and kept, ready for its first call."""
        calling = Calling.start(len(cups), rules, starter=starter)
        ladder = calling.ladder
        dealt = tuple(map(checked_dice, cups, ladder.dice, repeat(ladder.rules.sides)))
        return cls(calling, dealt, (), starter=starter)

    @property
    def rules(self) -> DaHuaRules:
        return self.calling.rules

    @property
    def players(self) -> int:
        return len(self.cups)

    @property
    def turn(self) -> int:
        """The seat whose call, or whose answer to a pi, is next."""
        return self.calling.turn

    @property
    def over(self) -> bool:
        return self.result is not None

    @property
    def awaited(self) -> tuple[int, ...]:
        return () if self.over else self.shaking or (self.calling.turn,)

    @property
    def actors(self) -> tuple[int, ...]:
        return () if self.over else self.shaking or self.calling.actors

    @property
    def scores(self) -> tuple[Score, ...]:
        scores = [Score()] * self.players
        for duel in self.result.duels if self.result else ():
            if duel.loser is not None:
                scores[duel.loser] += Score(lost=duel.stake)
            if duel.winner is not None:
                scores[duel.winner] += Score(won=duel.stake)
        return tuple(scores)

    def phase(self) -> str:
        return "shaking" if self.shaking else "pi" if self.calling.stake > 1 else "calling"

    def to_deal(self) -> Sequence[int]:
        return [seat for seat in self.shaking if self.cups[seat] is None]

    def dice_to_roll(self, seat: int) -> tuple[int, int]:
        check_seat(seat, self.players)
        return self.calling.ladder.dice[seat], self.rules.sides

    def legal_moves(self, seat: int) -> tuple[Move, ...]:
        if not self.shaking:
            return () if self.result else self.calling.legal_moves(seat)
        if seat not in self.shaking:
            return ()
        cup = self.cups[seat]
        if cup is None:
            return (Action.ROLL,)
        # Unseen dice may be a straight, unless they would have been the one that loses.
        is_last_shake = self.reshakes(seat) >= STRAIGHTS_THAT_LOSE - 1
        unseen_straight = cup == UNSEEN and self.dice_to_roll(seat)[0] == 5 and not is_last_shake
        if unseen_straight or self.rules.is_straight(cup):
            return (Action.KEEP, Action.ROLL)
        return (Action.KEEP,)

    def apply(self, seat: int, move: Move, dice: str | Iterable[int] | None = None) -> "DaHua":
        """The round after a move. ``dice`` are what a ``ROLL`` rolled."""
        if self.result is not None:
            raise IllegalMove("round_over")
        if move is Action.ROLL or move is Action.KEEP:
            if move not in self.legal_moves(seat):
                raise self._shake_refusal(seat, move)
            return self._roll(seat, dice) if move is Action.ROLL else self._keep(seat)
        if self.shaking:
            raise IllegalMove("still_shaking")
        return self._after(seat, move, self.calling.apply(seat, move))

    def heard(self, seat: int, call: Move, *, reversals: int = 0) -> "DaHua":
        """The round after calls made aloud, of which ``call`` by ``seat`` was the last.

        Any other seat may then challenge it. To open several, have each of them heard in the order
        of making. ``reversals`` counts those that are not among the calls heard.
        """
        if not isinstance(call, Call):
            raise IllegalMove("only_calls_are_spoken")
        if self.result is not None or self.shaking:
            raise IllegalMove("round_over" if self.result else "still_shaking")
        check_spoken(self.calling, seat, call, reversals)
        after = self.calling.after_call(seat, call, self.calling.reversals + reversals, spoken=True)
        return self._after(seat, call, after)

    def next_starter(self) -> int | None:
        """The seat that the rules choose to start the next round, even if it is out of dice."""
        if (result := self.result) is None:
            return None
        if result.loser is None or result.ending == "exact":
            return self.turn
        if self.rules.starter == "next":
            return (self.starter + 1) % self.players
        by_winning = self.rules.starter == "winner"
        return result.winner if by_winning and result.winner is not None else result.loser

    def next_round(self) -> "DaHua":
        """A new round at the same table. Under ``lose=die`` only a ``Match`` can make one."""
        if (starter := self.next_starter()) is None:
            raise IllegalMove("round_not_over")
        if self.rules.lose == "die":
            raise IllegalMove("next_round_of_match")
        return DaHua.start(self.players, self.rules, starter=starter)

    def view(self, seat: int | None) -> DaHuaView:
        if seat is not None:
            check_seat(seat, self.players)
        lifted = lifts_cups(self.calling.ending)
        return DaHuaView(
            seat=seat,
            dice=None if seat is None else self.cups[seat],
            calling=self.calling,
            history=self.history,
            shaking=self.shaking,
            straights=self.straights,
            legal_moves=() if seat is None else self.legal_moves(seat),
            result=self.result,
            cups=tuple(cup or UNSEEN for cup in self.cups) if lifted else None,
        )

    @staticmethod
    def _shown_rolls(rules: DaHuaRules, steps: Sequence[Step]) -> Iterable[int]:
        lifted = steps and lifts_cups(steps[-1].move)
        return range(len(steps)) if lifted else straights_shown(rules, steps)

    def _after(self, seat: int, move: Move, calling: Calling) -> "DaHua":
        result = None
        if calling.ending is Action.GIVE_UP:
            result = calling.result()
        elif calling.ending is not None:
            count, *earlier = [self._count(call) for _, call in calling.standing]
            result = calling.result(count, earlier)
        history, known = (*self.history, (seat, move)), self._partly_known
        return DaHua(calling, self.cups, (), self.straights, history, result, known, self.starter)

    def _count(self, call: Call) -> int:
        if not all(self.cups):
            raise IllegalMove("unseen_dice")
        rules = self.calling.rules
        return sum([rules.count(cup, call) for cup in self.cups if cup])

    def _roll(self, seat: int, dice: str | Iterable[int] | None) -> "DaHua":
        cup = UNSEEN if dice is UNSEEN else checked_dice(dice, *self.dice_to_roll(seat))
        game = replace(self, cups=(*self.cups[:seat], cup, *self.cups[seat + 1 :]))
        if self.rules.straight != "reshake":
            return game._keep(seat)
        if (old := self.cups[seat]) is None:
            return game
        shown = (*self.straights, (seat, old))
        in_a_row = self.reshakes(seat) + 1 + self.rules.is_straight(cup)
        if in_a_row < STRAIGHTS_THAT_LOSE:
            return replace(game, straights=shown)
        lost = Result(seat, None, 1, None, "straight")
        return replace(game, straights=(*shown, (seat, cup)), shaking=(), result=lost)

    def reshakes(self, seat: int) -> int:
        """How many straights a seat has shown this round."""
        return sum(shaker == seat for shaker, _ in self.straights)

    def _keep(self, seat: int) -> "DaHua":
        return replace(self, shaking=tuple(other for other in self.shaking if other != seat))

    def _shake_refusal(self, seat: int, move: Move) -> IllegalMove:
        check_seat(seat, self.players)
        if self.history:
            return IllegalMove("calling_has_begun")
        if self.cups[seat] is None:
            return IllegalMove("shake_first")
        if move is Action.ROLL and self.rules.straight != "reshake":
            return IllegalMove("no_reshake")
        if move is Action.ROLL and self.dice_to_roll(seat)[0] < 5:
            return IllegalMove("straight_needs_five")
        return IllegalMove("not_a_straight" if seat in self.shaking else "dice_are_kept")

    def __repr__(self) -> str:
        cups = " ".join("".join(map(str, cup or ())) or "?" for cup in self.cups)
        moves = ", ".join(str(move) for _, move in self.history)
        return f"<DaHua {self.rules}: {cups}{'; ' + moves if moves else ''}>"


def straights_shown(rules: DaHuaRules, steps: Sequence[Step]) -> Iterator[int]:
    """The indexes in ``steps`` of the shakes that were shown as straights, in order."""
    shakes: dict[int, list[int]] = {}
    for at, step in enumerate(steps):
        if step.move is Action.ROLL:
            earlier = shakes.setdefault(step.seat, [])
            yield from earlier[-1:]
            earlier.append(at)
            if len(earlier) == STRAIGHTS_THAT_LOSE and rules.is_straight(step.dice or ()):
                yield at
