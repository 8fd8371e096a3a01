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
    gather,
    increment_if,
    inlined,
    kernel,
    load,
    maximum,
    prefetch,
    splat,
    steps,
    store,
    whole,
)
from shaizhong.solver._search.tables import LANES, MOVES, OPEN, Tables
from shaizhong.solver._search.threads import ThreadPool
from shaizhong.solver._search.tree import AHEAD, TINY, Capacity, Scratch, Tree, aligned, set_norm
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
# The kinds of item in a tree, in the order of ``Capacity``.
NODES, SEQUENCES, INFOSETS, OPENS = range(4)
# The factor on a sequence's usage at each rebuild, unless it is played more than that again.
_USAGE_DECAY = np.float32(0.5)
# A sequence is also dropped once its usage is under this fraction of its infoset's.
_LEAST_RELATIVE_USAGE = np.float32(0.002)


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


class Rebuild(NamedTuple):
    """One copying of an old tree into a new one."""

    tables: Tables
    old: Tree
    new: Tree
    #: On the old tree.
    responses: BestResponses
    thresholds: Thresholds


class Regions(NamedTuple):
    """A rebuild divided between threads. Each region of the new tree's arrays gets a range of the
    old nodes, and the new children that follow them in depth-first order.
    """

    #: [region]: its first old node. One more item ends the last region.
    first: Array
    #: [region, kind of item]: where it starts in the new tree. One more row ends the last region.
    start: Array
    #: [region, kind of item]: how far it is filled, or -1 nodes if it is too small. Rows are padded
    #: to keep threads off each other's lines of the cache.
    used: Array
    #: [region]: 1 once a thread has begun it.
    is_taken: Array


@kernel
def _fill_regions(job: Rebuild, regions: Regions, thread: int, scratch: Scratch) -> None:
    """Fill this thread's own region, and then any that no thread has begun."""
    for ahead in range(len(regions.used)):
        region = (thread + ahead) % len(regions.used)
        if increment_if(at(regions.is_taken, region), 0) and not _fill(
            job, regions, region, scratch
        ):
            at(regions.used, region)[NODES] = -1


@kernel
def _join_regions(nodes: Array, regions: Regions, scratch: Scratch) -> int:
    """Move the regions' nodes together, set their spans, and return their number."""
    size = depth = whole(0)
    for region in range(len(regions.used)):
        for node in nodes[regions.start[region, NODES] : regions.used[region, NODES]]:
            if node.span > 0:
                size, depth = _close(nodes, scratch, size, depth, node.depth), node.depth + 1
                at(scratch.path, node.depth)[NEW], nodes[size] = size, node
                size += 1
    return _close(nodes, scratch, size, depth, 0)


@inlined
def _close(nodes: Array, scratch: Scratch, size: int, depth: int, least: int) -> int:
    """End the subtrees on the path from depth ``least`` down, and return the number of nodes.

    A leaf that no hand plays is dropped.
    """
    while depth > least:
        depth -= 1
        here = at(scratch.path, depth)[NEW]
        nodes[here].span = size - here
        size -= (nodes[here].span == 1) & (nodes[here].sequences == 0)
    return size


