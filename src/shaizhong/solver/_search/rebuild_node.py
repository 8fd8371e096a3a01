"""The steps of rebuilding one node: which of its sequences stay, and which are added.

A sequence's *usage* is its player's recent reach: the hand's prior, times the highest probability
that the average strategy, the current one or the best response gives each move on the way. A
*candidate* is an infoset whose best response gains enough by a move that it lacks.
"""

from typing import Any

import numpy as np

from shaizhong.solver._search.jit import (
    any_above,
    at,
    gather,
    inlined,
    load,
    maximum,
    prefetch,
    splat,
    steps,
    store,
)
from shaizhong.solver._search.tables import LANES, MOVES, OPEN
from shaizhong.solver._search.tree import (
    AHEAD,
    CUMULATIVE,
    CUMULATIVE_NORM,
    CURRENT,
    CURRENT_NORM,
    HAND,
    INFOSET,
    INFOSETS,
    OPENS,
    REGRET,
    SEQUENCES,
    SIZE,
    SPAN,
    TINY,
    USAGE,
    USED_OPENS,
    USED_SEQUENCES,
    prefetch_opens,
    prefetch_sequences,
)

# Columns of ``Scratch.path``: the new node, the old one or -1, its next old child, how many of its
# sequences are copies, its number of candidates, the lowest of their moves still to be added, and
# its number of new children so far.
NEW, OLD, CURSOR, KEPT, CANDIDATES, NEXT_MOVE, CHILDREN = range(7)
# Rows of ``Scratch.indices``. For a node's sequences: each new one's old index, and each old one's
# new index, or the width if it was dropped. For its candidates: the infoset, and the move.
OLD_INDEX, NEW_INDEX, _CANDIDATE_INFOSET, _CANDIDATE_MOVE = range(4)
# Rows of ``Scratch.floats``: each candidate's gain times usage, and each infoset's sum of weights.
_GAIN, SUMS = 1, 2
# The factor on a sequence's usage at each rebuild, unless it is played more than that again.
_USAGE_DECAY = np.float32(0.5)
# A sequence is also dropped once its usage is under this fraction of its infoset's.
_LEAST_RELATIVE_USAGE = np.float32(0.002)


@inlined
def find_candidates(
    old: Any, new: Any, scratch: Any, responses: Any, thresholds: Any, depth: int, parent: Any
) -> None:
    """List the node's candidates in the scratch rows for its depth."""
    path, candidates, first = at(scratch.path, depth), 0, MOVES
    old_node, kept = path[OLD], at(scratch.path, depth - 1)[KEPT]
    if old_node >= 0 and at(responses.reached)[old_node]:
        gain = at(responses.gain, at(old.nodes, old_node)[INFOSETS])
        best_move = at(responses.move, old_node)
        hand = at(new.ids, HAND, parent[SEQUENCES])
        usage = at(new.sequences, USAGE, parent[SEQUENCES])
        old_index, least = at(scratch.indices, depth - 1, OLD_INDEX), np.float32(thresholds.gain)
        candidate = at(scratch.indices, depth, _CANDIDATE_INFOSET)
        move = at(scratch.indices, depth, _CANDIDATE_MOVE)
        gains = at(scratch.floats, depth, _GAIN)
        for block in steps(parent[SIZE], LANES):
            prefetch(at(responses.gain, at(old.nodes, old_node)[INFOSETS] + block + AHEAD))
            if (
                min(block + LANES, parent[SIZE]) <= kept
            ):  # most blocks hold only old hands, with nothing to gain
                weighted = gather(gain, old_index, block) * load(usage, block)
                if not any_above(weighted, splat(least)):
                    continue
            for i in range(block, min(block + LANES, parent[SIZE])):
                # A hand that is new here came for the sake of what it does next.
                gains[candidates] = gain[old_index[i]] * usage[i] if i < kept else least
                candidate[candidates], move[candidates] = i, best_move[hand[i]]
                wanted = (gains[candidates] >= least) & (move[candidates] != OPEN)
                first = min(first, move[candidates] if wanted else MOVES)
                candidates += wanted
    if candidates and at(old.nodes, old_node)[SPAN] == 1:
        # Usually a leaf's candidates all together gain too little for a node.
        total = np.float32(0)
        for i in steps(candidates, 1):
            total += at(scratch.floats, depth, _GAIN)[i]
        if total < thresholds.node_gain[1 - (depth & 1)]:
            candidates, first = 0, MOVES
    path[CANDIDATES], path[NEXT_MOVE] = candidates, first


