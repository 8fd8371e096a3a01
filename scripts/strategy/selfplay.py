"""Every decision that a book meets when it plays itself, with its exact chance."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from shaizhong.games import Call, DaHuaRules, move_from_id
from shaizhong.solver import Book
from shaizhong.solver._games import hands_of
from shaizhong.solver._proof.certificate import kept_hands
from shaizhong.solver._strategy import Array

#: Lines that come less often than this are left out.
_RAREST = 1e-7


class Decision(NamedTuple):
    """Each array runs over the hands."""

    calls: tuple[Call, ...]
    #: The chance that the seat on turn has this hand and is here.
    here: Array
    #: The chance of each hand in the other cup, now that play is here.
    other: Array
    #: How often each hand makes each call. Otherwise it opens.
    policy: dict[Call, Array]

    @property
    def opens(self) -> Array:
        return 1 - sum(self.policy.values(), np.zeros_like(self.here))

    def is_false(self, rules: DaHuaRules) -> Array:
        """The chance that the last call is false."""
        counts = held(rules, self.calls[-1])
        return (counts[:, None] + counts < self.calls[-1].quantity) @ self.other


@cache
def held(rules: DaHuaRules, call: Call) -> Array:
    """The dice that each hand gives toward a call."""
    return np.array([rules.count(hand, call) for hand in hands_of(rules, 0)])


def decisions(book: Book) -> Iterator[Decision]:
    """For a book without pi."""
    strategies = [book._strategy(seat) for seat in (0, 1)]
    prior = kept_hands(book.rules, 0)

    def walk(
        calls: tuple[Call, ...],
        node: int | None,
        their_node: int | None,
        mine: Array,
        theirs: Array,
    ) -> Iterator[Decision]:
        own, other = strategies[len(calls) % 2], strategies[1 - len(calls) % 2]
        children = {} if node is None else own.children(node)
        policy = {move_from_id(move): own.chances(n, len(prior)) for move, n in children.items()}
        yield Decision(calls, mine * theirs.sum(), theirs / theirs.sum(), policy)
        answers = {} if their_node is None or not children else other.children(their_node)
        for call, chances in policy.items():
            if (mine * chances).sum() * theirs.sum() >= _RAREST:
                after = (answers.get(call.id), children[call.id], theirs, mine * chances)
                yield from walk((*calls, call), *after)

    return walk((), 0, 0, prior, prior)
