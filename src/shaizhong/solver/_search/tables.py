"""The referee's answers for one two-player game, as arrays that kernels can read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from shaizhong.games import Action, Call, Calling, DaHuaRules, Move
from shaizhong.solver._games import hands_of
from shaizhong.solver._strategy import Array

#: Kernels work on this many hands at once. From 0 to 7 of a hand's dice count toward a call, so one
#: vector can also hold a number for each count.
LANES = 8
#: Calls of one kind, a face that is wild or zhai, count the same dice.
KINDS = 12
#: Moves fall into groups: each kind of call, then pi, then giving up.
GROUPS = KINDS + 2
#: Move ids fit a byte. Opening, whose id is 0, also stands for "no move".
MOVES = 256
OPEN = Action.OPEN.id
#: The price of opening before the first call, which is worse than any legal move.
_ILLEGAL_OPEN = -2


class Tables(NamedTuple):
    """The rules of one game, as the kernels look them up.

    A *state* is a point in the calling; nodes that play alike share one. Any state can be ended at
    once, by opening: after a player has given up, "opening" collects the stake.

    Player 0 is the one who moves first in the search, which may start in the middle of a round.
    Arrays by hand are padded to a multiple of ``LANES``, their *width*.
    """

    #: [player, kind, hand]: how many of the hand's dice count toward a call of that kind.
    counts: Array
    #: [player, move]: whether the search lets the player make the move.
    allowed: Array
    #: [state]: the move that led here, and the kind of the standing call.
    move: Array
    kind: Array
    #: [state, count on the table]: what opening pays the player on turn.
    payoff: Array
    #: [state, move]: the next state, or 0 if the move is not legal. State 0 is the round's start.
    after: Array
    #: [state, group]: the group's lowest legal move.
    lowest: Array
    #: [move]: the next move up in its group.
    higher: Array


def tabulate(rules: DaHuaRules, seats: Sequence[int]) -> Tables:
    """``seats`` are the seats of players 0 and 1."""
    by_seat = [_counts(rules, seat) for seat in seats]
    width = -(-max(count.shape[1] for count in by_seat) // LANES) * LANES
    counts = np.zeros((2, KINDS, width), np.uint8)
    for player, count in enumerate(by_seat):
        counts[player, :, : count.shape[1]] = count
    return Tables(counts, np.ones((2, MOVES), np.uint8), *_graph(rules))


def _group_of(move: Move) -> int:
    if isinstance(move, Call):
        return 2 * (move.face - 1) + move.zhai
    return KINDS + (move is Action.GIVE_UP)


@lru_cache(maxsize=16)
def _counts(rules: DaHuaRules, seat: int) -> Array:
    calls = [Call(1, face, zhai) for face in range(1, 7) for zhai in (False, True)]
    return np.array([[rules.count(hand, call) for hand in hands_of(rules, seat)] for call in calls])


def _signature(calling: Calling) -> object:
    """Equal for callings that play alike."""
    # Nobody pays more dice than they hold, so in a match it matters who is on turn.
    turn = calling.turn if calling.rules.lose == "die" else None
    return calling.last, calling.legal_moves(), calling.stake, turn


@lru_cache(maxsize=8)
def _graph(rules: DaHuaRules) -> tuple[Array, ...]:
    """The fields of ``Tables`` from ``move`` on."""
    start = Calling.start(2, rules)
    states: list[tuple[Move, Calling]] = [(Action.OPEN, start)]
    numbers, seen = {_signature(start): 0}, {start: 0}
    after, lowest, higher = [], [], np.zeros(MOVES, np.uint8)
    for _, calling in states:
        row, above = np.zeros(MOVES, np.int32), [OPEN] * GROUPS
        for move in reversed(calling.legal_moves()):
            if move is Action.OPEN:
                continue
            then = calling.apply(calling.turn, move)
            if then not in seen:
                seen[then] = numbers.setdefault(_signature(then), len(states))
                if seen[then] == len(states):
                    states.append((move, then))
            number, group = move.id, _group_of(move)
            row[number], higher[number], above[group] = seen[then], above[group], number
        after.append(row)
        lowest.append(above)
    return (
        np.array([move.id for move, _ in states], np.uint8),
        np.array([_group_of(calling.last or Call(1, 1)) for _, calling in states], np.uint8),
        np.array([_payoffs(calling) for _, calling in states], np.float32),
        np.array(after),
        np.array(lowest, np.uint8),
        higher,
    )


def _payoffs(calling: Calling) -> list[int]:
    counts = range(2 * LANES)
    if calling.last is None:
        return [_ILLEGAL_OPEN for _ in counts]
    if calling.over:
        return [calling.result().stake for _ in counts]
    results = map(calling.apply(calling.turn, Action.OPEN).result, counts)
    return [result.stake if result.winner == calling.turn else -result.stake for result in results]
