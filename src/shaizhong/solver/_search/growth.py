"""How the owner of a search judges the moves that its tree lacks.

Its opponent opens any such move, but only because it has had no chance to learn an answer. So a
safe call looks like a sure win, which vanishes once the call has a node, and leaves a subtree
behind. The owner therefore prices these moves as if its opponent knew better.
"""

from typing import Final, NamedTuple

from shaizhong.solver._strategy import Array

#: What the opponent is taken to get from a call that it could raise by one and still be right.
_VALUE_OF_RAISING: Final = 0.5
#: What its other answers add to the value of opening anything else.
_VALUE_OF_CHOICE: Final = 0.1


class Growth(NamedTuple):
    """The limits on the owner's best response. Its opponent's has none, and is exact."""

    #: The player, or -1 if the search serves both.
    owner: int
    #: Whether it may make moves that have no node. If not, hands only join the nodes that exist.
    adds_nodes: bool
    #: For such moves, in place of ``Tables.payoff``.
    payoff: Array


def cautious(payoff: Array) -> Array:
    """``Tables.payoff``, for a player on turn who can do more than open."""
    # After giving up the count does not matter, and there is nothing to answer.
    is_open = payoff[:, 0] != payoff[:, -1]
    # Only a call costs its opener exactly 1. Opening a pi costs more.
    has_spare_die = (payoff[:, :-1] == -1) & (payoff[:, 1:] == -1)
    prices = payoff.copy()
    prices[is_open] += _VALUE_OF_CHOICE
    prices[:, 1:][has_spare_die] = _VALUE_OF_RAISING
    return prices
