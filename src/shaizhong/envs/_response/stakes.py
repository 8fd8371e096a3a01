"""What the responder wins if a round stops, with each hand against any mix of the other's."""

from typing import Final, NamedTuple

import numpy as np

from shaizhong.envs._encoding import Array, Encoding
from shaizhong.envs._episode import rewards_of
from shaizhong.envs._hands import Hands
from shaizhong.games import Action, Call, Calling, DaHuaRules, Move

#: From 0 to 7 of a hand's dice count toward a call.
_COUNTS: Final = 8


class Options(NamedTuple):
    """The legal moves of one position."""

    moves: tuple[Move, ...]
    #: [move]: its action; whether it ends the round; and the round's ending if it does, or else
    #: if it is opened at once.
    actions: Array
    ends: Array
    endings: Array


class Stakes:
    """One seat responds, and a policy plays the other.

    A *reach* gives, for each of the policy's hands, the chance that it holds that hand and plays as
    it has. Values are weighted by it, so the values of its different moves simply add up.
    """

    def __init__(self, rules: DaHuaRules, responder: int, encoding: Encoding) -> None:
        self.responder, self._encoding = responder, encoding
        cups = rules.dice_per_seat(2)
        self.mine = Hands(rules, [cups[responder]], encoding)
        self.theirs = Hands(rules, [cups[1 - responder]], encoding)
        self.most = rules.max_stake
        # Calls of one kind count the same dice.
        self._kinds = list(dict.fromkeys(Call(1, c.face, c.zhai) for c in encoding._calls))
        self._my_counts = self.mine.counts(self._kinds).astype(np.intp)
        one_hot = self.theirs.counts(self._kinds).T[:, :, None] == np.arange(_COUNTS)
        self._their_counts = one_hot.reshape(len(one_hot), -1).astype(float)
        self._options: dict[Calling, Options] = {}
        self._endings: dict[tuple[object, ...], int] = {}
        #: [ending]: the kind of its call.
        self._kind = np.zeros(0, int)
        #: [ending, their count, my count]
        self._payoff = np.zeros((0, _COUNTS, _COUNTS))

    def options(self, calling: Calling) -> Options:
        if calling not in self._options:
            moves = calling.legal_moves()
            after = [calling.apply(calling.turn, move) for move in moves]
            self._options[calling] = Options(
                moves,
                np.array([self._encoding.action(move) for move in moves]),
                np.array([each.over for each in after]),
                np.array([self._ending(each) for each in after]),
            )
        return self._options[calling]

    def values(self, endings: Array, reach: Array) -> Array:
        """[ending, my hand], from one reach, or from one for each ending."""
        kinds, rows = self._kind[endings], np.arange(len(endings))
        counted = (reach @ self._their_counts).reshape(-1, len(self._kinds), _COUNTS)
        mass = counted[rows if reach.ndim == 2 else 0, kinds]
        by_count = (mass[:, None] @ self._payoff[endings])[:, 0]
        values: Array = by_count.take(self._my_counts[kinds] + _COUNTS * rows[:, None])
        return values

    def _ending(self, calling: Calling) -> int:
        key = calling.last, calling.caller, calling.stake, calling.ending
        if key not in self._endings:
            assert calling.last is not None
            ended = calling if calling.over else calling.apply(calling.turn, Action.OPEN)
            won = [rewards_of(ended.result(n), 2)[self.responder] for n in range(2 * _COUNTS)]
            payoff = [won[theirs : theirs + _COUNTS] for theirs in range(_COUNTS)]
            kind = self._kinds.index(Call(1, calling.last.face, calling.last.zhai))
            self._endings[key] = len(self._kind)
            self._kind = np.append(self._kind, kind)
            self._payoff = np.append(self._payoff, [payoff], axis=0)
        return self._endings[key]
