"""One player's average strategy, rounded to what a book can store."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from shaizhong.solver._format import SCALE
from shaizhong.solver._search.jit import at, kernel, steps
from shaizhong.solver._search.tables import Tables
from shaizhong.solver._search.traversal import DEPTH
from shaizhong.solver._search.tree import (
    ARRIVALS,
    HAND,
    OPENS,
    PER_TOTAL,
    PLACE,
    SHARE,
    SIZE,
    SPAN,
    STATE,
    TOTAL,
    Tree,
)
from shaizhong.solver._strategy import Array, Strategy

# By arrival, its reach. By actor, the steps in its chances, and how many its choices so far fill.
_REACH, _STEPS, _FILLED = range(3)
_GOLDEN = 0.6180339887498949


class _Output(NamedTuple):
    move: Array
    depth: Array
    size: Array
    hand: Array
    chance: Array


def freeze(tables: Tables, tree: Tree, player: int, grain: float) -> Strategy:
    """Chances move in steps that are worth about ``grain`` of reach: fine in the main lines, and
    all or nothing in the rarest. Each is rounded up or down in proportion, so errors cancel.
    """
    nodes, arrivals, *_ = tree.size
    width = tables.gives.shape[2]
    out = _Output(
        *(np.empty(nodes, kind) for kind in (np.uint8, np.uint8, np.uint16)),
        *(np.empty(arrivals, kind) for kind in (np.uint16, np.float32)),
    )
    rows, path = np.zeros((DEPTH, 3, width)), np.zeros((DEPTH, 2), np.int64)
    nodes, entries = _round(tables, tree, player, grain, rows, path, out)
    return Strategy(
        player, *(row[:nodes].copy() for row in out[:3]), *(row[:entries].copy() for row in out[3:])
    )


def always_calling(strategy: Strategy, hands: int) -> Strategy:
    """Nobody may open before the first call, so give any such chance to the first of the calls.
    Straights need it too: the search knows nothing of them, and a player may keep one.
    """
    first, *others = strategy.children(0).values()
    chances = np.ones(hands) - sum(strategy.chances(node, hands) for node in others)
    callers, size, end = np.flatnonzero(chances), strategy.size.copy(), strategy.start[first + 1]
    size[first] = len(callers)
    return replace(
        strategy,
        size=size,
        hand=np.concatenate([callers.astype(np.uint16), strategy.hand[end:]]),
        chance=np.concatenate([chances[callers].astype(np.float32), strategy.chance[end:]]),
    )


@kernel
def _round(
    tables: Tables, tree: Tree, player: int, grain: float, rows: Array, path: Array, out: _Output
) -> tuple[int, int]:
    """``path`` has the node at each depth, and its number in the output."""
    by_hand, luck = at(rows, 0, _FILLED), 0.5
    for i in steps(at(tree.nodes, player)[SIZE], 1):
        at(rows, player, _REACH)[i] = at(tree.arrivals, SHARE, at(tree.nodes, player)[ARRIVALS])[i]
    nodes = entries = 0
    here = depth = 1
    while True:
        above = at(path, depth - 1)[0]
        parent = at(tree.nodes, above)
        if here >= above + parent[SPAN]:
            depth -= 1
            if depth == 1:
                return nodes, entries
            if depth & 1 != player and at(path, depth)[1] == nodes - 1:
                nodes -= 1  # every hand opens here, which needs no node
            continue

        node, size = at(tree.nodes, here), 0
        if depth & 1 == player and depth > 1:
            hand, place = at(tree.who, HAND, node[ARRIVALS]), at(tree.who, PLACE, node[ARRIVALS])
            total = at(tree.arrivals, TOTAL, node[ARRIVALS])
            scale = at(tree.opens, PER_TOTAL, parent[OPENS])
            whole, filled = at(rows, depth - 1, _STEPS), at(rows, depth - 1, _FILLED)
            for i in steps(node[SIZE], 1):
                actor = place[i]
                before = min(np.floor(filled[actor]), whole[actor])
                filled[actor] += whole[actor] * total[i] * scale[actor]
                chance = (min(np.floor(filled[actor]), whole[actor]) - before) / whole[actor]
                reach = at(rows, depth, _REACH)[i] = at(rows, depth - 2, _REACH)[actor] * chance
                by_hand[hand[i]] = chance if reach > 0 else 0
            for number in steps(rows.shape[2], 1):
                if by_hand[number] > 0:
                    at(out.hand)[entries], at(out.chance)[entries] = number, by_hand[number]
                    by_hand[number], entries, size = 0, entries + 1, size + 1
            if size == 0:
                here += node[SPAN]
                continue
        elif depth & 1 != player and node[SPAN] > 1:
            total, scale = (
                at(tree.opens, TOTAL, node[OPENS]),
                at(tree.opens, PER_TOTAL, node[OPENS]),
            )
            for i in steps(parent[SIZE], 1):
                fine = 1
                while fine < SCALE and fine * grain < at(rows, depth - 1, _REACH)[i]:
                    fine *= 2
                luck += _GOLDEN - (luck + _GOLDEN >= 1)
                at(rows, depth, _STEPS)[i] = fine
                at(rows, depth, _FILLED)[i] = 0.02 + 0.96 * luck + fine * total[i] * scale[i]

        at(out.move)[nodes] = at(tables.move)[node[STATE]]
        at(out.depth)[nodes], at(out.size)[nodes] = depth - 1, size
        at(path, depth)[0], at(path, depth)[1] = here, nodes
        nodes, depth, here = nodes + 1, depth + 1, here + 1
