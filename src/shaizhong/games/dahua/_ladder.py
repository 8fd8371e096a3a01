"""Which call may follow which. This is the only place that says so.

The *ladder* lists every call of a table, each with a *height*. A call beats a lower one of its own
kind, wild or zhai. ``switch_floor`` says how high a call of the other kind must be.
"""

from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games._moves import EXACT, Action, Call, Move, reversal_of
from shaizhong.games.dahua._rules import DaHuaRules

#: A call's height is ``quantity * _STEP + rank``, where the rank is its face's. Under
#: ``order=face`` the two change places. So this must be more than any quantity.
_STEP = 128
_ABOVE_SIX = 7
_OUT_OF_REACH = 1 << 20
#: Reversing, opening several, palifico and ``exact=yes`` all need this many in the round.
CROWD = 3
#: A reverse adds at least this to the quantity.
REVERSE_BY = 2


@dataclass
class Ladder:
    """Every call that one size of table can make under one set of rules. Never changed."""

    rules: DaHuaRules
    players: int

    def __post_init__(self) -> None:
        rules, players = self.rules, self.players
        self.dice = rules.dice_per_seat(players)
        is_crowd = players >= CROWD
        if rules.palifico_round and not is_crowd:
            raise BadRules("needs_three", option="palifico-round=yes")
        self.may_reverse = rules.reverse and is_crowd
        self.may_open_many = rules.open_many and is_crowd
        may_say_exact = rules.exact == "always" or (
            rules.exact is True and is_crowd and not rules.palifico_round
        )
        #: The answers to a call that a seat may make even when it may not open.
        self.out_of_turn: tuple[Move, ...] = (
            *([Action.PI] if rules.max_stake > 1 else []),
            *([EXACT] if may_say_exact else []),
        )
        #: Every answer to a call that is not a higher call.
        self.challenges: tuple[Move, ...] = (Action.OPEN, *self.out_of_turn)
        two_kinds = rules.wild == "until-zhai"
        most = rules.most_quantity(players)
        calls = [
            Call(quantity, face, zhai)
            for zhai in ((False, True) if two_kinds else (False,))
            for face in range(2 if two_kinds and not zhai else 1, rules.sides + 1)
            for quantity in range(rules.least_quantity(players, Call(1, face, zhai)), most + 1)
        ]
        #: Lowest first, and a wild call before its zhai twin.
        self.heights = {call: self._height(call) for call in sorted(calls, key=self._height)}
        self._hash = hash((rules, players))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return ladder_for, (self.rules, self.players)

    def _height(self, call: Call) -> int:
        rules = self.rules
        quantity, rank = call.quantity, call.face
        if call.face == 1 and rules.ones != "low" and not rules.palifico_round:
            quantity, rank = quantity * (1 + rules.ones_worth_double), _ABOVE_SIX
        return rank * _STEP + quantity if rules.order == "face" else quantity * _STEP + rank

    def switch_floor(self, last: Call) -> int:
        """The least height of a call of the other kind than ``last``."""
        quantity = last.quantity
        if last.zhai:
            least = {"plus-two": quantity + 2, "double": 2 * quantity, "never": _OUT_OF_REACH}
            return _STEP * least[self.rules.fei]
        if self.rules.to_zhai == "raise":
            return self.heights[last] + 1
        half = (quantity + 1) // 2
        least = {"same": quantity, "one-fewer": quantity - 1, "half": half, "half+1": half + 1}
        return _STEP * least[self.rules.to_zhai]

    def why_never(self, call: Call) -> IllegalMove:
        """The reason why a call is not on the ladder at all."""
        rules = self.rules
        most = rules.most_quantity(self.players)
        if not 1 <= call.face <= rules.sides:
            return IllegalMove("no_such_face", face=call.face)
        if call.zhai and rules.wild != "until-zhai":
            return IllegalMove("no_zhai_or_fei")
        if call.face == 1 and not call.zhai and rules.wild == "until-zhai":
            return IllegalMove("ones_never_wild")
        if call.quantity > most:
            return IllegalMove("call_too_high", call=str(call), most=most)
        least = rules.least_quantity(self.players, call)
        return IllegalMove("below_opening", call=str(call), least=least)

    def why_not(
        self, call: Call, last: Call | None, rival: Call | None, may_change_face: bool
    ) -> IllegalMove:
        """The reason why a call is not among ``choices_after`` the same arguments."""
        if call not in self.heights:
            return self.why_never(call)
        if not self.may_name(call.face, last, may_change_face):
            if last is None:
                return IllegalMove("no_start_on_ones")
            is_free = self.rules.palifico == "free"
            code = "palifico_face_not_yours" if is_free else "palifico_keeps_face"
            return IllegalMove(code, face=last.face)
        if last is None or (call.zhai and not last.zhai and not self.may_start_zhai(call)):
            return IllegalMove("only_ones_start_zhai")
        switches = call.zhai != last.zhai
        if switches and self.heights[call] >= self.switch_floor(last):
            return IllegalMove("below_own_kind", call=str(call), earlier=str(rival))
        if not switches or (call.zhai and self.rules.to_zhai == "raise"):
            return IllegalMove("call_too_low", call=str(call), last=str(last))
        if last.zhai and self.rules.fei == "never":
            return IllegalMove("no_fei")
        code = "zhai_too_low" if call.zhai else "fei_too_low"
        return IllegalMove(code, last=str(last), least=self.switch_floor(last) // _STEP)

    def face_changers(self, starter: int) -> tuple[int, ...]:
        """The seats that may change the face of a palifico round."""
        if not (self.rules.palifico_round and self.rules.palifico == "free"):
            return ()
        return tuple(seat for seat, held in enumerate(self.dice) if held == 1 and seat != starter)

    def may_name(self, face: int, last: Call | None, may_change_face: bool) -> bool:
        if self.rules.palifico_round:
            return last is None or may_change_face or face == last.face
        return last is not None or face != 1 or self.rules.ones != "half"

    def may_start_zhai(self, call: Call) -> bool:
        return self.rules.zhai or call.face == 1


@lru_cache(maxsize=256)
def ladder_for(rules: DaHuaRules, players: int) -> Ladder:
    return Ladder(rules, players)


class Choices(Struct, frozen=True):
    """What the seat on turn may do after one call."""

    calls: tuple[Call, ...]
    moves: tuple[Move, ...]
    #: Bit ``call.id`` is set for each of the calls.
    mask: int


@lru_cache(maxsize=8192)
def choices_after(
    ladder: Ladder, last: Call | None, rival: Call | None, may_change_face: bool
) -> Choices:
    """``rival`` is the round's highest call of the other kind than ``last``.
    ``may_change_face`` says that the seat on turn is one of the ``face_changers``.
    """
    heights = ladder.heights
    in_zhai = last is not None and last.zhai
    same_floor = switch_floor = 0
    if last is not None:
        same_floor = heights[last] + 1
        switch_floor = max(ladder.switch_floor(last), heights[rival] + 1 if rival else 0)
    calls = tuple(
        call
        for call, height in heights.items()
        if height >= (same_floor if call.zhai == in_zhai else switch_floor)
        and (in_zhai or not call.zhai or ladder.may_start_zhai(call))
        and ladder.may_name(call.face, last, may_change_face)
    )
    moves: tuple[Move, ...] = calls
    if last is not None:
        if ladder.may_reverse:
            least = last.quantity + REVERSE_BY
            moves += tuple(reversal_of(call) for call in calls if call.quantity >= least)
        moves += ladder.challenges
    return Choices(calls, moves, sum(1 << call.id for call in calls))
