"""The calling of one round, without the dice: what is legal, why not, and who loses."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games._interface import check_seat
from shaizhong.games._moves import (
    EXACT,
    SHAKES,
    Action,
    Call,
    Move,
    NamedMove,
    OpenMany,
    Reversal,
    as_call,
)
from shaizhong.games.dahua._ladder import (
    CROWD,
    REVERSE_BY,
    Choices,
    Ladder,
    choices_after,
    ladder_for,
)
from shaizhong.games.dahua._rules import DaHuaRules


class Duel(Struct, frozen=True):
    """What one call, or one third straight, settled. Under ``lose=die`` the stake is in dice.

    An exact call has no winner, and if it was right no loser either.
    """

    loser: int | None
    winner: int | None
    stake: int
    count: int | None


class Result(Duel, frozen=True, repr_omit_defaults=True):
    """How a round ended. ``count`` is None unless the cups lifted and their count is known.

    ``loser``, ``winner``, ``stake`` and ``count`` are those of the duel over the last call.
    """

    ending: Literal["open", "give up", "straight", "exact"]
    #: The duels over the other calls that were opened, the latest first.
    earlier: tuple[Duel, ...] = ()

    @property
    def duels(self) -> tuple[Duel, ...]:
        """Every duel, in the order of paying: the last call's first."""
        return (Duel(self.loser, self.winner, self.stake, self.count), *self.earlier)


