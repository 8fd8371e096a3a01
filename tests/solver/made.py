"""Books written by hand, true or not, and solves that are cut short."""

import signal

import numpy as np

from shaizhong.games import DaHuaRules
from shaizhong.solver import Book, _format
from shaizhong.solver._strategy import Strategy


def book_of(rules, first, second=()):
    """Each seat is a list of (depth, move, {hand's number: chance}), in depth-first order."""
    strategies = [_strategy(seat, nodes) for seat, nodes in enumerate((first, second))]
    return Book(_format.encode(DaHuaRules.parse(rules), strategies, (0.0, 0.0)))


def _strategy(seat, nodes):
    return Strategy(
        seat,
        np.array([0, *(move.id for _, move, _ in nodes)]),
        np.array([0, *(depth for depth, _, _ in nodes)]),
        np.array([0, *(len(mix) for *_, mix in nodes)]),
        np.array([hand for *_, mix in nodes for hand in mix], int),
        np.array([chance for *_, mix in nodes for chance in mix.values()], float),
    )


def stop_after(iterations, seen=None):
    """A ``progress`` for ``solve``, which also adds each report to ``seen``."""

    def press_ctrl_c(progress):
        if seen is not None:
            seen.append(progress)
        if progress.iterations >= iterations:
            signal.raise_signal(signal.SIGINT)

    return press_ctrl_c
