"""Copy the tree, adding the choices that are wished for and dropping those that have gone cold."""

from typing import Any, NamedTuple

import numpy as np

from shaizhong.solver._search.lanes import any_above, gather, larger, load, splat, store
from shaizhong.solver._search.native import at, inlined, kernel, steps
from shaizhong.solver._search.respond import Wishes
from shaizhong.solver._search.tables import LANES, MOVES, OPEN, Tables
from shaizhong.solver._search.tree import (
    ACTORS,
    ARRIVALS,
    HAND,
    HEAT,
    OPENS,
    PER_SHARE,
    PER_TOTAL,
    PLACE,
    REGRET,
    SHARE,
    SIZE,
    SPAN,
    STATE,
    TOTAL,
    Tree,
)
from shaizhong.solver._search.walk import TINY, Desk, set_scale

# On the path: the new node, the old one or -1, its next old child, how many of its arrivals are
# old ones, how many of its actors have a wish, and the next move that one of them wishes for.
_NEW, _OLD, _CURSOR, _KEPT, _WISHERS, _WISHED = range(6)
# Rows of places. For a node's arrivals: where each was, and where each old one is now. For its
# wishes: the actor, and the move.
_WAS, _NOW, _WISHER, _WISH = range(4)
# Rows of floats: each wish's weighted gain, and each actor's sum of shares.
_GAIN, _SUMS = 1, 2
_NODES, _ARRIVALS, _ACTORS, _OPENS = range(4)


# What is kept of an arrival's heat each time, and the least part of its hand's heat that it needs.
_COOLING, _LEAST_SHARE = np.float32(0.7), np.float32(0.003)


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
            used[_NODES] == len(new.nodes)
            or used[_ARRIVALS] + width > new.who.shape[1]
            or used[_ACTORS] + width > len(new.actor_gives)
            or used[_OPENS] + width > new.opens.shape[1]
        ):
            return False
        path = at(desk.path, depth)
        here, was = path[_NEW], path[_OLD]
        node, parent = at(new.nodes, here), at(new.nodes, at(desk.path, depth - 1)[_NEW])
        if entering:
            entering, path[_CURSOR] = False, was + 1
            _count(tables, new, depth, node, parent)
            _find_wishes(old, new, desk, wishes, limits, depth, parent)
            _copy_opens(old, new, desk, limits, depth, node, parent[SIZE])

        move, child = path[_WISHED], -1
        if was >= 0 and path[_CURSOR] < was + at(old.nodes, was)[SPAN]:
            following = at(old.nodes, path[_CURSOR])
            if at(tables.move)[following[STATE]] <= move:
                child, move = path[_CURSOR], at(tables.move)[following[STATE]]
                path[_CURSOR] += following[SPAN]

        if move == MOVES:
            node[SPAN] = used[_NODES] - here
            if node[SPAN] > 1:
                opening, scale = (
                    at(new.opens, SHARE, node[OPENS]),
                    at(new.opens, PER_SHARE, node[OPENS]),
                )
                set_scale(at(desk.floats, depth, _SUMS), parent[SIZE], opening, scale)
            else:
                used[_OPENS] = node[OPENS]
                if node[SIZE] == 0:
                    used[_NODES], used[_ACTORS] = here, node[ACTORS]
            depth -= 1
            continue

        kept = size = 0
        if child >= 0:
            kept = size = _keep(old, new, desk, wishes, limits, depth, parent, child, move)
        if move == path[_WISHED]:
            size = _grant(new, desk, limits, depth, parent, child < 0, kept)
            if child < 0 and size == 0:
                continue
        added = at(new.nodes, used[_NODES])
        added[STATE], added[SIZE] = at(tables.after, node[STATE])[move], size
        added[ARRIVALS] = used[_ARRIVALS]
        while size % LANES:
            _arrive(new, used[_ARRIVALS] + size, 0, width + size % LANES, 0, 0, 0, 0)
            size += 1
        depth, entering, below = depth + 1, True, at(desk.path, depth + 1)
        below[_NEW], below[_OLD], below[_KEPT] = used[_NODES], child, kept
        used[_NODES] += 1
        used[_ARRIVALS] += size

    at(new.nodes, 0)[SPAN] = used[_NODES]
    return True


