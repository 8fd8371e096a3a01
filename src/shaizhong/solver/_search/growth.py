"""How the owner of a search judges the moves that its tree lacks.

Its opponent opens any such move, but only because it has had no chance to learn an answer. So a
safe call looks like a sure win, which vanishes once the call has a node, and leaves a subtree
behind. The owner therefore prices these moves as if its opponent knew better.

That caution also hides some real gains, which a long solve comes to need. So it fades.
"""

from typing import Final, NamedTuple

from shaizhong.solver._search.sparsity import Penalty
from shaizhong.solver._strategy import Array

#: What the opponent is taken to get, in place of the -1 for opening, from a call that it could
#: raise by one and still be right.
_VALUE_OF_RAISING: Final = 0.5
#: Caution is full for this many iterations.
_CAUTIOUS_ITERATIONS: Final = 400


class Growth(NamedTuple):
    """The limits on the owner's best response. Its opponent's has none, and is exact."""

    #: The player, or -1 if the search serves both.
    owner: int
    #: Whether it may make moves that have no node. If not, hands only join the nodes that exist.
    adds_nodes: bool
    #: For such moves, in place of ``Tables.payoff``.
    payoff: Array
    #: What it pays for its sequences.
    penalty: Penalty


def caution_after(iterations: int) -> float:
    """From 1 down toward 0."""
    return _CAUTIOUS_ITERATIONS / max(iterations, _CAUTIOUS_ITERATIONS)


def markup(payoff: Array, value_of_choice: float) -> Array:
    """What full caution adds to ``Tables.payoff``, for a player who can do more than open.

    ``value_of_choice`` is what its other answers add to the value of opening.
    """
    # After giving up the count does not matter, and there is nothing to answer.
    has_answers = payoff[:, 0] != payoff[:, -1]
    # Only a call costs its opener exactly 1. Opening a pi costs more.
    has_spare_die = (payoff[:, :-1] == -1) & (payoff[:, 1:] == -1)
    prices = payoff.copy()
    prices[has_answers] += value_of_choice
    prices[:, 1:][has_spare_die] = _VALUE_OF_RAISING
    prices -= payoff
    return prices
