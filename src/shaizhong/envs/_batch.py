"""Many rounds of Da Hua at once, in NumPy arrays, by tables that are read off the referee.

Here ``take`` and flat indices stand in for indexing by several arrays, which is far slower.
"""

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from shaizhong.bots._estimation import hands_for, suit_of
from shaizhong.envs._encoding import (
    Array,
    Encoding,
    Episode,
    encoding_for,
    rewards_of,
    unshaken_round,
)
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games import Action, Call, Calling, DaHua, DaHuaRules, Move, Reversal
from shaizhong.games._internal import as_call, reversal_of

#: In place of a call's number, and of the state that an illegal move would lead to.
_NO_CALL: Final = -1
_NO_STATE: Final = -1
#: The parts of an observation that depend on the dice or the calls. A state settles the others.
_UNSETTLED: Final = {"hand", "straights", "callers", "order", "last", "reversals", "standing"}
_STRAIGHT: Final = (2, 3, 4, 5, 6)


class Step(NamedTuple):
    """Where a batch stands. Each array has a row for each round, and is the caller's to keep."""

    #: [round, part]: what the seat that is asked knows.
    observation: Array
    #: [round, action]
    action_mask: Array
    #: [round]: the seat that is asked.
    player: Array
    #: [round, seat]: what a round paid, if it has just ended.
    rewards: Array
    #: [round]: it has just ended, so the first three arrays show the round that took its place.
    terminated: Array


