"""What is at stake in every state of the calling between two players. It needs no Numba.

The *responder* is the player who knows the other's strategy. A *reach* gives, for each of the
other's hands, the chance that it holds that hand and plays as it has. Values are weighted by it,
so the values of its different moves simply add up.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Final

import numpy as np

from shaizhong.games import Action, Call, Calling, DaHuaRules, Move
from shaizhong.solver._games import hands_of
from shaizhong.solver._strategy import Array

#: From 0 to 7 of a hand's dice count toward a call, so two hands count less than twice this.
COUNTS: Final = 8
#: One call of each kind. Calls of a kind count the same dice.
_KINDS: Final = [Call(1, face, zhai) for face in range(1, 7) for zhai in (False, True)]


class Stakes:
    """The referee's answers for one responder. ``win_bonus`` is added to each stake that it wins.

    State 0 is the start, with seat 0 to call. Many orders of calls lead to the same state.
    """

    def __init__(self, rules: DaHuaRules, responder: int, win_bonus: float = 0.0) -> None:
        following, kind, to_first = _states_of(rules)
        #: [state]: each legal move, and the state after it. There is none once the calling is over.
        self.following = following
        #: [state]: the kind of the standing call.
        self.kind = kind
        won = to_first if responder == 0 else -to_first
        #: [state, count on the table]: what the responder wins if play stops there, which means
        #: that whoever is on turn opens.
        self.payoff = won + win_bonus * (won > 0)
        #: [kind, hand]: how many dice count, in a hand of the other's and of the responder's.
        self.theirs, self.mine = _counts(rules, 1 - responder), _counts(rules, responder)
        self._has_count = np.eye(COUNTS)[self.theirs.T].reshape(-1, len(_KINDS) * COUNTS)
        self._by_counts = self.payoff[:, np.add.outer(range(COUNTS), range(COUNTS))]

    @cached_property
    def after(self) -> Array:
        """[state, move id]: ``following`` for the moves that a book can hold, and -1 for one that
        is not legal. Once the calling is over, opening stands for collecting the stake.
        """
        after = np.full((len(self.following), 256), -1, np.int16)
        for state, moves in enumerate(self.following):
            for move, then in (moves or {Action.OPEN: state}).items():
                after[state, move.id] = then
        return after

    def state_after(self, moves: Iterable[Move]) -> int:
        state = 0
        for move in moves:
            state = self.following[state][move]
        return state

    def if_stopped(self, states: Array, reach: Array) -> Array:
        """[state, responder's hand]: its value, from one reach, or from one for each state."""
        kinds, rows = self.kind[states], np.arange(len(states))
        counted = (reach @ self._has_count).reshape(-1, len(_KINDS), COUNTS)
        mass = counted[rows if reach.ndim == 2 else 0, kinds]
        by_count = (mass[:, None] @ self._by_counts[states])[:, 0]
        values: Array = by_count.take(self.mine[kinds] + COUNTS * rows[:, None])
        return values


def _counts(rules: DaHuaRules, seat: int) -> Array:
    hands = hands_of(rules, seat)
    return np.array([[rules.count(hand, call) for hand in hands] for call in _KINDS], np.uint8)


@lru_cache(maxsize=16)
def _states_of(rules: DaHuaRules) -> tuple[list[dict[Move, int]], Array, Array]:
    """``following`` and ``kind``, and the ``payoff`` to seat 0."""
    callings, following = [Calling.start(2, rules)], []
    numbers = {callings[0]: 0}
    for calling in callings:
        after = {move: calling.apply(calling.turn, move) for move in calling.legal_moves()}
        for then in after.values():
            if numbers.setdefault(then, len(callings)) == len(callings):
                callings.append(then)
        following.append({move: numbers[then] for move, then in after.items()})

    kind, payoff = np.zeros(len(callings), int), np.zeros((len(callings), 2 * COUNTS))
    for state, calling in enumerate(callings):
        if calling.last is not None:
            kind[state] = _KINDS.index(Call(1, calling.last.face, calling.last.zhai))
        if calling.over:
            results = map(calling.result, range(2 * COUNTS))
            payoff[state] = [-each.stake if each.loser == 0 else each.stake for each in results]
    opened = [moves.get(Action.OPEN, state) for state, moves in enumerate(following)]
    return following, kind, payoff[opened]