@inlined
def _deal(old: Any, new: Any, desk: Any) -> None:
    used, width = at(new.used), len(desk.bytes)
    used[_NODES], used[_ARRIVALS], used[_ACTORS], used[_OPENS] = 2, 2 * width, 0, 0
    for depth in range(2):
        for field in range(OPENS + 1):
            at(new.nodes, depth)[field] = at(old.nodes, depth)[field]
        path = at(desk.path, depth)
        path[_NEW], path[_OLD], path[_KEPT] = depth, depth, at(old.nodes, depth)[SIZE]
        for i in steps(width, 1):
            at(desk.places, depth, _WAS)[i] = at(desk.places, depth, _NOW)[i] = i
    for i in steps(2 * width, 1):
        hand, place, prior = at(old.who, HAND)[i], at(old.who, PLACE)[i], at(old.arrivals, SHARE)[i]
        _arrive(new, i, hand, place, 0, prior, prior, at(old.arrivals, HEAT)[i])


@inlined
def _count(tables: Any, new: Any, depth: int, node: Any, parent: Any) -> None:
    """Note how many each of a node's arrivals and actors gives toward its call."""
    used, kind = at(new.used), at(tables.kind)[node[STATE]]
    node[ACTORS] = used[_ACTORS]
    used[_ACTORS] += _padded(parent[SIZE])
    for mover in range(2):
        source = parent if mover else node
        counts = (
            at(new.actor_gives, node[ACTORS]) if mover else at(new.arrival_gives, node[ARRIVALS])
        )
        gives, hand = (
            at(tables.gives, (depth + mover) & 1, kind),
            at(new.who, HAND, source[ARRIVALS]),
        )
        for i in steps(source[SIZE], LANES):
            for lane in range(LANES):
                counts[i + lane] = gives[hand[i + lane]]


@inlined
def _find_wishes(
    old: Any, new: Any, desk: Any, wishes: Any, limits: Any, depth: int, parent: Any
) -> None:
    path, wishers, first = at(desk.path, depth), 0, MOVES
    was, kept = path[_OLD], at(desk.path, depth - 1)[_KEPT]
    if was >= 0 and at(wishes.reached)[was]:
        gain, wish = at(wishes.gain, at(old.nodes, was)[ACTORS]), at(wishes.move, was)
        hand, heat = at(new.who, HAND, parent[ARRIVALS]), at(new.arrivals, HEAT, parent[ARRIVALS])
        origin, least = at(desk.places, depth - 1, _WAS), np.float32(limits.gain)
        wisher, move = at(desk.places, depth, _WISHER), at(desk.places, depth, _WISH)
        gains = at(desk.floats, depth, _GAIN)
        for block in steps(parent[SIZE], LANES):
            all_old = block + LANES <= kept
            if all_old and not any_above(
                gather(gain, origin, block) * load(heat, block), splat(least)
            ):
                continue
            for i in range(block, min(block + LANES, parent[SIZE])):
                # A hand that is new here came for the sake of what it does next.
                gains[wishers] = gain[origin[i]] * heat[i] if i < kept else least
                wisher[wishers], move[wishers] = i, wish[hand[i]]
                wanted = (gains[wishers] >= least) & (move[wishers] != OPEN)
                first = min(first, move[wishers] if wanted else MOVES)
                wishers += wanted
    path[_WISHERS], path[_WISHED] = wishers, first


@inlined
def _copy_opens(
    old: Any, new: Any, desk: Any, limits: Any, depth: int, node: Any, actors: int
) -> None:
    path, first = at(desk.path, depth), at(new.used)[_OPENS]
    node[OPENS], was = first, path[_OLD]
    branched = was >= 0 and at(old.nodes, was)[SPAN] > 1
    if not branched and path[_WISHERS] == 0:
        return
    at(new.used)[_OPENS] += _padded(actors)
    regret, share = at(new.opens, REGRET, first), at(new.opens, SHARE, first)
    total, sums = at(new.opens, TOTAL, first), at(desk.floats, depth, _SUMS)
    kept = at(desk.path, depth - 1)[_KEPT] if branched else 0
    origin, source = at(desk.places, depth - 1, _WAS), at(old.nodes, max(was, 0))[OPENS]
    for i in steps(kept, LANES):
        store(regret, i, gather(at(old.opens, REGRET, source), origin, i))
        opening = gather(at(old.opens, SHARE, source), origin, i)
        store(share, i, opening)
        store(sums, i, opening)
        faded = gather(at(old.opens, TOTAL, source), origin, i) * splat(limits.fading)
        store(total, i, larger(faded - splat(TINY), splat(0)))
    for i in steps(_padded(actors) - kept, 1):
        regret[kept + i] = share[kept + i] = sums[kept + i] = total[kept + i] = 0
    if not branched:  # the average must remember that they have all been opening here
        parent = at(new.nodes, at(desk.path, depth - 1)[_NEW])
        for i in steps(actors, LANES):
            store(total, i, load(at(new.arrivals, TOTAL, parent[ARRIVALS]), i))