@inlined
def _fill(job: Rebuild, regions: Regions, region: int, scratch: Scratch) -> bool:
    """Fill one region in depth-first order. False if it is too small.

    For now a node's span is 1, or 0 if it is an earlier region's and only leads to this one's.
    """
    tables, old, new = job.tables, job.old, job.new
    first, last = at(regions.first)[region], at(regions.first)[region + 1]
    used, limit = at(regions.used, region), at(regions.start, region + 1)
    width, depth, entering = scratch.width, whole(1), True
    if used[NODES] + 2 > limit[NODES] or used[SEQUENCES] + 2 * width > limit[SEQUENCES]:
        return False
    _copy_deal(old, new, scratch, used, first)
    while depth > 0:
        if (
            used[NODES] == limit[NODES]
            or used[SEQUENCES] + width + LANES > limit[SEQUENCES]
            or used[INFOSETS] + width > limit[INFOSETS]
            or used[OPENS] + width + LANES > limit[OPENS]
        ):
            return False
        path = at(scratch.path, depth)
        node, old_node = at(new.nodes, path[NEW]), path[OLD]
        # The parent's sequences, which give each infoset's hand and usage.
        above = at(new.sequences, at(new.nodes, at(scratch.path, depth - 1)[NEW]).first_sequence)
        if entering:
            entering, path[CURSOR], path[CHILDREN] = False, old_node + 1, 0
            node.first_infoset, node.first_open = used[INFOSETS], used[OPENS]
            used[INFOSETS] += _padded(node.infosets)
            _fill_matching(tables, new, node, above)
            _find_candidates(job, scratch, depth, node.infosets, above)
            used[OPENS] += _copy_opens(job, scratch, depth, node, above)

        # The next child, in order of move: an old one, a candidate, or both at once.
        move, child, start = path[NEXT_MOVE], -1, path[CURSOR]
        if old_node >= 0 and path[CURSOR] < old_node + at(old.nodes, old_node).span:
            following = at(old.nodes, path[CURSOR])
            if at(tables.move)[following.state] <= move:
                child, move = path[CURSOR], at(tables.move)[following.state]
                path[CURSOR] += following.span

        if move == MOVES:
            # No more children. A leaf needs no opens.
            if path[CHILDREN]:
                sums, opens = at(scratch.floats, depth, SUMS), at(new.opens, node.first_open)
                set_norm(sums, node.infosets, opens.current, opens.current_norm)
            else:
                used[OPENS] = node.first_open
            depth -= 1
            continue

        # Write the child's sequences, old before new. Its parent's sums need them in any case.
        run = at(new.sequences, used[SEQUENCES])
        kept = size = _copy_sequences(job, scratch, depth, child, above, run) if child >= 0 else 0
        if move == path[NEXT_MOVE]:
            size, gain = _add_candidates(scratch, depth, above, run, kept)
            if child < 0 and gain < job.thresholds.node_gain[~depth & 1]:
                continue
        if size == 0 and ~depth & 1 == job.thresholds.sparse_player:
            continue
        path[CHILDREN] += 1

        # If any of its subtree is this region's, write its node and descend into it.
        start -= child < 0
        if start >= last or path[CURSOR] <= first:
            continue
        depth, entering = depth + 1, True
        added, below = at(new.nodes, used[NODES]), at(scratch.path, depth)
        added.state, added.depth = at(tables.after, node.state)[move], depth
        added.sequences, added.infosets = size, node.sequences
        added.span, added.first_sequence = start >= first, used[SEQUENCES]
        _write_padding(run, size, width)
        below[NEW], below[OLD], below[KEPT] = used[NODES], child, kept
        used[NODES] += 1
        used[SEQUENCES] += _padded(size)
    return True


@inlined
def _copy_deal(old: Tree, new: Tree, scratch: Scratch, used: Any, first: int) -> None:
    """Copy the two nodes that deal the hands, and start the path with them."""
    for depth in range(2):
        new.nodes[used[NODES]] = at(old.nodes, depth)
        node, path = at(new.nodes, used[NODES]), at(scratch.path, depth)
        node.span = depth >= first
        node.first_sequence += used[SEQUENCES]
        path[NEW], path[OLD], path[KEPT] = used[NODES], depth, node.sequences
        used[NODES] += 1
        for i in steps(scratch.width, 1):
            at(scratch.indices, depth, OLD_INDEX)[i] = at(scratch.indices, depth, NEW_INDEX)[i] = i
    deal, run = at(old.sequences, 0), at(new.sequences, used[SEQUENCES])
    for i in steps(2 * scratch.width, 1):
        prior = deal.current[i]
        _write_sequence(run, i, deal.hand[i], deal.infoset[i], (0, prior, prior, deal.usage[i]))
    used[SEQUENCES] += 2 * scratch.width


@inlined
def _fill_matching(tables: Tables, new: Tree, node: Any, above: Any) -> None:
    """Store the count toward the standing call for each of a node's sequences and infosets."""
    kind, run = at(tables.kind)[node.state], at(new.sequences, node.first_sequence)
    mover, matching = node.depth & 1, at(new.matching, node.first_infoset)
    _copy_counts(at(tables.counts, mover, kind), run.hand, node.sequences, run.matching)
    _copy_counts(at(tables.counts, 1 - mover, kind), above.hand, node.infosets, matching)


@inlined
def _copy_counts(by_hand: Any, hand: Any, size: int, counts: Any) -> None:
    for i in steps(size, LANES):
        for lane in range(LANES):
            counts[i + lane] = by_hand[hand[i + lane]]