@inlined
def copy_opens(
    old: Any, new: Any, scratch: Any, thresholds: Any, depth: int, node: Any, infosets: int
) -> None:
    """Give the node its run of opens, unless it was a leaf and will stay one."""
    path, first = at(scratch.path, depth), at(scratch.used)[USED_OPENS]
    node[OPENS], old_node = first, path[OLD]
    had_children = old_node >= 0 and at(old.nodes, old_node)[SPAN] > 1
    if not had_children and path[CANDIDATES] == 0:
        return
    at(scratch.used)[USED_OPENS] += padded(infosets)
    regret, current = at(new.opens, REGRET, first), at(new.opens, CURRENT, first)
    cumulative, sums = at(new.opens, CUMULATIVE, first), at(scratch.floats, depth, SUMS)
    kept = at(scratch.path, depth - 1)[KEPT] if had_children else 0
    old_index = at(scratch.indices, depth - 1, OLD_INDEX)
    source = at(old.nodes, max(old_node, 0))[OPENS]
    for i in steps(kept, LANES):
        prefetch_opens(old, source + i, REGRET, CUMULATIVE_NORM)
        prefetch_opens(new, first + i, REGRET, CURRENT_NORM)
        store(regret, i, gather(at(old.opens, REGRET, source), old_index, i))
        opening = gather(at(old.opens, CURRENT, source), old_index, i)
        store(current, i, opening)
        store(sums, i, opening)
        past = gather(at(old.opens, CUMULATIVE, source), old_index, i)
        discounted = past * splat(thresholds.average_discount)
        store(cumulative, i, maximum(discounted - splat(TINY), splat(0)))
    for i in steps(padded(infosets) - kept, LANES):
        store(regret, kept + i, splat(0))
        store(current, kept + i, splat(0))
        store(sums, kept + i, splat(0))
        store(cumulative, kept + i, splat(0))
    if not had_children:  # the average must remember that they have all been opening here
        parent = at(new.nodes, at(scratch.path, depth - 1)[NEW])
        for i in steps(infosets, LANES):
            store(cumulative, i, load(at(new.sequences, CUMULATIVE, parent[SEQUENCES]), i))


