"""Copy the tree, adding the choices that are wished for and dropping those that have gone cold."""

from typing import Any, NamedTuple

from shaizhong.solver._search.best_response import Wishes
from shaizhong.solver._search.jit import at, inlined, kernel, steps
from shaizhong.solver._search.rebuild_node import (
    CURSOR,
    KEPT,
    NEW,
    NOW,
    OLD,
    SUMS,
    WAS,
    WISHED,
    arrive,
    copy_opens,
    find_wishes,
    grant,
    keep,
    padded,
)
from shaizhong.solver._search.tables import LANES, MOVES, Tables
from shaizhong.solver._search.traversal import Desk, set_scale
from shaizhong.solver._search.tree import (
    ACTORS,
    ARRIVALS,
    HAND,
    HEAT,
    OPENS,
    PER_SHARE,
    PLACE,
    SHARE,
    SIZE,
    SPAN,
    STATE,
    USED_ACTORS,
    USED_ARRIVALS,
    USED_NODES,
    USED_OPENS,
    Tree,
)


class Thresholds(NamedTuple):
    #: The weighted gain that earns a hand a new choice, and [player] that earns a move a node.
    gain: float
    node_gain: tuple[float, float]
    #: The heat under which a choice is dropped.
    heat: float
    #: What is kept of the totals.
    fading: float


@kernel
def regrow(
    tables: Tables, old: Tree, new: Tree, desk: Desk, wishes: Wishes, limits: Thresholds
) -> bool:
    """Fill ``new``, or say that it has too little room."""
    used, width = at(new.used), len(desk.bytes)
    _deal(old, new, desk)
    depth, entering = 1, True
    while depth > 0:
        if (
            used[USED_NODES] == len(new.nodes)
            or used[USED_ARRIVALS] + width > new.who.shape[1]
            or used[USED_ACTORS] + width > len(new.actor_gives)
            or used[USED_OPENS] + width > new.opens.shape[1]
        ):
            return False
        path = at(desk.path, depth)
        here, was = path[NEW], path[OLD]
        node, parent = at(new.nodes, here), at(new.nodes, at(desk.path, depth - 1)[NEW])
        if entering:
            entering, path[CURSOR] = False, was + 1
            _count(tables, new, depth, node, parent)
            find_wishes(old, new, desk, wishes, limits, depth, parent)
            copy_opens(old, new, desk, limits, depth, node, parent[SIZE])

        move, child = path[WISHED], -1
        if was >= 0 and path[CURSOR] < was + at(old.nodes, was)[SPAN]:
            following = at(old.nodes, path[CURSOR])
            if at(tables.move)[following[STATE]] <= move:
                child, move = path[CURSOR], at(tables.move)[following[STATE]]
                path[CURSOR] += following[SPAN]

        if move == MOVES:
            node[SPAN] = used[USED_NODES] - here
            if node[SPAN] > 1:
                opening = at(new.opens, SHARE, node[OPENS])
                scale = at(new.opens, PER_SHARE, node[OPENS])
                set_scale(at(desk.floats, depth, SUMS), parent[SIZE], opening, scale)
            else:
                used[USED_OPENS] = node[OPENS]
                if node[SIZE] == 0:
                    used[USED_NODES], used[USED_ACTORS] = here, node[ACTORS]
            depth -= 1
            continue

        kept = size = 0
        if child >= 0:
            kept = size = keep(old, new, desk, wishes, limits, depth, parent, child, move)
        if move == path[WISHED]:
            size = grant(new, desk, limits, depth, parent, child < 0, kept)
            if child < 0 and size == 0:
                continue
        added = at(new.nodes, used[USED_NODES])
        added[STATE], added[SIZE] = at(tables.after, node[STATE])[move], size
        added[ARRIVALS] = used[USED_ARRIVALS]
        while size % LANES:
            arrive(new, used[USED_ARRIVALS] + size, 0, width + size % LANES, 0, 0, 0, 0)
            size += 1
        depth, entering, below = depth + 1, True, at(desk.path, depth + 1)
        below[NEW], below[OLD], below[KEPT] = used[USED_NODES], child, kept
        used[USED_NODES] += 1
        used[USED_ARRIVALS] += size

    at(new.nodes, 0)[SPAN] = used[USED_NODES]
    return True


@inlined
def _deal(old: Any, new: Any, desk: Any) -> None:
    used, width = at(new.used), len(desk.bytes)
    used[USED_NODES], used[USED_ARRIVALS], used[USED_ACTORS], used[USED_OPENS] = 2, 2 * width, 0, 0
    for depth in range(2):
        for field in range(OPENS + 1):
            at(new.nodes, depth)[field] = at(old.nodes, depth)[field]
        path = at(desk.path, depth)
        path[NEW], path[OLD], path[KEPT] = depth, depth, at(old.nodes, depth)[SIZE]
        for i in steps(width, 1):
            at(desk.places, depth, WAS)[i] = at(desk.places, depth, NOW)[i] = i
    for i in steps(2 * width, 1):
        hand, place, prior = at(old.who, HAND)[i], at(old.who, PLACE)[i], at(old.arrivals, SHARE)[i]
        arrive(new, i, hand, place, 0, prior, prior, at(old.arrivals, HEAT)[i])


@inlined
def _count(tables: Any, new: Any, depth: int, node: Any, parent: Any) -> None:
    """Note how many each of a node's arrivals and actors gives toward its call."""
    used, kind = at(new.used), at(tables.kind)[node[STATE]]
    node[ACTORS] = used[USED_ACTORS]
    used[USED_ACTORS] += padded(parent[SIZE])
    _look_up(at(tables.gives, depth & 1, kind), new, node, at(new.arrival_gives, node[ARRIVALS]))
    _look_up(at(tables.gives, ~depth & 1, kind), new, parent, at(new.actor_gives, node[ACTORS]))


@inlined
def _look_up(gives: Any, tree: Any, node: Any, counts: Any) -> None:
    hand = at(tree.who, HAND, node[ARRIVALS])
    for i in steps(node[SIZE], LANES):
        for lane in range(LANES):
            counts[i + lane] = gives[hand[i + lane]]
