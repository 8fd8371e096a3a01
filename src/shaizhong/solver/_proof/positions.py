"""What the rules library says about each node of a strategy."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shaizhong.games import Action, Call, Calling, DaHuaRules, Move, move_from_id
from shaizhong.solver._canonical import hands_of
from shaizhong.solver._strategy import Array, Strategy

#: From 0 to 7 of a hand's dice count toward a call, so two hands count less than twice this.
COUNTS = 8
#: One call of each kind. Calls of a kind count the same dice.
KINDS = [Call(1, face, zhai) for face in range(1, 7) for zhai in (False, True)]
_MOVES = 256


class PositionTables(NamedTuple):
    """The rules at each node of one strategy, as arrays for the best response to read.

    A *position* is a state of the calling, which several nodes may share. An *ending* is what
    happens if play stops there: whoever is on turn opens, unless somebody has given up. The
    *responder* is the player who knows the strategy.
    """

    #: [node]: its position.
    position: Array
    #: [position]: its ending, or -1 before the first call.
    ending: Array
    #: [position, move id]: the ending after a legal move by the responder, or -1.
    ending_after: Array
    #: [ending]: the kind of the standing call.
    kind: Array
    #: [ending, count on the table]: what the responder wins.
    payoff: Array
    #: [kind, hand]: how many dice count, in a hand of the strategy's and of the responder's.
    theirs: Array
    mine: Array


def positions_of(rules: DaHuaRules, strategy: Strategy) -> PositionTables:
    """Raises IllegalMove or OutOfTurn if the strategy has a move that the rules refuse."""
    responder = 1 - strategy.seat
    position, callings = _replay(rules, strategy)
    endings: dict[tuple[int, ...], int] = {}

    def ending_of(calling: Calling) -> int:
        if calling.last is None:
            return -1
        ended = calling if calling.over else calling.apply(calling.turn, Action.OPEN)
        results = map(ended.result, range(2 * COUNTS))
        payoff = [r.stake if r.winner == responder else -r.stake for r in results]
        kind = KINDS.index(Call(1, calling.last.face, calling.last.zhai))
        return endings.setdefault((kind, *payoff), len(endings))

    # How an opened call ends does not depend on the calls before it.
    known: dict[tuple[object, ...], int] = {}

    def remembered(calling: Calling) -> int:
        key = calling.last, calling.caller, calling.stake, calling.ending
        return known[key] if key in known else known.setdefault(key, ending_of(calling))

    after_call: dict[Move, tuple[int, int]] = {}
    ending_after = np.full((len(callings), _MOVES), -1, np.int32)
    for row, calling in zip(ending_after, callings, strict=True):
        if calling.over:  # the strategy has given up, and the responder has only to collect
            row[Action.OPEN.id] = remembered(calling)
        for move in calling.legal_moves(responder):
            if move in after_call:
                number, ending = after_call[move]
            else:
                number, ending = move.id, remembered(calling.apply(responder, move))
                if isinstance(move, Call):
                    after_call[move] = number, ending
            row[number] = ending
    ending_here = np.array([remembered(calling) for calling in callings], np.int32)
    table = np.array(list(endings)).reshape(-1, 1 + 2 * COUNTS)
    theirs, mine = _counts(rules, strategy.seat), _counts(rules, responder)
    kind, payoff = table[:, 0].copy(), table[:, 1:].astype(np.float64)
    return PositionTables(position, ending_here, ending_after, kind, payoff, theirs, mine)


@lru_cache(maxsize=64)
def _counts(rules: DaHuaRules, seat: int) -> Array:
    hands = hands_of(rules, seat)
    return np.array([[rules.count(hand, call) for hand in hands] for call in KINDS], np.uint8)


def _replay(rules: DaHuaRules, strategy: Strategy) -> tuple[Array, list[Calling]]:
    """Each node's place in a list of callings. Nodes of one depth are played together."""
    callings = [Calling.start(2, rules)]
    numbers = {callings[0]: 0}
    position, above = np.zeros(len(strategy.move), np.int32), np.zeros(1, np.intp)
    for depth in range(1, int(strategy.depth.max()) + 1):
        nodes = np.flatnonzero(strategy.depth == depth)
        parents = above[np.searchsorted(above, nodes) - 1]
        steps, which = np.unique(
            position[parents] * _MOVES + strategy.move[nodes], return_inverse=True
        )
        reached = []
        for before, move in zip(*np.divmod(steps, _MOVES), strict=True):
            then = callings[before].apply((depth - 1) % 2, move_from_id(int(move)))
            reached.append(numbers.setdefault(then, len(callings)))
            if reached[-1] == len(callings):
                callings.append(then)
        position[nodes], above = np.array(reached)[which], nodes
    return position, callings
