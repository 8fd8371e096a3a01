"""One move's figures, in the form that the solver, master and the coach all use."""

from math import nan
from typing import NamedTuple

from shaizhong.games import Move


class MoveFigures(NamedTuple):
    """How often to make a move, and what it is worth."""

    #: None lets the call stand, out of turn.
    move: Move | None
    #: How often the strategy makes the move with this hand.
    probability: float
    #: The chance of not losing the round.
    win: float
    #: +1 for not losing and −1 for losing, at a stake of 1.
    value: float
    #: The chance that the call made, or else the call that stands, is true. The solver leaves it
    #: to the coach, which works it out from the analysis's belief.
    true: float = nan