class Calling(Struct, frozen=True):
    """All that decides who may say what next. It is hashable, and forgets the calls that no
    longer matter, so different orders of calls often reach equal states.
    """

    #: Every call that this table can make, and which beats which.
    ladder: Ladder
    #: The seat that play is waiting for; once the calling is over, the one that ended it.
    turn: int
    last: Call | None = None
    caller: int | None = None
    #: The round's highest call of the other kind (wild or zhai) than ``last``, while it matters.
    _rival: Call | None = None
    #: The seat that opened the last call, called it exact, or started a pi against it.
    challenger: int | None = None
    #: Starts at 1, and each pi doubles it. Besides, each reversal adds 1 to what a loser pays.
    stake: int = 1
    #: ``OPEN``, ``GIVE_UP`` or ``EXACT``, once the calling is over.
    ending: NamedMove | None = None
    #: The calls were made aloud, and only those that are opened are known.
    spoken: bool = False
    reversals: int = 0
    #: The calls before ``last`` that can be opened with it, with their seats, the latest first.
    _earlier: tuple[tuple[int, Call], ...] = ()
    #: Under ``palifico=free``, the seats that may change the face of this palifico round.
    face_changers: tuple[int, ...] = ()

    @classmethod
    def start(cls, players: int = 2, rules: DaHuaRules | str = "", *, starter: int = 0) -> Self:
        ladder = ladder_for(DaHuaRules.parse(rules), players)
        check_seat(starter, players)
        return cls(ladder, starter, face_changers=ladder.face_changers(starter))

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
    def callers(self) -> tuple[int, ...]:
        """The seats of the ``standing`` calls."""
        return tuple(seat for seat, _ in self.standing)

    @property
    def legal_calls(self) -> tuple[Call, ...]:
        """The calls open to the seat on turn: lowest first, a wild call before its zhai twin.

        Reversals are only among ``legal_moves``.
        """
        return () if self.challenger is not None or self.spoken else self._choices().calls

    @property
    def lowest_calls(self) -> tuple[Call, ...]:
        """The lowest legal call of each kind, wild and zhai. Under ``ones=half`` the kinds are 1s
        and the other faces. Under ``order=face``, and in a palifico round, they are the last
        call's face and the others.
        """
        apart = 1 if self.rules.ones == "half" else None
        if self.last and (self.rules.order == "face" or self.rules.palifico_round):
            apart = self.last.face
        lowest: dict[tuple[bool, bool], Call] = {}
        for call in self.legal_calls:
            lowest.setdefault((call.face == apart, call.zhai), call)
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
            moves = self._choices().moves
            return moves + self._opens_of_many(seat) if self._earlier else moves
        return self._challenges(seat)

    def apply(self, seat: int, move: Move) -> "Calling":
        """The calling after a move."""
        if isinstance(move, Call):
            free_to_call = seat == self.turn and self.challenger is None and not self.spoken
            if not (free_to_call and self.may_follow(move)):
                raise _refusal(self, seat, move)
            return self.after_call(seat, move, self.reversals)
        if move not in self._challenges(seat):
            raise _refusal(self, seat, move)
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
        return choices_after(self.ladder, self.last, self._rival, self.turn in self.face_changers)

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
            return ladder.out_of_turn
        return ladder.challenges + self._opens_of_many(seat) if self._earlier else ladder.challenges

    def _opens_of_many(self, seat: int) -> tuple[Move, ...]:
        return tuple(OpenMany(calls) for calls in range(2, len(self._since(seat)) + 1))

    def _since(self, seat: int) -> tuple[tuple[int, Call], ...]:
        """The standing calls that came after any of this seat's own."""
        return tuple(takewhile(lambda standing: standing[0] != seat, self.standing))

    def may_follow(self, call: Call) -> bool:
        """Whether a call beats those before it, whoever is on turn."""
        if isinstance(call, Reversal):
            least = self.last.quantity + REVERSE_BY if self.last else None
            is_far = self.ladder.may_reverse and least is not None and call.quantity >= least
            return is_far and self.may_follow(call.call)
        return call in self.ladder.heights and bool(self._choices().mask >> call.id & 1)

    def after_call(self, seat: int, call: Call, reversals: int, spoken: bool = False) -> "Calling":
        """The calling after a call that is taken to be legal, with ``reversals`` before it."""
        ladder, last = self.ladder, self.last
        if isinstance(call, Reversal):
            call, reversals = call.call, reversals + 1
        rival = self._rival if last is None or last.zhai == call.zhai else last
        if rival is not None and ladder.heights[rival] < ladder.switch_floor(call):
            rival = None  # any switch of kind from now on beats it
        turn = (seat - 1 if reversals % 2 else seat + 1) % ladder.players
        # The opener's own call is never among those opened, so one seat's call is left out.
        earlier = self._since(seat)[: ladder.players - 2] if ladder.may_open_many else ()
        return replace(
            self,
            turn=turn,
            last=call,
            caller=seat,
            _rival=rival,
            spoken=spoken,
            reversals=reversals,
            _earlier=earlier,
        )

    def must_say_fei(self) -> bool:
        """Whether a wild call is legal, but would be heard as zhai without the word."""
        after_zhai = self.last is not None and self.last.zhai
        return self.rules.say_fei and after_zhai and not all(c.zhai for c in self.legal_calls)

    def __repr__(self) -> str:
        state = "over" if self.over else f"seat {self.turn} to move"
        return f"<Calling {self.rules}: {self.last or 'no call yet'}, stake {self.stake}, {state}>"


def _refusal(calling: Calling, seat: int, move: Move) -> IllegalMove | OutOfTurn:
    """Why a move that is not among the seat's legal ones is refused."""
    if not isinstance(move, Move):
        raise TypeError(f"{move!r} is not a Call or an Action; read_move() reads text")
    check_seat(seat, calling.players)
    if calling.over:
        return IllegalMove("round_over")
    if not isinstance(move, Call | Action | OpenMany):
        return IllegalMove("move_of_another_game", move=str(move))
    if move in SHAKES:
        return IllegalMove("calling_has_begun")
    if never := _not_in_this_round(calling, move):
        return never
    in_pi = calling.challenger is not None
    if not isinstance(move, Call) and not in_pi:
        if move is Action.GIVE_UP:
            return IllegalMove("no_pi_to_answer")
        if calling.last is None:
            return IllegalMove("nothing_to_open", lowest=_written_lowest(calling))
        if seat == calling.caller:
            return IllegalMove("own_call")
    if in_pi and (move is EXACT or isinstance(move, OpenMany)):
        return IllegalMove("not_after_pi", move=str(move))
    if isinstance(move, OpenMany) and Action.OPEN in calling._challenges(seat):
        return IllegalMove("cannot_open_so_many", count=len(calling._since(seat)))
    if seat != calling.turn:
        return OutOfTurn("out_of_turn", turn=calling.turn)
    if not isinstance(move, Call):
        return IllegalMove("stake_at_most", stake=calling.stake)
    if in_pi or calling.spoken:
        return IllegalMove("answer_the_pi" if in_pi else "spoken_call_is_last")
    return _does_not_follow(calling, move)


