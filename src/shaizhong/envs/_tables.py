"""The referee's rules as arrays, so that many rounds can be worked on at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

import numpy as np
from msgspec.structs import replace

from shaizhong.bots._estimation import hands_for, suit_of
from shaizhong.envs._encoding import Array, Encoding, Episode, encoding_for, rewards_of
from shaizhong.games import Action, Call, Calling, DaHua, Move, Reversal
from shaizhong.games._internal import as_call, reversal_of

#: In place of a call's number, where there is no call.
NO_CALL: Final = -1
#: The parts of an observation that depend on the dice or the calls. A state settles the others.
_UNSETTLED: Final = {"hand", "straights", "callers", "order", "last", "reversals", "standing"}
#: In place of the state that a move leads to.
_ILLEGAL: Final = -1
_STRAIGHT: Final = (2, 3, 4, 5, 6)


@lru_cache(maxsize=16)
def tables_for(unshaken: DaHua) -> tuple["Turns", "Calls", "Cups"]:
    encoding = encoding_for(unshaken.rules, unshaken.players)
    return Turns(unshaken, encoding), Calls(unshaken.calling, encoding), Cups(unshaken, encoding)


class Cups:
    """Every hand that a round's cups can hold, and how each is thrown and observed."""

    def __init__(self, unshaken: DaHua, encoding: Encoding) -> None:
        rules, sizes = unshaken.rules, unshaken.calling.ladder.dice
        self.hands = hands = hands_for(rules)
        #: [hand, die]: its cells in an observation, and its faces with 0 for a missing die.
        self.cells = encoding._hand_cells(hands.all)
        most = self.cells.shape[1]
        self.faces = np.array([hand + (0,) * (most - len(hand)) for hand in hands.all], np.int8)
        ways = [np.rint(hands.shaken[size] * rules.sides**most).astype(int) for size in sizes]
        #: [seat, throw]: the hand from each of some equally likely throws.
        self.thrown = np.array([np.arange(len(each), dtype=np.int16).repeat(each) for each in ways])


class Calls:
    """Which call may follow which. Calls are numbered as in an observation."""

    def __init__(self, start: Calling, encoding: Encoding) -> None:
        numbers, moves = encoding._calls, encoding.moves
        #: [call]
        self.suit = np.array([suit_of(call) for call in numbers])
        self.quantity = np.array([call.quantity for call in numbers])
        self.zhai = np.array([call.zhai for call in numbers])
        #: [place]: the ``order`` that an observation gives a call made there.
        self.order = (np.arange(1, len(numbers) + 1) / len(numbers)).astype(np.float32)
        #: [action]: the call that it makes, if any, and whether as a reverse.
        self.made_by = np.array(
            [numbers[as_call(move)] if isinstance(move, Call) else NO_CALL for move in moves]
        )
        self.reverses = np.array([isinstance(move, Reversal) for move in moves])

        is_call = self.made_by != NO_CALL

        def follows_for(seat: int) -> Array:
            """[call, action], with a last row for NO_CALL."""
            follows, caller = np.tile(~is_call, (len(numbers) + 1, 1)), (seat - 1) % start.players
            after = {numbers[c]: start.after_call(caller, c, 0) for c in start.ladder.heights}
            for number, calling in (after | {NO_CALL: start}).items():
                follows[number, [encoding._actions[m] for m in calling.legal_moves()]] = True
            return follows

        self._follows = follows_for(start.turn)
        # Under palifico=free, these seats have more calls than the others.
        self._follows_by_seat = {seat: follows_for(seat) for seat in start.face_changers}
        # An earlier call still bars the calls of its own kind that could not have followed it.
        plain_action = np.flatnonzero(is_call)[self.made_by]
        other_kind = self.zhai[:, None] != self.zhai[self.made_by]
        self._beats = np.ones_like(self._follows)
        self._beats[:NO_CALL] = self._follows[:NO_CALL, plain_action] | other_kind | ~is_call

    def allowed(self, last: Array, rival: Array, seats: Array) -> Array:
        """[round, action]: false for each call that may not follow ``last``.

        ``rival`` is the round's highest call of the other kind, and ``seats`` who is asked.
        """
        allowed: Array = self._follows.take(last, axis=0) & self._beats.take(rival, axis=0)
        for seat, follows in self._follows_by_seat.items():
            allowed[seats == seat] = follows[last[seats == seat]]
        return allowed