@inlined
def copy_sequences(
    old: Any,
    new: Any,
    scratch: Any,
    responses: Any,
    thresholds: Any,
    depth: int,
    parent: Any,
    child: int,
    move: int,
) -> int:
    """Copy those of an old child's sequences that are still in use, and return how many."""
    old_node, width = at(scratch.path, depth)[OLD], len(scratch.hands)
    first, opens = at(old.nodes, child)[SEQUENCES], at(old.nodes, old_node)[OPENS]
    hand, infoset_of = at(old.ids, HAND, first), at(old.ids, INFOSET, first)
    regret, current = at(old.sequences, REGRET, first), at(old.sequences, CURRENT, first)
    cumulative, usage = at(old.sequences, CUMULATIVE, first), at(old.sequences, USAGE, first)
    current_norm = at(old.opens, CURRENT_NORM, opens)
    cumulative_norm = at(old.opens, CUMULATIVE_NORM, opens)
    new_infoset = at(scratch.indices, depth - 1, NEW_INDEX)
    infoset_usage = at(new.sequences, USAGE, parent[SEQUENCES])
    old_index = at(scratch.indices, depth + 1, OLD_INDEX)
    new_index = at(scratch.indices, depth + 1, NEW_INDEX)
    best_move = at(responses.move, old_node)
    wanted_move = move if at(responses.reached)[old_node] else MOVES
    sums, start, size = at(scratch.floats, depth, SUMS), at(scratch.used)[USED_SEQUENCES], 0
    average_discount, least = np.float32(thresholds.average_discount), np.float32(thresholds.usage)
    for i in steps(at(old.nodes, child)[SIZE], 2 * LANES):
        prefetch_sequences(old, first + i, REGRET, USAGE)
        prefetch_sequences(new, start + i, REGRET, USAGE)
        prefetch(at(old.ids, HAND, first + i + AHEAD))
    for i in steps(width, 8 * LANES):
        prefetch(at(responses.move, child + 1, i))
    for i in steps(at(old.nodes, child)[SIZE], 1):
        infoset, new_index[i] = new_infoset[infoset_of[i]], width
        if infoset == width:
            continue
        chance = max(
            cumulative[i] * cumulative_norm[infoset_of[i]], current[i] * current_norm[infoset_of[i]]
        )
        chance = max(chance, np.float32(best_move[hand[i]] == wanted_move))
        new_usage = max(usage[i] * _USAGE_DECAY, infoset_usage[infoset] * chance)
        if new_usage > max(least, _LEAST_RELATIVE_USAGE * infoset_usage[infoset]):
            discounted = max(cumulative[i] * average_discount - np.float32(TINY), np.float32(0))
            sums[infoset] += current[i]
            write_sequence(
                new, start + size, hand[i], infoset, regret[i], current[i], discounted, new_usage
            )
            old_index[size], new_index[i] = i, size
            size += 1
    for lane in range(LANES):
        old_index[size + lane] = 0
    return size


@inlined
def add_candidates(
    new: Any, scratch: Any, thresholds: Any, depth: int, parent: Any, fresh: bool, size: int
) -> int:
    """Add a sequence for each candidate with the next move, and return how many the child has.

    A ``fresh`` child, which the old tree lacks, gets none unless together they gain enough.
    """
    path, start = at(scratch.path, depth), at(scratch.used)[USED_SEQUENCES]
    candidate = at(scratch.indices, depth, _CANDIDATE_INFOSET)
    move = at(scratch.indices, depth, _CANDIDATE_MOVE)
    hand, usage = at(new.ids, HAND, parent[SEQUENCES]), at(new.sequences, USAGE, parent[SEQUENCES])
    wanted_move, following, gain = path[NEXT_MOVE], MOVES, np.float32(0)
    for i in steps(path[CANDIDATES], 1):
        following = min(following, move[i] if move[i] > wanted_move else MOVES)
        if move[i] == wanted_move:
            gain += at(scratch.floats, depth, _GAIN)[i]
            write_sequence(
                new, start + size, hand[candidate[i]], candidate[i], 0, 0, 0, usage[candidate[i]]
            )
            size += 1
    path[NEXT_MOVE] = following
    return 0 if fresh and gain < thresholds.node_gain[1 - (depth & 1)] else size


@inlined
def write_sequence(
    tree: Any,
    entry: int,
    hand: int,
    infoset: int,
    regret: Any,
    current: Any,
    cumulative: Any,
    usage: Any,
) -> None:
    """Write one sequence at index ``entry``."""
    at(tree.ids, HAND)[entry], at(tree.ids, INFOSET)[entry] = hand, infoset
    at(tree.sequences, REGRET)[entry], at(tree.sequences, CURRENT)[entry] = regret, current
    at(tree.sequences, CUMULATIVE)[entry], at(tree.sequences, USAGE)[entry] = cumulative, usage


@inlined
def write_padding(tree: Any, entry: int, width: int) -> None:
    """Write a vector of sequences that no hand plays. The next run may overwrite the end of it."""
    for lane in range(LANES):
        at(tree.ids, HAND, entry)[lane], at(tree.ids, INFOSET, entry)[lane] = 0, width + lane
    for row in range(REGRET, USAGE + 1):
        store(at(tree.sequences, row), entry, splat(0))


@inlined
def padded(hands: int) -> int:
    """Rounded up to a multiple of ``LANES``."""
    return (hands + LANES - 1) & -LANES
