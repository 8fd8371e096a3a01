"""One player's average strategy, rounded to what a book can store."""

from dataclasses import replace
from typing import Any

import numpy as np

from shaizhong.solver import _format
from shaizhong.solver._search.jit import at, kernel, steps
from shaizhong.solver._search.tables import Tables
from shaizhong.solver._search.tree import DEPTH, Tree
from shaizhong.solver._strategy import Strategy

# Scratch rows. By sequence: its reach after rounding. By infoset: how many equal levels its
# probability is divided into, and how many of them its actions so far have filled.
_REACH, _LEVELS, _FILLED = range(3)
# Multiples of the golden ratio spread the rounding offsets evenly, with no random generator.
_GOLDEN = 0.6180339887498949


def quantize(tables: Tables, tree: Tree, player: int, quantum: float) -> Strategy:
    """Round probabilities to levels that are each worth about ``quantum`` of reach.

    So they are fine in the main lines, and all or nothing in the rarest, which then drop out of the
    book. Rounding is systematic sampling: an infoset's probabilities still add up to one, and
    errors tend to cancel.
    """
    nodes, sequences, *_ = tree.size
    by_node = tuple(np.empty(nodes, kind) for kind in (np.uint8, np.uint8, np.uint16))
    by_entry = tuple(np.empty(sequences, kind) for kind in (np.uint16, np.float32))
    scratch = np.zeros((DEPTH, 3, tables.counts.shape[2])), np.zeros((DEPTH, 2), np.int64)
    out = by_node + by_entry
    nodes, entries = _round(tables, tree, player, quantum, _format.SCALE, scratch, out)
    filled = [row[:nodes] for row in by_node] + [row[:entries] for row in by_entry]
    return Strategy(player, *(row.copy() for row in filled))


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
    tables: Tables, tree: Tree, player: int, quantum: float, finest: int, scratch: Any, out: Any
) -> tuple[int, int]:
    """Fill ``out``, the arrays of a ``Strategy``, and return its numbers of nodes and entries.

    No probability is divided into more than ``finest`` levels. The scratch array ``path`` has the
    node at each depth, and its number in the output.
    """
    rows, path = scratch
    moves, depths, sizes, hands, chances = out
    by_hand, offset, deal = at(rows, 0, _FILLED), 0.5, at(tree.nodes, player)
    for i in steps(deal.sequences, 1):
        at(rows, player, _REACH)[i] = tree.sequences.current[deal.first_sequence + i]
    nodes = entries = 0
    here = depth = 1
    while True:
        above = at(path, depth - 1)[0]
        parent = at(tree.nodes, above)
        if here >= above + parent.span:
            depth -= 1
            if depth == 1:
                return nodes, entries
            if depth & 1 != player and at(path, depth)[1] == nodes - 1:
                nodes -= 1  # every hand opens here, which needs no node
            continue

        node, size = at(tree.nodes, here), 0
        if depth & 1 == player and depth > 1:
            # The player's move: each hand gets the levels that its running total crosses.
            run = at(tree.sequences, node.first_sequence)
            norm = at(tree.opens.cumulative_norm, parent.first_open)
            levels, filled = at(rows, depth - 1, _LEVELS), at(rows, depth - 1, _FILLED)
            for i in steps(node.sequences, 1):
                infoset = run.infoset[i]
                before = min(np.floor(filled[infoset]), levels[infoset])
                filled[infoset] += levels[infoset] * run.cumulative[i] * norm[infoset]
                after = min(np.floor(filled[infoset]), levels[infoset])
                chance = (after - before) / levels[infoset]
                reach = at(rows, depth, _REACH)[i] = at(rows, depth - 2, _REACH)[infoset] * chance
                by_hand[run.hand[i]] = chance if reach > 0 else 0
            for number in steps(rows.shape[2], 1):
                if by_hand[number] > 0:
                    at(hands)[entries], at(chances)[entries] = number, by_hand[number]
                    by_hand[number], entries, size = 0, entries + 1, size + 1
            if size == 0:
                here += node.span
                continue
        elif depth & 1 != player and node.span > 1:
            # The player acts next: choose each infoset's levels, and let opening fill the first.
            cumulative = at(tree.opens.cumulative, node.first_open)
            norm = at(tree.opens.cumulative_norm, node.first_open)
            for i in steps(node.infosets, 1):
                count = 1
                while count < finest and count * quantum < at(rows, depth - 1, _REACH)[i]:
                    count *= 2
                offset += _GOLDEN - (offset + _GOLDEN >= 1)
                at(rows, depth, _LEVELS)[i] = count
                at(rows, depth, _FILLED)[i] = 0.02 + 0.96 * offset + count * cumulative[i] * norm[i]

        at(moves)[nodes] = at(tables.move)[node.state]
        at(depths)[nodes], at(sizes)[nodes] = depth - 1, size
        at(path, depth)[0], at(path, depth)[1] = here, nodes
        nodes, depth, here = nodes + 1, depth + 1, here + 1