class Batch:
    """``size`` rounds at once, as arrays, with the observations and masks of ``env``.

    Its state has a row for each round, and a ``rows`` argument picks some.
    """

    def __init__(self, rules: DaHuaRules | str = "", players: int = 2, size: int = 1024) -> None:
        if not isinstance(size, int | np.integer) or size < 1:
            raise BadRules("batch_size", value=repr(size))
        self._rules = DaHua.start(players, rules).rules
        self.players, self.size = players, int(size)
        self.encoding = encoding_for(self._rules, players)
        self._shake_again = self.encoding.action(Action.ROLL)
        self._rng = np.random.default_rng()
        self._is_reset = False

        self._rows = np.arange(size)
        self._hand = np.zeros((size, players), int)
        _, shape = self.encoding._parts["straights"]
        #: [round, seat, shake, side]: the faces of the straights shown.
        self._shown = np.zeros((size, *shape), bool)
        #: [place, round]: the action that made each call, and its seat. ``_length`` are in use.
        self._history = np.zeros((len(self.encoding._calls), size), np.int16)
        self._callers = np.zeros(self._history.shape, np.int8)
        self._state, self._length, self._reversals = np.zeros((3, size), int)
        self._last, self._rival = np.zeros((2, size), int)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Step:
        """Start every round afresh. The options are those of ``env``, and hold until the next."""
        unshaken = unshaken_round(self._rules, self.players, options)
        if seed is not None:
            self._rng = np.random.default_rng(operator.index(seed))
        self._turns, self._calls, self._cups = _tables_for(unshaken)
        self._restart(self._rows)
        self._is_reset = True
        return self._report()

    def step(self, actions: ArrayLike) -> Step:
        """Take an action in each round. If a mask forbids one, raise, and change nothing."""
        self._check_reset()
        actions = self._checked(actions)
        reached = self._turns.after(self._state, actions)
        rows = np.flatnonzero(self._calls.made_by[actions] != _NO_CALL)
        self._call(rows, actions[rows])
        if len(rows := np.flatnonzero(actions == self._shake_again)):
            # The states count straights in a row, so any other hand leaves the state as it was.
            plain = rows[~self._reshake(rows)]
            reached[plain] = self._state[plain]
        self._state = reached
        return self._report()

    @property
    def dice(self) -> Array:
        """[round, seat, die]: every cup in play, sorted, and then 0 for each die that it lacks."""
        self._check_reset()
        dice: Array = self._cups.faces[self._hand]
        return dice

    def _check_reset(self) -> None:
        if not self._is_reset:
            raise IllegalMove("batch_not_reset")

    def _checked(self, given: ArrayLike) -> Array:
        actions, moves = np.asarray(given), self.encoding.moves
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            shape, dtype = str(actions.shape), str(actions.dtype)
            raise IllegalMove("batch_actions", shape=shape, dtype=dtype, size=self.size)
        if (unknown := (actions < 0) | (actions >= len(moves))).any():
            row = int(unknown.argmax())
            action, last = int(actions[row]), len(moves) - 1
            raise IllegalMove("batch_no_such_action", row=row, action=action, last=last)
        actions = actions.astype(np.intp)
        if not (legal := self._mask.take(np.arange(self.size) * len(moves) + actions)).all():
            row = int(legal.argmin())
            action = int(actions[row])
            move = str(moves[action] or "pass")
            raise IllegalMove("batch_action_masked", row=row, action=action, move=move)
        return actions

    def _report(self) -> Step:
        """Pay and restart the rounds that are over, and ask the next seat in each."""
        rewards = np.zeros((self.size, self.players), np.float32)
        terminated = self._turns.over[self._state]
        if len(ended := np.flatnonzero(terminated)):
            rewards[ended] = self._rewards(ended)
            self._restart(ended)
        self._seat = self._turns.seat[self._state]
        own_hand = self._hand.take(self._rows * self.players + self._seat)
        self._mask = self._calls.allowed(self._last, self._rival, self._seat)
        self._mask &= self._turns.mask.take(self._state, axis=0)
        self._mask[:, self._shake_again] &= self._cups.hands.may_reshake[own_hand]
        observation, mask = self._observe(own_hand), self._mask.astype(np.int8)
        return Step(observation, mask, self._seat.copy(), rewards, terminated)

    def _restart(self, rows: Array) -> None:
        self._state[rows] = self._length[rows] = self._reversals[rows] = 0
        self._last[rows] = self._rival[rows] = _NO_CALL
        self._shown[rows] = False
        for seat in range(self.players):
            self._hand[rows, seat] = self._throw(seat, len(rows))

    def _rewards(self, rows: Array) -> Array:
        """[row, seat], for rounds that are over."""
        state = self._state[rows]
        standing, length = self._turns.standing[state], self._length[rows]
        hands = self._hand.take(rows, axis=0).T
        counts = self._cups.hands.counts
        endings = [state, self._reversals[rows]]
        for back in range(standing.max()):
            places = np.maximum(length - 1 - back, 0)
            call = self._calls.made_by.take(self._history.take(places * self.size + rows))
            held = counts.take(self._calls.suit[call] * counts.shape[1] + hands).sum(axis=0)
            endings.append(1 + np.sign(held - self._calls.quantity[call]) * (back < standing))
        # Most rounds end alike, so the referee is asked once about each way.
        bases = [digit.max() + 1 for digit in endings]
        keys = np.ravel_multi_index(endings, bases)
        _, first, ways = np.unique(keys, return_index=True, return_inverse=True)
        paid = map(self._turns.rewards, *np.array(endings)[:, first].tolist())
        rewards: Array = np.array(list(paid), np.float32).take(ways, axis=0)
        return rewards

    def _observe(self, own_hand: Array) -> Array:
        observation = np.zeros((self.size, self.encoding.size), np.float32)
        cells, starts = observation.reshape(-1), self._rows[:, None] * self.encoding.size
        cells[starts + self._cups.cells.take(own_hand, axis=0)] = 1
        cells[starts + self._turns.cells.take(self._state, axis=0)] = 1
        self._observe_calls(cells)
        if self._shown.size:
            seats = (self._seat[:, None] + np.arange(self.players)) % self.players
            straights = self.encoding.split(observation)["straights"]
            straights[:] = self._shown[self._rows[:, None], seats]
        return observation

    def _observe_calls(self, cells: Array) -> None:
        start = {name: span.start for name, (span, _) in self.encoding._parts.items()}
        # Each of these has an item for each call made in any round.
        rows = self._rows.repeat(self._length)
        places = np.arange(len(rows)) - (self._length.cumsum() - self._length)[rows]
        made = places * self.size + rows
        actions = self._history.take(made)
        calls = self._calls.made_by.take(actions)
        away = self._callers.take(made) - self._seat[rows]
        away += self.players * (away < 0)

        row_starts = rows * self.encoding.size
        cells[row_starts + start["callers"] + calls * self.players + away] = 1
        at = row_starts + calls
        cells[at + start["order"]] = self._calls.order.take(places)
        lasts = self._rows * self.encoding.size + start["last"] + np.maximum(self._last, 0)
        cells[lasts] = (self._last != _NO_CALL).astype(np.float32)
        if "reversals" in start:
            cells[at[self._calls.reverses.take(actions)] + start["reversals"]] = 1
        if "standing" in start:
            is_standing = places >= (self._length - self._turns.standing[self._state])[rows]
            cells[at[is_standing] + start["standing"]] = 1

    def _throw(self, seat: int | Array, times: int) -> Array:
        thrown = self._cups.thrown
        hands: Array = thrown[seat, (self._rng.random(times) * thrown.shape[1]).astype(int)]
        return hands

    def _call(self, rows: Array, actions: Array) -> None:
        call, last, zhai = self._calls.made_by[actions], self._last[rows], self._calls.zhai
        self._rival[rows] = np.where(zhai[call] == zhai[last], self._rival[rows], last)
        self._last[rows] = call
        made = self._length[rows] * self.size + rows
        self._history.put(made, actions)
        self._callers.put(made, self._seat[rows])
        self._length[rows] += 1
        self._reversals[rows] += self._calls.reverses[actions]

    def _reshake(self, rows: Array) -> Array:
        """Show each straight and shake again. True where that gives another."""
        seats = self._seat[rows]
        shakes = self._shown[rows, seats].any(axis=2).sum(axis=1)
        self._shown[rows, seats, shakes, self._cups.faces[self._hand[rows, seats]].T - 1] = True
        self._hand[rows, seats] = self._throw(seats, len(rows))
        is_straight: Array = self._cups.hands.may_reshake[self._hand[rows, seats]]
        return is_straight


