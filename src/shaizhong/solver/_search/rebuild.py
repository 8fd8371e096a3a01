"""Copy the tree, adding the best responses' moves and dropping sequences that are out of use.

A textbook double oracle adds whole best responses and drops nothing. This adds one move for one
hand at a time, and only if it gains enough. Copying keeps the arrays dense and in depth-first
order.

A sequence's *usage* is its player's recent reach: the hand's prior, times the highest probability
that the average strategy, the current one or the best response gives each move on the way. A
*candidate* is an infoset whose best response gains enough by a move that it lacks.
"""

from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np

from shaizhong.solver._search.best_response import BestResponses
from shaizhong.solver._search.jit import (
    any_above,
    at,
    fetch_and_increment,
    gather,
    inlined,
    kernel,
    load,
    maximum,
    prefetch,
    splat,
    steps,
    store,
)
from shaizhong.solver._search.tables import LANES, MOVES, OPEN, Tables
from shaizhong.solver._search.threads import ThreadPool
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
    STATE,
    TINY,
    USAGE,
    USED_INFOSETS,
    USED_NODES,
    USED_OPENS,
    USED_SEQUENCES,
    Capacity,
    Scratch,
    Tree,
    prefetch_opens,
    prefetch_sequences,
    set_norm,
)
from shaizhong.solver._strategy import Array

# Columns of ``Scratch.path``: the new node, the old one or -1, its next old child, how many of its
# sequences are copies, its number of candidates, the lowest of their moves still to be added, and
# its number of new children so far.
NEW, OLD, CURSOR, KEPT, CANDIDATES, NEXT_MOVE, CHILDREN = range(7)
# Rows of ``Scratch.indices``. For a node's sequences: each new one's old index, and each old one's
# new index, or the width if it was dropped. For its candidates: the infoset, and the move.
OLD_INDEX, NEW_INDEX, CANDIDATE_INFOSET, CANDIDATE_MOVE = range(4)
# Rows of ``Scratch.floats``: each candidate's gain times usage, and each infoset's sum of weights.
GAIN, SUMS = 1, 2
# The factor on a sequence's usage at each rebuild, unless it is played more than that again.
_USAGE_DECAY = np.float32(0.5)
# A sequence is also dropped once its usage is under this fraction of its infoset's.
_LEAST_RELATIVE_USAGE = np.float32(0.002)
#: In place of a depth: the node is an earlier region's, and here only to lead to this one's nodes.
_REPEATED = -1


class Thresholds(NamedTuple):
    """What a sequence needs to be added or kept in one rebuild."""

    #: The least gain, times the infoset's usage, for which a hand gets a new move.
    gain: float
    #: [player]: the least sum of such gains for which a move gets a new node.
    node_gain: tuple[float, float]
    #: The usage under which a sequence is dropped.
    usage: float
    #: The factor on the average strategy's weights, which are discounted as they are copied.
    average_discount: float
    #: The player, or -1, whose moves are dropped with their subtrees once no hand makes them.
    sparse_player: int


class Regions(NamedTuple):
    """A rebuild divided between threads. Each region of the new tree's arrays gets a range of the
    old nodes, and the new children that follow them in depth-first order.
    """

    #: [region]: its first old node. One more item ends the last region.
    first: Array
    #: [region, kind of item]: where it starts in the new tree. One more row ends the last region.
    start: Array
    #: [region, kind of item]: how far it was filled, or -1 if it is too small.
    end: Array
    #: [region]: how many threads have tried to take it.
    tries: Array


@kernel
def fill_regions(
    tables: Tables,
    old: Tree,
    new: Tree,
    regions: Regions,
    responses: BestResponses,
    thresholds: Thresholds,
    thread: int,
    scratch: Scratch,
) -> None:
    """Fill this thread's own region, and then any that no thread has begun."""
    for ahead in steps(len(regions.end), 1):
        region = (thread + ahead) % len(regions.end)
        if fetch_and_increment(at(regions.tries, region)) > 0:
            continue
        for kind in range(len(new.used)):
            at(scratch.used)[kind] = at(regions.start, region)[kind]
        first, last = at(regions.first)[region], at(regions.first)[region + 1]
        limit = at(regions.start, region + 1)
        fits = _fill(tables, old, new, scratch, responses, thresholds, first, last, limit)
        for kind in range(len(new.used)):
            at(regions.end, region)[kind] = at(scratch.used)[kind] if fits else -1