class Turns:
    """A round with its calls and dice left out, as a state machine that is read off the referee.

    Who is asked next, who may challenge and who pays whom depend on the seats that called, but not
    on what they called. So the referee plays every line with one stand-in call and one stand-in
    hand for each seat, and even twelve players with every option have only a few thousand states.

    Each array has a row for each state. State 0 is the start, just after the first shake.
    A seat that may shake again is taken to hold a straight, and to throw another if it does.
    """

    def __init__(self, unshaken: DaHua, encoding: Encoding) -> None:
        self._call = unshaken.calling.legal_calls[0]
        stand_ins = [self._stand_in(move) for move in encoding.moves]
        columns = list(dict.fromkeys(stand_ins))
        self._column = np.array([columns.index(move) for move in stand_ins])
        calls = [move for move in columns if isinstance(move, Call)]

        states = [_shaken(Episode.of(unshaken))]
        numbers, following = {states[0]: 0}, []
        for state in states:
            row = dict.fromkeys(columns, _ILLEGAL)
            for move in _moves(state, calls):
                row[move] = numbers.setdefault(reached := _after(state, move), len(states))
                if row[move] == len(states):
                    states.append(reached)
            following.append(list(row.values()))
        self._games, self._following = [state.game for state in states], np.array(following)

        #: The seat that is asked.
        self.seat = np.array([0 if state.game.over else state.to_ask[0] for state in states])
        #: [state, action]. A seat that may call is allowed every call here.
        self.mask = (self._following != _ILLEGAL).take(self._column, axis=1)
        is_settled = np.zeros(encoding.size, np.float32)
        for name, part in encoding.split(is_settled).items():
            part[:] = name not in _UNSETTLED
        seen = map(DaHua.view, self._games, self.seat.tolist())
        cells = [np.flatnonzero(encoding._vector(view) * is_settled) for view in seen]
        #: Where its parts of an observation hold a 1. Cells are repeated to fill a row.
        width = max(map(len, cells))
        self.cells = np.array([np.resize(ones, width) for ones in cells])
        self.over = np.array([game.over for game in self._games])
        #: How many of the latest calls can be opened, or were.
        self.standing = np.array([len(game.calling.standing) for game in self._games])
        self.rewards = lru_cache(maxsize=1 << 16)(self._rewards)

    def after(self, states: Array, actions: Array) -> Array:
        reached: Array = self._following[states, self._column[actions]]
        return reached

    def _rewards(self, state: int, reversals: int, *verdicts: int) -> list[float]:
        """For a state that is over. For each standing call, the last first, a verdict is 0, 1 or
        2 as the cups hold fewer than was called, just that, or more.
        """
        game = self._games[state]
        result = game.result
        if game.calling.over:
            standing = verdicts[: self.standing[state]]
            count, *earlier = [self._call.quantity - 1 + verdict for verdict in standing]
            result = replace(game.calling, reversals=reversals).result(count, earlier)
        assert result is not None
        return rewards_of(result, game.players)

    def _stand_in(self, move: Move | None) -> Move | None:
        if isinstance(move, Reversal):
            return reversal_of(self._call)
        return self._call if isinstance(move, Call) else move


def _moves(state: Episode, calls: list[Call]) -> Sequence[Move | None]:
    """The legal moves of the seat that is asked, with these in place of its calls."""
    if (game := state.game).over:
        return []
    seat = state.to_ask[0]
    moves = [move for move in game.legal_moves(seat) if not isinstance(move, Call)]
    if seat not in game.awaited:
        return [None, *moves]
    may_call = not game.shaking and game.calling.challenger is None
    return [*moves, *calls] if may_call else moves


def _shaken(state: Episode) -> Episode:
    while state.is_chance:
        count, sides = state.game.dice_to_roll(state.to_ask[0])
        state = state.shaken(_STRAIGHT if (count, sides) == (5, 6) else (1,) * count)
    return state


def _after(state: Episode, move: Move | None) -> Episode:
    """The state after a move, without what would tell equal states apart."""
    game, seat = state.game, state.to_ask[0]
    if move is Action.KEEP:
        return Episode.of(replace(game.apply(seat, move), straights=()))
    if not isinstance(move, Call):
        return _shaken(state.after(move))
    calling = game.calling.after_call(seat, move, game.calling.reversals)
    calling = replace(calling, reversals=calling.reversals % 2)
    # An observation finds the starter from the first call.
    return Episode.of(replace(game, calling=calling, history=((game.starter, calling.last),)))