@inlined
def _find_candidates(job: Rebuild, scratch: Scratch, depth: int, infosets: int, above: Any) -> None:
    """List the node's candidates in the scratch rows for its depth."""
    path, kept = at(scratch.path, depth), at(scratch.path, depth - 1)[KEPT]
    path[CANDIDATES], path[NEXT_MOVE], here = 0, MOVES, path[OLD]
    if here < 0 or not at(job.responses.reached)[here]:
        return
    gain = at(job.responses.gain, at(job.old.nodes, here).first_infoset)
    best_move, least = at(job.responses.move, here), np.float32(job.thresholds.gain)
    old_index, gains = at(scratch.indices, depth - 1, OLD_INDEX), at(scratch.floats, depth, GAIN)
    candidate = at(scratch.indices, depth, CANDIDATE_INFOSET)
    move, candidates, first = at(scratch.indices, depth, CANDIDATE_MOVE), 0, MOVES
    for block in steps(infosets, LANES):
        prefetch(block + AHEAD, gain)
        # Most blocks hold only old hands, with nothing to gain.
        if min(block + LANES, infosets) <= kept:
            weighted = gather(gain, old_index, block) * load(above.usage, block)
            if not any_above(weighted, splat(least)):
                continue
        for i in range(block, min(block + LANES, infosets)):
            # A hand that is new here came for the sake of what it does next.
            gains[candidates] = gain[old_index[i]] * above.usage[i] if i < kept else least
            candidate[candidates], move[candidates] = i, best_move[above.hand[i]]
            wanted = (gains[candidates] >= least) & (move[candidates] != OPEN)
            first = min(first, move[candidates] if wanted else MOVES)
            candidates += wanted
    if candidates and at(job.old.nodes, here).span == 1:
        # Usually a leaf's candidates all together gain too little for a node.
        total = np.float32(0)
        for i in steps(candidates, 1):
            total += gains[i]
        if total < job.thresholds.node_gain[~depth & 1]:
            return
    path[CANDIDATES], path[NEXT_MOVE] = candidates, first


@inlined
def _copy_opens(job: Rebuild, scratch: Scratch, depth: int, node: Any, above: Any) -> int:
    """Write a node's opens and return their number: none if it was a leaf and will stay one."""
    path, size = at(scratch.path, depth), _padded(node.infosets)
    had_children = path[OLD] >= 0 and at(job.old.nodes, path[OLD]).span > 1
    if not had_children and path[CANDIDATES] == 0:
        return 0
    old = at(job.old.opens, at(job.old.nodes, max(path[OLD], 0)).first_open)
    new, sums = at(job.new.opens, node.first_open), at(scratch.floats, depth, SUMS)
    kept = at(scratch.path, depth - 1)[KEPT] if had_children else 0
    old_index = at(scratch.indices, depth - 1, OLD_INDEX)
    for i in steps(kept, LANES):
        prefetch(i + AHEAD, old.regret, old.current, old.cumulative)
        prefetch(i + AHEAD, old.current_norm, old.cumulative_norm)
        prefetch(i + AHEAD, new.regret, new.current, new.cumulative, new.current_norm)
        store(new.regret, i, gather(old.regret, old_index, i))
        opening = gather(old.current, old_index, i)
        store(new.current, i, opening)
        store(sums, i, opening)
        discounted = gather(old.cumulative, old_index, i) * splat(job.thresholds.average_discount)
        store(new.cumulative, i, maximum(discounted - splat(TINY), splat(0)))
    for i in steps(size - kept, LANES):
        store(new.regret, kept + i, splat(0))
        store(new.current, kept + i, splat(0))
        store(sums, kept + i, splat(0))
        # At what was a leaf, the average must remember that they have all been opening.
        store(new.cumulative, kept + i, splat(0) if had_children else load(above.cumulative, i))
    return size


