"""Many rounds of Da Hua at once, in NumPy arrays.

Here ``take`` and flat indices stand in for indexing by several arrays, which is far slower.
"""

import operator
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shaizhong.envs._encoding import Array, encoding_for, unshaken_round
from shaizhong.envs._tables import NO_CALL, tables_for
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games import Action, DaHua, DaHuaRules

_NO_HAND: Final = -1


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
        self._rng, self._is_reset = np.random.default_rng(), False

        self._rows = np.arange(size)
        self._hand = np.zeros((size, players), int)
        #: [round, seat, shake]: the straights shown.
        _, (_, straights, _) = self.encoding._parts["straights"]
        self._shown = np.zeros((size, players, straights), int)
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
        self._turns, self._calls, self._cups = tables_for(unshaken)
        self._restart(self._rows)
        self._is_reset = True
        return self._report()

    def step(self, actions: ArrayLike) -> Step:
        """Take an action in each round. If a mask forbids one, raise, and change nothing."""
        self._check_reset()
        actions = self._checked(actions)
        reached = self._turns.after(self._state, actions)
        rows = np.flatnonzero(self._calls.made_by[actions] != NO_CALL)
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
        self._last[rows] = self._rival[rows] = NO_CALL
        self._shown[rows] = _NO_HAND
        for seat in range(self.players):
            self._hand[rows, seat] = self._throw(seat, len(rows))

    def _rewards(self, rows: Array) -> Array:
        """[row, seat], for rounds that are over."""
        state = self._state[rows]
        standing, length = self._turns.standing[state], self._length[rows]
        hands, counts = self._hand.take(rows, axis=0).T, self._cups.hands.counts
        endings = [state, self._reversals[rows]]
        for back in range(standing.max()):
            places = np.maximum(length - 1 - back, 0)
            call = self._calls.made_by.take(self._history.take(places * self.size + rows))
            held = counts.take(self._calls.suit[call] * counts.shape[1] + hands).sum(axis=0)
            endings.append(1 + np.sign(held - self._calls.quantity[call]) * (back < standing))
        # Most rounds end alike, so the referee is asked once about each way.
        bases = [digit.max() + 1 for digit in endings]
        keys = np.ravel_multi_index(endings, bases)
        ordered = np.sort(keys)
        ways = ordered[np.append(True, ordered[1:] != ordered[:-1])]
        paid = map(self._turns.rewards, *np.array(np.unravel_index(ways, bases)).tolist())
        rewards: Array = np.array(list(paid), np.float32).take(ways.searchsorted(keys), axis=0)
        return rewards

    def _observe(self, own_hand: Array) -> Array:
        observation = np.zeros((self.size, self.encoding.size), np.float32)
        cells, starts = observation.reshape(-1), self._rows[:, None] * self.encoding.size
        cells[starts + self._cups.cells.take(own_hand, axis=0)] = 1
        cells[starts + self._turns.cells.take(self._state, axis=0)] = 1
        self._observe_calls(cells)
        if self._shown.size:
            rows, seats, shakes = np.nonzero(self._shown != _NO_HAND)
            faces = self._cups.faces[self._shown[rows, seats, shakes]].T
            away = (seats - self._seat[rows]) % self.players
            self.encoding.split(observation)["straights"][rows, away, shakes, faces - 1] = 1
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
        cells[lasts] = (self._last != NO_CALL).astype(np.float32)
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
        shown = (self._shown[rows, seats] != _NO_HAND).sum(axis=1)
        self._shown[rows, seats, shown] = self._hand[rows, seats]
        self._hand[rows, seats] = self._throw(seats, len(rows))
        is_straight: Array = self._cups.hands.may_reshake[self._hand[rows, seats]]
        return is_straight
