"""The steps of regrowing one node: its hands' wishes, and which of their choices go on.

A choice's heat is the recent chance that its hand makes it: in the average strategy, the current
one or a best response. Gains are weighed by it.
"""

from typing import Any

import numpy as np

from shaizhong.solver._search.jit import at, inlined, steps
from shaizhong.solver._search.simd import any_above, gather, larger, load, splat, store
from shaizhong.solver._search.tables import LANES, MOVES, OPEN
from shaizhong.solver._search.traversal import TINY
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
    TOTAL,
    USED_ARRIVALS,
    USED_OPENS,
)

# On the path: the new node, the old one or -1, its next old child, how many of its arrivals are
# old ones, how many of its actors have a wish, and the next move that one of them wishes for.
NEW, OLD, CURSOR, KEPT, WISHERS, WISHED = range(6)
# Rows of places. For a node's arrivals: where each was, and where each old one is now. For its
# wishes: the actor, and the move.
WAS, NOW, _WISHER, _WISH = range(4)
# Rows of floats: each wish's weighted gain, and each actor's sum of shares.
_GAIN, SUMS = 1, 2
# What is kept of an arrival's heat each time, and the least part of its hand's heat that it needs.
_COOLING, _LEAST_SHARE = np.float32(0.7), np.float32(0.003)


@inlined
def find_wishes(
    old: Any, new: Any, desk: Any, wishes: Any, limits: Any, depth: int, parent: Any
) -> None:
    path, wishers, first = at(desk.path, depth), 0, MOVES
    was, kept = path[OLD], at(desk.path, depth - 1)[KEPT]
    if was >= 0 and at(wishes.reached)[was]:
        gain, wish = at(wishes.gain, at(old.nodes, was)[ACTORS]), at(wishes.move, was)
        hand, heat = at(new.who, HAND, parent[ARRIVALS]), at(new.arrivals, HEAT, parent[ARRIVALS])
        origin, least = at(desk.places, depth - 1, WAS), np.float32(limits.gain)
        wisher, move = at(desk.places, depth, _WISHER), at(desk.places, depth, _WISH)
        gains = at(desk.floats, depth, _GAIN)
        for block in steps(parent[SIZE], LANES):
            if block + LANES <= kept:  # most blocks hold only old hands, with nothing to gain
                weighted = gather(gain, origin, block) * load(heat, block)
                if not any_above(weighted, splat(least)):
                    continue
            for i in range(block, min(block + LANES, parent[SIZE])):
                # A hand that is new here came for the sake of what it does next.
                gains[wishers] = gain[origin[i]] * heat[i] if i < kept else least
                wisher[wishers], move[wishers] = i, wish[hand[i]]
                wanted = (gains[wishers] >= least) & (move[wishers] != OPEN)
                first = min(first, move[wishers] if wanted else MOVES)
                wishers += wanted
    path[WISHERS], path[WISHED] = wishers, first


@inlined
def copy_opens(
    old: Any, new: Any, desk: Any, limits: Any, depth: int, node: Any, actors: int
) -> None:
    path, first = at(desk.path, depth), at(new.used)[USED_OPENS]
    node[OPENS], was = first, path[OLD]
    branched = was >= 0 and at(old.nodes, was)[SPAN] > 1
    if not branched and path[WISHERS] == 0:
        return
    at(new.used)[USED_OPENS] += padded(actors)
    regret, share = at(new.opens, REGRET, first), at(new.opens, SHARE, first)
    total, sums = at(new.opens, TOTAL, first), at(desk.floats, depth, SUMS)
    kept = at(desk.path, depth - 1)[KEPT] if branched else 0
    origin, source = at(desk.places, depth - 1, WAS), at(old.nodes, max(was, 0))[OPENS]
    for i in steps(kept, LANES):
        store(regret, i, gather(at(old.opens, REGRET, source), origin, i))
        opening = gather(at(old.opens, SHARE, source), origin, i)
        store(share, i, opening)
        store(sums, i, opening)
        faded = gather(at(old.opens, TOTAL, source), origin, i) * splat(limits.fading)
        store(total, i, larger(faded - splat(TINY), splat(0)))
    for i in steps(padded(actors) - kept, 1):
        regret[kept + i] = share[kept + i] = sums[kept + i] = total[kept + i] = 0
    if not branched:  # the average must remember that they have all been opening here
        parent = at(new.nodes, at(desk.path, depth - 1)[NEW])
        for i in steps(actors, LANES):
            store(total, i, load(at(new.arrivals, TOTAL, parent[ARRIVALS]), i))


@inlined
def keep(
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
    was, width = at(desk.path, depth)[OLD], len(desk.bytes)
    first, opens = at(old.nodes, child)[ARRIVALS], at(old.nodes, was)[OPENS]
    hand, place = at(old.who, HAND, first), at(old.who, PLACE, first)
    regret, share = at(old.arrivals, REGRET, first), at(old.arrivals, SHARE, first)
    total, heat = at(old.arrivals, TOTAL, first), at(old.arrivals, HEAT, first)
    per_share, per_total = at(old.opens, PER_SHARE, opens), at(old.opens, PER_TOTAL, opens)
    actor_now = at(desk.places, depth - 1, NOW)
    actor_heat = at(new.arrivals, HEAT, parent[ARRIVALS])
    origin, now = at(desk.places, depth + 1, WAS), at(desk.places, depth + 1, NOW)
    wish, wished = at(wishes.move, was), move if at(wishes.reached)[was] else MOVES
    sums, start, size = at(desk.floats, depth, SUMS), at(new.used)[USED_ARRIVALS], 0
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
            arrive(new, start + size, hand[i], actor, regret[i], share[i], faded, warmth)
            origin[size], now[i] = i, size
            size += 1
    for i in steps(padded(size) - size, 1):
        origin[size + i] = 0
    return size


@inlined
def grant(new: Any, desk: Any, limits: Any, depth: int, parent: Any, fresh: bool, size: int) -> int:
    """Add the hands that wish for the next move to its arrivals, and say how many it then has."""
    path, start = at(desk.path, depth), at(new.used)[USED_ARRIVALS]
    wisher, move = at(desk.places, depth, _WISHER), at(desk.places, depth, _WISH)
    hand, heat = at(new.who, HAND, parent[ARRIVALS]), at(new.arrivals, HEAT, parent[ARRIVALS])
    wished, following, gain = path[WISHED], MOVES, np.float32(0)
    for i in steps(path[WISHERS], 1):
        following = min(following, move[i] if move[i] > wished else MOVES)
        if move[i] == wished:
            gain += at(desk.floats, depth, _GAIN)[i]
            arrive(new, start + size, hand[wisher[i]], wisher[i], 0, 0, 0, heat[wisher[i]])
            size += 1
    path[WISHED] = following
    return 0 if fresh and gain < limits.node_gain[1 - (depth & 1)] else size


@inlined
def arrive(
    tree: Any, entry: int, hand: int, place: int, regret: Any, share: Any, total: Any, heat: Any
) -> None:
    at(tree.who, HAND)[entry], at(tree.who, PLACE)[entry] = hand, place
    at(tree.arrivals, REGRET)[entry], at(tree.arrivals, SHARE)[entry] = regret, share
    at(tree.arrivals, TOTAL)[entry], at(tree.arrivals, HEAT)[entry] = total, heat


@inlined
def padded(hands: int) -> int:
    return (hands + LANES - 1) & -LANES