@kernel
def join_regions(new: Tree, regions: Regions, scratch: Scratch) -> None:
    """Move the regions' nodes together, and turn their depths into spans."""
    nodes = depth = 0
    for region in range(len(regions.end)):
        start, end = at(regions.start, region), at(regions.end, region)
        for source in range(start[USED_NODES], end[USED_NODES]):
            node = at(new.nodes, source)
            if node[SPAN] == _REPEATED:
                continue
            nodes, depth = _close(new, scratch, nodes, depth, node[SPAN]), node[SPAN] + 1
            at(scratch.path, depth - 1)[NEW] = nodes
            for field in range(OPENS + 1):
                at(new.nodes, nodes)[field] = node[field]
            nodes += 1
    for kind in range(len(new.used)):
        at(new.used)[kind] = at(regions.end, len(regions.end) - 1)[kind]
    at(new.used)[USED_NODES] = _close(new, scratch, nodes, depth, 0)


@inlined
def _close(new: Any, scratch: Any, nodes: int, depth: int, least: int) -> int:
    """End the subtrees on the path from depth ``least`` down, and return the number of nodes.

    A leaf that no hand plays is dropped.
    """
    while depth > least:
        depth -= 1
        here = at(scratch.path, depth)[NEW]
        node = at(new.nodes, here)
        node[SPAN] = nodes - here
        nodes -= (node[SPAN] == 1) & (node[SIZE] == 0)
    return nodes


@inlined
def _fill(
    tables: Any,
    old: Any,
    new: Any,
    scratch: Any,
    responses: Any,
    thresholds: Any,
    first: int,
    last: int,
    limit: Any,
) -> bool:
    """Fill one region in depth-first order, with each node's depth as its SPAN. False if it is
    too small.
    """
    used, width, depth, entering = at(scratch.used), len(scratch.hands), 1, True
    if (
        used[USED_NODES] + 2 > limit[USED_NODES]
        or used[USED_SEQUENCES] + 2 * width > limit[USED_SEQUENCES]
    ):
        return False
    _copy_deal(old, new, scratch, first)
    while depth > 0:
        if (
            used[USED_NODES] == limit[USED_NODES]
            or used[USED_SEQUENCES] + width + LANES > limit[USED_SEQUENCES]
            or used[USED_INFOSETS] + width > limit[USED_INFOSETS]
            or used[USED_OPENS] + width + LANES > limit[USED_OPENS]
        ):
            return False
        path = at(scratch.path, depth)
        here, old_node = path[NEW], path[OLD]
        node, parent = at(new.nodes, here), at(new.nodes, at(scratch.path, depth - 1)[NEW])
        if entering:
            entering, path[CURSOR], path[CHILDREN] = False, old_node + 1, 0
            _fill_counts(tables, new, used, depth, node, parent)
            _find_candidates(old, new, scratch, responses, thresholds, depth, parent)
            _copy_opens(old, new, scratch, thresholds, depth, node, parent[SIZE])

        # The next child, in order of move: an old one, a candidate, or both at once.
        move, child, start = path[NEXT_MOVE], -1, path[CURSOR]
        if old_node >= 0 and path[CURSOR] < old_node + at(old.nodes, old_node)[SPAN]:
            following = at(old.nodes, path[CURSOR])
            if at(tables.move)[following[STATE]] <= move:
                child, move = path[CURSOR], at(tables.move)[following[STATE]]
                path[CURSOR] += following[SPAN]

        if move == MOVES:
            # No more children. A leaf needs no opens.
            if path[CHILDREN]:
                opening = at(new.opens, CURRENT, node[OPENS])
                norm = at(new.opens, CURRENT_NORM, node[OPENS])
                set_norm(at(scratch.floats, depth, SUMS), parent[SIZE], opening, norm)
            else:
                used[USED_OPENS] = node[OPENS]
            depth -= 1
            continue

        # Write the child's sequences, old before new. Its parent's sums need them in any case.
        kept = size = 0
        if child >= 0:
            kept = size = _copy_sequences(
                old, new, scratch, responses, thresholds, depth, parent, child, move
            )
        if move == path[NEXT_MOVE]:
            size = _add_candidates(new, scratch, thresholds, depth, parent, child < 0, kept)
        if size == 0 and (child < 0 or ~depth & 1 == thresholds.sparse_player):
            continue
        path[CHILDREN] += 1

        # If any of its subtree is this region's, write its node and descend into it.
        start -= child < 0
        if start >= last or path[CURSOR] <= first:
            continue
        added = at(new.nodes, used[USED_NODES])
        added[STATE], added[SIZE] = at(tables.after, node[STATE])[move], size
        added[SEQUENCES] = used[USED_SEQUENCES]
        added[SPAN] = depth + 1 if start >= first else _REPEATED
        _write_padding(new, used[USED_SEQUENCES] + size, width)
        depth, entering, below = depth + 1, True, at(scratch.path, depth + 1)
        below[NEW], below[OLD], below[KEPT] = used[USED_NODES], child, kept
        used[USED_NODES] += 1
        used[USED_SEQUENCES] += _padded(size)
    return True