@inlined
def _copy_sequences(
    job: Rebuild, scratch: Scratch, depth: int, child: int, above: Any, new: Any
) -> int:
    """Copy those of an old child's sequences that are still in use, and return how many."""
    here, node, width = at(scratch.path, depth)[OLD], at(job.old.nodes, child), scratch.width
    old = at(job.old.sequences, node.first_sequence)
    opens = at(job.old.opens, at(job.old.nodes, here).first_open)
    new_infoset = at(scratch.indices, depth - 1, NEW_INDEX)
    old_index = at(scratch.indices, depth + 1, OLD_INDEX)
    new_index = at(scratch.indices, depth + 1, NEW_INDEX)
    best_move, sums, size = at(job.responses.move, here), at(scratch.floats, depth, SUMS), 0
    move = at(job.tables.move)[node.state] if at(job.responses.reached)[here] else MOVES
    discount, least = np.float32(job.thresholds.average_discount), np.float32(job.thresholds.usage)
    for i in steps(node.sequences, 2 * LANES):
        prefetch(
            i + AHEAD, old.hand, old.infoset, old.regret, old.current, old.cumulative, old.usage
        )
        prefetch(i + AHEAD, new.infoset, new.regret, new.current, new.cumulative, new.usage)
    for i in steps(width, 8 * LANES):
        prefetch(i, at(job.responses.move, child + 1))
    for i in steps(node.sequences, 1):
        infoset, new_index[i] = new_infoset[old.infoset[i]], width
        if infoset == width:
            continue
        average = old.cumulative[i] * opens.cumulative_norm[old.infoset[i]]
        current = old.current[i] * opens.current_norm[old.infoset[i]]
        chance = max(average, current, np.float32(best_move[old.hand[i]] == move))
        usage = max(old.usage[i] * _USAGE_DECAY, above.usage[infoset] * chance)
        if usage > max(least, _LEAST_RELATIVE_USAGE * above.usage[infoset]):
            discounted = max(old.cumulative[i] * discount - np.float32(TINY), np.float32(0))
            sums[infoset] += old.current[i]
            numbers = old.regret[i], old.current[i], discounted, usage
            _write_sequence(new, size, old.hand[i], infoset, numbers)
            old_index[size], new_index[i] = i, size
            size += 1
    for lane in range(LANES):
        old_index[size + lane] = 0
    return size


@inlined
def _add_candidates(scratch: Scratch, depth: int, above: Any, new: Any, size: int) -> Any:
    """Add a sequence for each candidate with the next move. Return how many the child then has,
    and what these gain together.
    """
    path, candidate = at(scratch.path, depth), at(scratch.indices, depth, CANDIDATE_INFOSET)
    move = at(scratch.indices, depth, CANDIDATE_MOVE)
    wanted_move, following, gain = path[NEXT_MOVE], MOVES, np.float32(0)
    for i in steps(path[CANDIDATES], 1):
        following = min(following, move[i] if move[i] > wanted_move else MOVES)
        if move[i] == wanted_move:
            gain += at(scratch.floats, depth, GAIN)[i]
            infoset = candidate[i]
            _write_sequence(
                new, size, above.hand[infoset], infoset, (0, 0, 0, above.usage[infoset])
            )
            size += 1
    path[NEXT_MOVE] = following
    return size, gain


@inlined
def _write_sequence(run: Any, i: int, hand: int, infoset: int, numbers: Any) -> None:
    run.hand[i], run.infoset[i] = hand, infoset
    run.regret[i], run.current[i], run.cumulative[i], run.usage[i] = numbers


@inlined
def _write_padding(run: Any, i: int, width: int) -> None:
    """Write a vector of sequences that no hand plays. The next run may overwrite the end of it."""
    for lane in range(LANES):
        run.hand[i + lane], run.infoset[i + lane] = 0, width + lane
    for row in (run.regret, run.current, run.cumulative, run.usage):
        store(row, i, splat(0))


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
            job = Rebuild(tables, old, self.previous, responses, thresholds)
            regions = _regions_of(job.new, first)
            self._pool.run(partial(_fill_regions, job, regions), threads)
            fits = regions.used.min() >= 0
            if fits:
                break
        new, self.previous, used = job.new, old, regions.used[:, : OPENS + 1]
        new.used[:] = used[-1]
        new.used[NODES] = _join_regions(new.nodes, regions, self._pool.scratch)
        self.filled = Capacity(*(used - regions.start[:-1]).sum(axis=0).tolist())
        return new

    def release(self) -> None:
        """Free the spare tree."""
        self.previous = _NO_TREE


def _regions_of(tree: Tree, first: Array) -> Regions:
    """Equal parts of a tree's space, each starting on a whole vector."""
    count = len(first) - 1
    start = np.outer(np.arange(count + 1), np.array(tree.capacity) // (count * LANES) * LANES)
    used = aligned((count, 2 * LANES), np.int64)
    used[:, : OPENS + 1] = start[:-1]
    return Regions(first, start, used, np.zeros(count, np.int64))