def check_spoken(calling: Calling, seat: int, call: Call, reversals: int) -> None:
    """Refuse a call that cannot have been made aloud. ``reversals`` before it were not entered."""
    check_seat(seat, calling.players)
    ladder = calling.ladder
    if calling.last is not None:
        if not (calling.spoken and ladder.may_open_many) or calling.challenger is not None:
            raise IllegalMove("spoken_after_calls")
        if seat in calling.callers:
            raise IllegalMove("spoken_calls_by_one")
        if not calling.may_follow(call):
            raise _not_in_this_round(calling, call) or _does_not_follow(calling, call)
    if as_call(call) not in ladder.heights:
        raise ladder.why_never(call)
    if not reversals and not isinstance(call, Reversal):
        return
    if not ladder.may_reverse:
        raise _not_allowed(calling, calling.rules.reverse, "reverse=yes")
    most = calling.rules.most_quantity(calling.players)
    if not 0 <= reversals <= most - calling.reversals:
        raise IllegalMove("too_many_reversals", most=most)


def _not_in_this_round(calling: Calling, move: Move) -> IllegalMove | None:
    rules, ladder = calling.rules, calling.ladder
    if move is Action.PI and rules.max_stake == 1:
        return IllegalMove("no_pi")
    if isinstance(move, Reversal) and not ladder.may_reverse:
        return _not_allowed(calling, rules.reverse, "reverse=yes")
    if isinstance(move, OpenMany) and not ladder.may_open_many:
        return _not_allowed(calling, rules.open_many, "open-many=yes")
    if move is EXACT and move not in ladder.out_of_turn:
        if rules.exact and rules.palifico_round:
            return IllegalMove("no_exact_in_palifico")
        return _not_allowed(calling, bool(rules.exact), "exact=yes")
    return None


def _not_allowed(calling: Calling, is_on: bool, option: str) -> IllegalMove:
    if is_on and calling.players < CROWD:
        return IllegalMove("needs_three", option=option)
    return IllegalMove("move_needs_option", option=option)


def _does_not_follow(calling: Calling, call: Call) -> IllegalMove:
    last = calling.last
    if calling.may_follow(as_call(call)):
        if last is None:
            return IllegalMove("nothing_to_reverse")
        return IllegalMove("reverse_too_low", last=str(last), least=last.quantity + REVERSE_BY)
    may_change_face = calling.turn in calling.face_changers
    error = calling.ladder.why_not(as_call(call), last, calling._rival, may_change_face)
    if calling.spoken:
        return error  # the call has already been made aloud, so no other is suggested
    error.fields["lowest"] = _written_lowest(calling)
    if calling.must_say_fei():
        error.fields["say_fei"] = True
    return error


def _written_lowest(calling: Calling) -> list[str]:
    return [str(call) for call in calling.lowest_calls]


@lru_cache(maxsize=8192)
def lowest_legal(calling: Calling) -> tuple[Call, ...]:
    """The lowest legal call of each face and kind. Every larger quantity of it is legal too."""
    return lowest_of_each(calling.legal_calls)


def lowest_after(calling: Calling, may_change_face: bool = False) -> dict[Call, tuple[Call, ...]]:
    """For every call that these rules allow, the lowest that could follow if it stood alone.

    ``may_change_face`` asks for what one of a round's ``face_changers`` could say.
    """
    ladder = calling.ladder
    return {
        call: lowest_of_each(choices_after(ladder, call, None, may_change_face).calls)
        for call in ladder.heights
    }


def lowest_of_each(calls: Iterable[Call]) -> tuple[Call, ...]:
    """The first call of each face and kind, among calls that are listed lowest first."""
    lowest: dict[tuple[int, bool], Call] = {}
    for call in calls:
        lowest.setdefault((call.face, call.zhai), call)
    return tuple(lowest.values())
