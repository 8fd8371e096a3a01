"""Which call may follow which, as arrays that are read off the referee."""

from typing import Final

import numpy as np

from shaizhong.envs._encoding import Array, Encoding
from shaizhong.games import Call, Calling, Reversal
from shaizhong.games._internal import as_call

#: In place of a call's number, where there is no call.
NO_CALL: Final = -1


class Calls:
    """Calls are numbered as in an observation."""

    def __init__(self, start: Calling, encoding: Encoding) -> None:
        numbers, moves = encoding._calls, encoding.moves
        self.calls = list(numbers)
        #: [call]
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
        # [call, action], with a last row for NO_CALL.
        self._follows = np.tile(~is_call, (len(numbers) + 1, 1))
        after = {numbers[c]: start.after_call(start.turn, c, 0) for c in start.ladder.heights}
        for number, calling in (after | {NO_CALL: start}).items():
            self._follows[number, [encoding._actions[m] for m in calling.legal_moves()]] = True
        # An earlier call still bars the calls of its own kind that could not have followed it.
        plain_action = np.flatnonzero(is_call)[self.made_by]
        other_kind = self.zhai[:, None] != self.zhai[self.made_by]
        self._beats = np.ones_like(self._follows)
        self._beats[:NO_CALL] = self._follows[:NO_CALL, plain_action] | other_kind | ~is_call

    def allowed(self, last: Array, rival: Array) -> Array:
        """[round, action]: false for each call that may not follow ``last``.

        ``rival`` is the round's highest call of the other kind.
        """
        allowed: Array = self._follows.take(last, axis=0) & self._beats.take(rival, axis=0)
        return allowed
