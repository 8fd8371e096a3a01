"""The calling of one round, without the dice."""

from typing import Final, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games._interface import check_seat
from shaizhong.games._moves import Action, Call, Move, NamedMove
from shaizhong.games.dahua._ladder import Choices, Ladder, choices_after, ladder_for
from shaizhong.games.dahua._rules import DaHuaRules

# Open, pi and give up.
_MOST_ACTIONS: Final = 3


class Result(Struct, frozen=True):
    """How a round ended. ``count`` is None unless the cups lifted and their count is known."""

    loser: int
    winner: int | None
    stake: int
    count: int | None
    ending: Literal["open", "give up", "straight"]


class Calling(Struct, frozen=True):
    """All that decides who may say what next. It is hashable, and forgets the calls that no
    longer matter, so different orders of calls often reach equal states.
    """

    _ladder: Ladder
    #: The seat that play is waiting for; once the calling is over, the one that ended it.
    turn: int
    last: Call | None = None
    caller: int | None = None
    _rival: Call | None = None
    #: The seat that opened the last call, or started a pi against it.
    challenger: int | None = None
    stake: int = 1
    #: ``OPEN`` or ``GIVE_UP``, once the calling is over.
    ending: Action | None = None
    #: The calls were made aloud, and only the last is known.
    spoken: bool = False

    @classmethod
    def start(cls, players: int = 2, rules: DaHuaRules | str = "", *, starter: int = 0) -> Self:
        ladder = ladder_for(DaHuaRules.parse(rules), players)
        check_seat(starter, players)
        return cls(ladder, starter)

    @property
    def rules(self) -> DaHuaRules:
        return self._ladder.rules

    @property
    def players(self) -> int:
        return self._ladder.players

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def legal_calls(self) -> tuple[Call, ...]:
        """The calls open to the seat on turn: lowest first, a wild call before its zhai twin."""
        return () if self.challenger is not None or self.spoken else self._choices().calls

    @property
    def lowest_calls(self) -> tuple[Call, ...]:
        """The lowest legal call of each kind."""
        lowest: dict[bool, Call] = {}
        for call in self.legal_calls:
            lowest.setdefault(call.zhai, call)
        return tuple(lowest.values())

    @property
    def actors(self) -> tuple[int, ...]:
        """The seats that may move, in seat order from the one on turn."""
        seats = ((self.turn + step) % self.players for step in range(self.players))
        return tuple(seat for seat in seats if self.legal_moves(seat))

    def legal_moves(self, seat: int | None = None) -> tuple[Move, ...]:
        """Exactly the moves that ``apply`` accepts from a seat, by default the one on turn."""
        on_turn = seat is None or seat == self.turn
        if self.challenger is not None:
            if self.ending is not None or not on_turn:
                return ()
            if self.stake < self.rules.max_stake:
                return (Action.OPEN, Action.PI, Action.GIVE_UP)
            return (Action.OPEN, Action.GIVE_UP)
        if on_turn and not self.spoken:
            return choices_after(self._ladder, self.last, self._rival).moves
        if self.last is None or seat == self.caller or not 0 <= (seat or 0) < self.players:
            return ()
        challenges = self._ladder.challenges
        return challenges if self.spoken or self.rules.open == "anyone" else challenges[1:]

    def apply(self, seat: int, move: Move) -> "Calling":
        """The calling after a move."""
        if isinstance(move, Call):
            return self._call(seat, move)
        # Actions come last, after up to hundreds of calls.
        if move not in self.legal_moves(seat)[-_MOST_ACTIONS:]:
            raise self._refusal(seat, move)
        challenger = seat if self.challenger is None else self.challenger
        if move is Action.PI:
            answerer = challenger if seat == self.caller else self.caller
            return replace(self, turn=answerer, challenger=challenger, stake=2 * self.stake)
        return replace(self, turn=seat, challenger=challenger, ending=move)

    def result(self, count: int | None = None) -> Result:
        """Who loses a finished calling. After an open, ``count`` is what the cups hold."""
        last, caller, challenger = self.last, self.caller, self.challenger
        if self.ending is None or last is None or caller is None or challenger is None:
            raise ValueError("the calling is not over")
        if self.ending is Action.GIVE_UP:
            winner = challenger if self.turn == caller else caller
            return Result(self.turn, winner, self.stake // 2, None, "give up")
        if count is None:
            raise ValueError("an opened call needs the count")
        loser, winner = (challenger, caller) if count >= last.quantity else (caller, challenger)
        return Result(loser, winner, self.stake, count, "open")

    def _choices(self) -> Choices:
        return choices_after(self._ladder, self.last, self._rival)

    def _call(self, seat: int, call: Call) -> "Calling":
        ladder, last = self._ladder, self.last
        free_to_call = seat == self.turn and self.challenger is None and not self.spoken
        if not (free_to_call and call in ladder.heights and self._choices().mask >> call.id & 1):
            raise self._refusal(seat, call)
        rival = self._rival if last is None or last.zhai == call.zhai else last
        if rival is not None and ladder.heights[rival] < ladder.switch_floor(call):
            rival = None  # any switch of kind from now on beats it
        return Calling(ladder, (seat + 1) % ladder.players, call, seat, rival)

    def _heard(self, seat: int, call: Call) -> "Calling":
        check_seat(seat, self.players)
        if self.last is not None:
            raise IllegalMove("spoken_after_calls")
        if call not in self._ladder.heights:
            raise self._ladder.why_never(call)
        return Calling(self._ladder, (seat + 1) % self.players, call, seat, spoken=True)

    def _refusal(self, seat: int, move: Move) -> IllegalMove | OutOfTurn:
        if not isinstance(move, Call | NamedMove):
            raise TypeError(f"{move!r} is not a Call or an Action; read_move() reads text")
        check_seat(seat, self.players)
        if self.over:
            return IllegalMove("round_over")
        if not isinstance(move, Call | Action):
            return IllegalMove("move_of_another_game", move=str(move))
        in_pi = self.challenger is not None
        if move in (Action.ROLL, Action.KEEP):
            return IllegalMove("calling_has_begun")
        if move is Action.PI and self.rules.max_stake == 1:
            return IllegalMove("no_pi")
        if isinstance(move, Action) and not in_pi:
            if move is Action.GIVE_UP:
                return IllegalMove("no_pi_to_answer")
            if self.last is None:
                return IllegalMove("nothing_to_open", lowest=self._lowest())
            if seat == self.caller:
                return IllegalMove("own_call")
        if seat != self.turn:
            return OutOfTurn("out_of_turn", turn=self.turn)
        if isinstance(move, Action):
            return IllegalMove("stake_at_most", stake=self.stake)
        if in_pi or self.spoken:
            return IllegalMove("answer_the_pi" if in_pi else "spoken_call_is_last")
        refusal = self._ladder.why_not(move, self.last, self._rival)
        refusal.fields["lowest"] = self._lowest()
        if self._must_say_fei():
            refusal.fields["say_fei"] = True
        return refusal

    def _must_say_fei(self) -> bool:
        """Whether a wild call is legal, but would be heard as zhai without the word."""
        after_zhai = self.last is not None and self.last.zhai
        return self.rules.say_fei and after_zhai and not all(c.zhai for c in self.legal_calls)

    def _lowest(self) -> list[str]:
        return [str(call) for call in self.lowest_calls]

    def __repr__(self) -> str:
        state = "over" if self.over else f"seat {self.turn} to move"
        return f"<Calling {self.rules}: {self.last or 'no call yet'}, stake {self.stake}, {state}>"