@inlined
def _keep(
    old: Any,
    new: Any,
    desk: Any,
    wishes: Any,
    limits: Any,
    depth: int,
    parent: Any,
    child: int,
    move: int,
) -> int:
    """Copy an old child's arrivals that are still warm, and say how many there are."""
    was, width = at(desk.path, depth)[_OLD], len(desk.bytes)
    first, opens = at(old.nodes, child)[ARRIVALS], at(old.nodes, was)[OPENS]
    hand, place = at(old.who, HAND, first), at(old.who, PLACE, first)
    regret, share = at(old.arrivals, REGRET, first), at(old.arrivals, SHARE, first)
    total, heat = at(old.arrivals, TOTAL, first), at(old.arrivals, HEAT, first)
    per_share, per_total = at(old.opens, PER_SHARE, opens), at(old.opens, PER_TOTAL, opens)
    actor_now, actor_heat = (
        at(desk.places, depth - 1, _NOW),
        at(new.arrivals, HEAT, parent[ARRIVALS]),
    )
    origin, now = at(desk.places, depth + 1, _WAS), at(desk.places, depth + 1, _NOW)
    wish, wished = at(wishes.move, was), move if at(wishes.reached)[was] else MOVES
    sums, start, size = at(desk.floats, depth, _SUMS), at(new.used)[_ARRIVALS], 0
    fading, least = np.float32(limits.fading), np.float32(limits.heat)
    for i in steps(at(old.nodes, child)[SIZE], 1):
        actor, now[i] = actor_now[place[i]], width
        if actor == width:
            continue
        chance = max(total[i] * per_total[place[i]], share[i] * per_share[place[i]])
        chance = max(chance, np.float32(wish[hand[i]] == wished))
        warmth = max(heat[i] * _COOLING, actor_heat[actor] * chance)
        if warmth > max(least, _LEAST_SHARE * actor_heat[actor]):
            faded = max(total[i] * fading - np.float32(TINY), np.float32(0))
            sums[actor] += share[i]
            _arrive(new, start + size, hand[i], actor, regret[i], share[i], faded, warmth)
            origin[size], now[i] = i, size
            size += 1
    for i in steps(_padded(size) - size, 1):
        origin[size + i] = 0
    return size


@inlined
def _grant(
    new: Any, desk: Any, limits: Any, depth: int, parent: Any, fresh: bool, size: int
) -> int:
    """Add the hands that wish for the next move to its arrivals, and say how many it then has."""
    path, start = at(desk.path, depth), at(new.used)[_ARRIVALS]
    wisher, move = at(desk.places, depth, _WISHER), at(desk.places, depth, _WISH)
    hand, heat = at(new.who, HAND, parent[ARRIVALS]), at(new.arrivals, HEAT, parent[ARRIVALS])
    wished, following, gain = path[_WISHED], MOVES, np.float32(0)
    for i in steps(path[_WISHERS], 1):
        following = min(following, move[i] if move[i] > wished else MOVES)
        if move[i] == wished:
            gain += at(desk.floats, depth, _GAIN)[i]
            _arrive(new, start + size, hand[wisher[i]], wisher[i], 0, 0, 0, heat[wisher[i]])
            size += 1
    path[_WISHED] = following
    return 0 if fresh and gain < limits.node_gain[1 - (depth & 1)] else size


@inlined
def _arrive(
    tree: Any, entry: int, hand: int, place: int, regret: Any, share: Any, total: Any, heat: Any
) -> None:
    at(tree.who, HAND)[entry], at(tree.who, PLACE)[entry] = hand, place
    at(tree.arrivals, REGRET)[entry], at(tree.arrivals, SHARE)[entry] = regret, share
    at(tree.arrivals, TOTAL)[entry], at(tree.arrivals, HEAT)[entry] = total, heat


@inlined
def _padded(hands: int) -> int:
    return (hands + LANES - 1) & -LANES