@lru_cache(maxsize=16)
def _tables_for(unshaken: DaHua) -> tuple["_Turns", "_Calls", "_Cups"]:
    encoding = encoding_for(unshaken.rules, unshaken.players)
    return _Turns(unshaken, encoding), _Calls(unshaken.calling, encoding), _Cups(unshaken, encoding)


class _Cups:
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


class _Calls:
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
            [numbers[as_call(move)] if isinstance(move, Call) else _NO_CALL for move in moves]
        )
        self.reverses = np.array([isinstance(move, Reversal) for move in moves])

        is_call = self.made_by != _NO_CALL

        def follows_for(seat: int) -> Array:
            """[call, action], with a last row for _NO_CALL."""
            follows, caller = np.tile(~is_call, (len(numbers) + 1, 1)), (seat - 1) % start.players
            after = {numbers[c]: start.after_call(caller, c, 0) for c in start.ladder.heights}
            for number, calling in (after | {_NO_CALL: start}).items():
                follows[number, [encoding._actions[m] for m in calling.legal_moves()]] = True
            return follows

        self._follows = follows_for(start.turn)
        # Under palifico=free, these seats have more calls than the others.
        self._follows_by_seat = {seat: follows_for(seat) for seat in start.face_changers}
        # An earlier call still bars the calls of its own kind that could not have followed it.
        plain_action = np.flatnonzero(is_call)[self.made_by]
        other_kind = self.zhai[:, None] != self.zhai[self.made_by]
        self._beats = np.ones_like(self._follows)
        self._beats[:_NO_CALL] = self._follows[:_NO_CALL, plain_action] | other_kind | ~is_call

    def allowed(self, last: Array, rival: Array, seats: Array) -> Array:
        """[round, action]: false for each call that may not follow ``last``.

        ``rival`` is the round's highest call of the other kind, and ``seats`` who is asked.
        """
        allowed: Array = self._follows.take(last, axis=0) & self._beats.take(rival, axis=0)
        for seat, follows in self._follows_by_seat.items():
            allowed[seats == seat] = follows[last[seats == seat]]
        return allowed


class _Turns:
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
            row = dict.fromkeys(columns, _NO_STATE)
            for move in _moves(state, calls):
                reached = _after(state, move)
                row[move] = numbers.setdefault(reached, len(states))
                if row[move] == len(states):
                    states.append(reached)
            following.append(list(row.values()))
        self._games = [state.game for state in states]
        self._following = np.array(following)

        #: The seat that is asked.
        self.seat = np.array([0 if state.game.over else state.to_ask[0] for state in states])
        #: [state, action]. A seat that may call is allowed every call here.
        self.mask = (self._following != _NO_STATE).take(self._column, axis=1)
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
