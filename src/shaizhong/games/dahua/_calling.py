"""The calling of one round, without the dice."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.games._interface import check_seat
from shaizhong.games._moves import EXACT, Action, Call, Move, NamedMove, OpenMany, Reversal
from shaizhong.games.dahua._ladder import REVERSE_BY, Choices, Ladder, choices_after, ladder_for
from shaizhong.games.dahua._refusals import refusal, spoken_refusal
from shaizhong.games.dahua._result import Duel, Result
from shaizhong.games.dahua._rules import DaHuaRules


class Calling(Struct, frozen=True):
    """All that decides who may say what next. It is hashable, and forgets the calls that no
    longer matter, so different orders of calls often reach equal states.
    """

    ladder: Ladder
    #: The seat that play is waiting for; once the calling is over, the one that ended it.
    turn: int
    last: Call | None = None
    caller: int | None = None
    _rival: Call | None = None
    #: The seat that opened the last call, called it exact, or started a pi against it.
    challenger: int | None = None
    #: What pis have made it. Each reversal adds 1 to what a loser pays.
    stake: int = 1
    #: ``OPEN``, ``GIVE_UP`` or ``EXACT``, once the calling is over.
    ending: NamedMove | None = None
    #: The calls were made aloud, and only those that are opened are known.
    spoken: bool = False
    reversals: int = 0
    _earlier: tuple[tuple[int, Call], ...] = ()

    @classmethod
    def start(cls, players: int = 2, rules: DaHuaRules | str = "", *, starter: int = 0) -> Self:
        ladder = ladder_for(DaHuaRules.parse(rules), players)
        check_seat(starter, players)
        return cls(ladder, starter)

    @property
    def rules(self) -> DaHuaRules:
        return self.ladder.rules

    @property
    def players(self) -> int:
        return self.ladder.players

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def direction(self) -> int:
        """1 while play goes in seat order, and -1 while it is reversed."""
        return -1 if self.reversals % 2 else 1

    @property
    def standing(self) -> tuple[tuple[int, Call], ...]:
        """The calls that can still be opened, or that were, with their seats: the last first."""
        if self.last is None or self.caller is None:
            return ()
        return ((self.caller, self.last), *self._earlier)

    @property
    def legal_calls(self) -> tuple[Call, ...]:
        """The calls open to the seat on turn: lowest first, a wild call before its zhai twin.

        Reversals are only among ``legal_moves``.
        """
        return () if self.challenger is not None or self.spoken else self._choices().calls

    @property
    def lowest_calls(self) -> tuple[Call, ...]:
        """The lowest legal call of each kind. Under ``ones=half``, 1s are a kind of their own."""
        ones_apart = self.rules.ones == "half"
        lowest: dict[bool, Call] = {}
        for call in self.legal_calls:
            lowest.setdefault(call.face == 1 if ones_apart else call.zhai, call)
        return tuple(lowest.values())

    @property
    def actors(self) -> tuple[int, ...]:
        """The seats that may move, in the order of play from the one on turn."""
        players, direction = self.players, self.direction
        seats = ((self.turn + step * direction) % players for step in range(players))
        return tuple(seat for seat in seats if self.legal_moves(seat))

    def legal_moves(self, seat: int | None = None) -> tuple[Move, ...]:
        """Exactly the moves that ``apply`` accepts from a seat, by default the one on turn."""
        seat = self.turn if seat is None else seat
        if seat == self.turn and self.challenger is None and not self.spoken:
            moves = choices_after(self.ladder, self.last, self._rival).moves
            return moves + self._opens_of_many(seat) if self._earlier else moves
        return self._challenges(seat)

    def apply(self, seat: int, move: Move) -> "Calling":
        """The calling after a move."""
        if isinstance(move, Call):
            return self._call(seat, move)
        if move not in self._challenges(seat):
            raise refusal(self, seat, move)
        challenger = seat if self.challenger is None else self.challenger
        if move is Action.PI:
            answerer = challenger if seat == self.caller else self.caller
            stake = 2 * self.stake
            return replace(self, turn=answerer, challenger=challenger, stake=stake, _earlier=())
        ending, earlier = (Action.OPEN, move.calls - 1) if isinstance(move, OpenMany) else (move, 0)
        return replace(
            self, turn=seat, challenger=challenger, ending=ending, _earlier=self._earlier[:earlier]
        )

    def result(self, count: int | None = None, earlier: Sequence[int] = ()) -> Result:
        """Who loses a finished calling. If the cups lifted, ``count`` is what they hold toward the
        last call, and ``earlier`` toward each of the other ``standing`` calls.
        """
        last, caller, challenger = self.last, self.caller, self.challenger
        if self.ending is None or last is None or caller is None or challenger is None:
            raise ValueError("the calling is not over")
        if self.ending is Action.GIVE_UP:
            winner = challenger if self.turn == caller else caller
            paid = self._payable(self.turn, self.stake // 2 + self.reversals)
            return Result(self.turn, winner, paid, None, "give up")
        if count is None or len(earlier) != len(self._earlier):
            raise ValueError("an opened call needs the count")
        if self.ending is EXACT:
            is_wrong = count != last.quantity
            return Result(challenger if is_wrong else None, None, int(is_wrong), count, "exact")
        duels: list[Duel] = []
        for (seat, call), held in zip(self.standing, (count, *earlier), strict=True):
            loser, winner = (challenger, seat) if held >= call.quantity else (seat, challenger)
            so_far = sum(duel.stake for duel in duels if duel.loser == loser)
            paid = self._payable(loser, so_far + self.stake + self.reversals) - so_far
            duels.append(Duel(loser, winner, paid, held))
        first, *rest = duels
        return Result(first.loser, first.winner, first.stake, count, "open", tuple(rest))

    def _payable(self, seat: int, stake: int) -> int:
        return min(stake, self.ladder.dice[seat]) if self.rules.lose == "die" else stake

    def _choices(self) -> Choices:
        return choices_after(self.ladder, self.last, self._rival)

    def _challenges(self, seat: int) -> tuple[Move, ...]:
        """A seat's legal moves that are not calls."""
        if self.challenger is not None:
            if self.ending is not None or seat != self.turn:
                return ()
            if self.stake < self.rules.max_stake:
                return (Action.OPEN, Action.PI, Action.GIVE_UP)
            return (Action.OPEN, Action.GIVE_UP)
        ladder = self.ladder
        if self.last is None or seat == self.caller or not 0 <= seat < ladder.players:
            return ()
        if seat != self.turn and not self.spoken and ladder.rules.open != "anyone":
            return ladder.cut_ins
        return ladder.challenges + self._opens_of_many(seat) if self._earlier else ladder.challenges

    def _opens_of_many(self, seat: int) -> tuple[Move, ...]:
        return tuple(OpenMany(calls) for calls in range(2, len(self._since(seat)) + 1))

    def _since(self, seat: int) -> tuple[tuple[int, Call], ...]:
        """The standing calls that came after any of this seat's own."""
        return tuple(takewhile(lambda standing: standing[0] != seat, self.standing))

    def may_follow(self, call: Call) -> bool:
        if isinstance(call, Reversal):
            least = self.last.quantity + REVERSE_BY if self.last else None
            is_far = self.ladder.may_reverse and least is not None and call.quantity >= least
            return is_far and self.may_follow(call.call)
        return call in self.ladder.heights and bool(self._choices().mask >> call.id & 1)

    def _call(self, seat: int, call: Call) -> "Calling":
        free_to_call = seat == self.turn and self.challenger is None and not self.spoken
        if not (free_to_call and self.may_follow(call)):
            raise refusal(self, seat, call)
        return self.after_call(seat, call, self.reversals)

    def _heard(self, seat: int, call: Call, reversals: int) -> "Calling":
        check_seat(seat, self.players)
        if error := spoken_refusal(self, seat, call, reversals):
            raise error
        return self.after_call(seat, call, self.reversals + reversals, spoken=True)

    def after_call(self, seat: int, call: Call, reversals: int, spoken: bool = False) -> "Calling":
        ladder, last = self.ladder, self.last
        if isinstance(call, Reversal):
            call, reversals = call.call, reversals + 1
        rival = self._rival if last is None or last.zhai == call.zhai else last
        if rival is not None and ladder.heights[rival] < ladder.switch_floor(call):
            rival = None  # any switch of kind from now on beats it
        turn = (seat - 1 if reversals % 2 else seat + 1) % ladder.players
        # Nobody can open a call by every seat.
        earlier = self._since(seat)[: ladder.players - 2] if ladder.may_open_many else ()
        return Calling(ladder, turn, call, seat, rival, None, 1, None, spoken, reversals, earlier)

    def must_say_fei(self) -> bool:
        """Whether a wild call is legal, but would be heard as zhai without the word."""
        after_zhai = self.last is not None and self.last.zhai
        return self.rules.say_fei and after_zhai and not all(c.zhai for c in self.legal_calls)

    def __repr__(self) -> str:
        state = "over" if self.over else f"seat {self.turn} to move"
        return f"<Calling {self.rules}: {self.last or 'no call yet'}, stake {self.stake}, {state}>"