@inlined
def _copy_deal(old: Any, new: Any, scratch: Any, first: int) -> None:
    """Copy the two nodes that deal the hands, and start the path with them."""
    used, width = at(scratch.used), len(scratch.hands)
    for depth in range(2):
        node, path = at(new.nodes, used[USED_NODES]), at(scratch.path, depth)
        for field in range(OPENS + 1):
            node[field] = at(old.nodes, depth)[field]
        node[SPAN] = depth if depth >= first else _REPEATED
        node[SEQUENCES] += used[USED_SEQUENCES]
        path[NEW], path[OLD], path[KEPT] = used[USED_NODES], depth, node[SIZE]
        used[USED_NODES] += 1
        for i in steps(width, 1):
            at(scratch.indices, depth, OLD_INDEX)[i] = at(scratch.indices, depth, NEW_INDEX)[i] = i
    for i in steps(2 * width, 1):
        hand, infoset = at(old.ids, HAND)[i], at(old.ids, INFOSET)[i]
        prior, usage = at(old.sequences, CURRENT)[i], at(old.sequences, USAGE)[i]
        _write_sequence(new, used[USED_SEQUENCES] + i, hand, infoset, (0, prior, prior, usage))
    used[USED_SEQUENCES] += 2 * width


@inlined
def _fill_counts(tables: Any, new: Any, used: Any, depth: int, node: Any, parent: Any) -> None:
    """Store the count toward the standing call for each of a node's sequences and infosets."""
    kind = at(tables.kind)[node[STATE]]
    node[INFOSETS] = used[USED_INFOSETS]
    used[USED_INFOSETS] += _padded(parent[SIZE])
    movers, answerers = at(tables.counts, depth & 1, kind), at(tables.counts, ~depth & 1, kind)
    _copy_counts(movers, new, node, at(new.sequence_counts, node[SEQUENCES]))
    _copy_counts(answerers, new, parent, at(new.infoset_counts, node[INFOSETS]))


@inlined
def _copy_counts(by_hand: Any, tree: Any, node: Any, counts: Any) -> None:
    hand = at(tree.ids, HAND, node[SEQUENCES])
    for i in steps(node[SIZE], LANES):
        for lane in range(LANES):
            counts[i + lane] = by_hand[hand[i + lane]]


