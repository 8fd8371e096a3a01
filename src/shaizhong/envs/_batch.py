"""Many rounds of Da Hua at once, in NumPy arrays."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from shaizhong.envs._encoding import Array, encoding_for
from shaizhong.envs._episode import unshaken_round
from shaizhong.envs._rounds import Rounds
from shaizhong.errors import BadRules, IllegalMove
from shaizhong.games import DaHua, DaHuaRules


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
    """Rounds that each take one action a step. Make one with ``batch``."""

    def __init__(self, rules: DaHuaRules | str, players: int, size: int) -> None:
        if not isinstance(size, int | np.integer) or size < 1:
            raise BadRules("batch_size", value=repr(size))
        self._rules = DaHua.start(players, rules).rules
        self.players, self.size = players, int(size)
        self.encoding = encoding_for(self._rules, players)
        self._rng = np.random.default_rng()
        self._rounds: Rounds | None = None

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Step:
        """Start every round afresh. The options are those of ``env``, and hold until the next."""
        unshaken = unshaken_round(self._rules, self.players, options)
        if seed is not None:
            self._rng = np.random.default_rng(operator.index(seed))
        self._rounds = Rounds(unshaken, self.size, self._rng)
        return self._report(np.zeros(0, int))

    def step(self, actions: ArrayLike) -> Step:
        """Take an action in each round. If a mask forbids one, raise, and change nothing."""
        return self._report(self._in_play.act(self._checked(actions)))

    @property
    def dice(self) -> Array:
        """[round, seat, die]: every cup in play, sorted, and then 0 for each die that it lacks."""
        return self._in_play.dice

    @property
    def _in_play(self) -> Rounds:
        if self._rounds is None:
            raise IllegalMove("batch_not_reset")
        return self._rounds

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

    def _report(self, ended: Array) -> Step:
        rounds = self._in_play
        rewards = np.zeros((self.size, self.players), np.float32)
        terminated = np.zeros(self.size, bool)
        if len(ended):
            rewards[ended], terminated[ended] = rounds.rewards(ended), True
            rounds.restart(ended)
        self._mask = rounds.mask()
        return Step(rounds.observe(), self._mask.astype(np.int8), rounds.seat, rewards, terminated)