@inlined
def _find_candidates(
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
        candidate = at(scratch.indices, depth, CANDIDATE_INFOSET)
        move = at(scratch.indices, depth, CANDIDATE_MOVE)
        gains = at(scratch.floats, depth, GAIN)
        for block in steps(parent[SIZE], LANES):
            prefetch(at(responses.gain, at(old.nodes, old_node)[INFOSETS] + block + AHEAD))
            # Most blocks hold only old hands, with nothing to gain.
            if min(block + LANES, parent[SIZE]) <= kept:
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
            total += at(scratch.floats, depth, GAIN)[i]
        if total < thresholds.node_gain[1 - (depth & 1)]:
            candidates, first = 0, MOVES
    path[CANDIDATES], path[NEXT_MOVE] = candidates, first


@inlined
def _copy_opens(
    old: Any, new: Any, scratch: Any, thresholds: Any, depth: int, node: Any, infosets: int
) -> None:
    """Give the node its run of opens, unless it was a leaf and will stay one."""
    path, first = at(scratch.path, depth), at(scratch.used)[USED_OPENS]
    node[OPENS], old_node = first, path[OLD]
    had_children = old_node >= 0 and at(old.nodes, old_node)[SPAN] > 1
    if not had_children and path[CANDIDATES] == 0:
        return
    at(scratch.used)[USED_OPENS] += _padded(infosets)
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
    for i in steps(_padded(infosets) - kept, LANES):
        store(regret, kept + i, splat(0))
        store(current, kept + i, splat(0))
        store(sums, kept + i, splat(0))
        store(cumulative, kept + i, splat(0))
    if not had_children:  # the average must remember that they have all been opening here
        parent = at(new.nodes, at(scratch.path, depth - 1)[NEW])
        for i in steps(infosets, LANES):
            store(cumulative, i, load(at(new.sequences, CUMULATIVE, parent[SEQUENCES]), i))


@inlined
def _copy_sequences(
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
            numbers = regret[i], current[i], discounted, new_usage
            _write_sequence(new, start + size, hand[i], infoset, numbers)
            old_index[size], new_index[i] = i, size
            size += 1
    for lane in range(LANES):
        old_index[size + lane] = 0
    return size


@inlined
def _add_candidates(
    new: Any, scratch: Any, thresholds: Any, depth: int, parent: Any, fresh: bool, size: int
) -> int:
    """Add a sequence for each candidate with the next move, and return how many the child has.

    A ``fresh`` child, which the old tree lacks, gets none unless together they gain enough.
    """
    path, start = at(scratch.path, depth), at(scratch.used)[USED_SEQUENCES]
    candidate = at(scratch.indices, depth, CANDIDATE_INFOSET)
    move = at(scratch.indices, depth, CANDIDATE_MOVE)
    hand, usage = at(new.ids, HAND, parent[SEQUENCES]), at(new.sequences, USAGE, parent[SEQUENCES])
    wanted_move, following, gain = path[NEXT_MOVE], MOVES, np.float32(0)
    for i in steps(path[CANDIDATES], 1):
        following = min(following, move[i] if move[i] > wanted_move else MOVES)
        if move[i] == wanted_move:
            gain += at(scratch.floats, depth, GAIN)[i]
            infoset = candidate[i]
            _write_sequence(new, start + size, hand[infoset], infoset, (0, 0, 0, usage[infoset]))
            size += 1
    path[NEXT_MOVE] = following
    return 0 if fresh and gain < thresholds.node_gain[1 - (depth & 1)] else size


@inlined
def _write_sequence(tree: Any, entry: int, hand: int, infoset: int, numbers: Any) -> None:
    regret, current, cumulative, usage = numbers
    at(tree.ids, HAND)[entry], at(tree.ids, INFOSET)[entry] = hand, infoset
    at(tree.sequences, REGRET)[entry], at(tree.sequences, CURRENT)[entry] = regret, current
    at(tree.sequences, CUMULATIVE)[entry], at(tree.sequences, USAGE)[entry] = cumulative, usage


@inlined
def _write_padding(tree: Any, entry: int, width: int) -> None:
    """Write a vector of sequences that no hand plays. The next run may overwrite the end of it."""
    for lane in range(LANES):
        at(tree.ids, HAND, entry)[lane], at(tree.ids, INFOSET, entry)[lane] = 0, width + lane
    for row in range(REGRET, USAGE + 1):
        store(at(tree.sequences, row), entry, splat(0))


@inlined
def _padded(hands: int) -> int:
    """Rounded up to a multiple of ``LANES``."""
    return (hands + LANES - 1) & -LANES


_NO_TREE: Final = Tree.blank(Capacity(0, 0, 0, 0))
#: A new tree has space for this many times what the old one holds.
_HEADROOM: Final = 1.4
#: The same for a small tree, which grows fast. Pages that are never written cost no memory.
_SMALL_HEADROOM, _SMALL_BYTES = 2.5, 100e6
#: With less space than this a rebuild is not tried, since it would fail near its end.
_LEAST_HEADROOM: Final = 1.1


class Rebuilder:
    """Rebuilds a tree into a spare one, and keeps the old one as the next spare."""

    def __init__(self, tree: Tree, pool: ThreadPool) -> None:
        #: The tree before the latest rebuild. The next rebuild writes over it.
        self.previous = _NO_TREE
        #: How much the latest tree holds, without the gaps between its regions.
        self.filled = tree.size
        self._pool = pool

    def rebuild(
        self,
        tables: Tables,
        old: Tree,
        responses: BestResponses,
        thresholds: Thresholds,
        first: Array,
    ) -> Tree:
        """The new tree. ``first`` has each thread's first old node, and the end of the last one's
        range. Only the gaps in the new tree's arrays depend on the ranges.
        """
        threads = len(first) - 1
        headroom = _SMALL_HEADROOM if self.filled.bytes < _SMALL_BYTES else _HEADROOM
        space = zip(self.previous.capacity, self.filled, strict=True)
        fits = all(room >= _LEAST_HEADROOM * used for room, used in space)
        while True:
            if not fits:
                self.release()  # first free the tree that is too small
                least = 40 * tables.counts.shape[2] * threads
                self.previous = Tree.blank(
                    Capacity(*(int(headroom * (n + least)) for n in self.filled))
                )
                headroom *= _HEADROOM
            regions = _regions_of(self.previous, first)
            self._pool.run(
                partial(fill_regions, tables, old, self.previous, regions, responses, thresholds),
                threads,
            )
            if fits := regions.end.min() >= 0:
                break
        new, self.previous = self.previous, old
        join_regions(new, regions, self._pool.scratch)
        self.filled = Capacity(*(regions.end - regions.start[:-1]).sum(axis=0).tolist())
        return new

    def release(self) -> None:
        """Free the spare tree."""
        self.previous = _NO_TREE


def _regions_of(tree: Tree, first: Array) -> Regions:
    """Equal parts of a tree's space, each starting on a whole vector."""
    count = len(first) - 1
    start = np.outer(np.arange(count + 1), np.array(tree.capacity) // (count * LANES) * LANES)
    return Regions(first, start, np.empty_like(start[1:]), np.zeros(count, np.int64))
