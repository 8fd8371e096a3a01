"""The best response to the average strategy, and the moves that it wishes for."""

from typing import Any, NamedTuple

from shaizhong.solver._search.jit import at, inlined, kernel, steps, take_ticket
from shaizhong.solver._search.simd import (
    any_above,
    gather,
    if_above,
    larger,
    load,
    look_up,
    scatter_add,
    showdown_by_hand,
    splat,
    store,
    store_bytes,
)
from shaizhong.solver._search.tables import GROUPS, LANES, MOVES, OPEN, Tables
from shaizhong.solver._search.traversal import (
    REACH,
    UNREACHED,
    Desk,
    Split,
    descend,
    opened,
    set_scale,
)
from shaizhong.solver._search.tree import (
    ACTORS,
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
    USED_NODES,
    Tree,
)
from shaizhong.solver._strategy import Array

# By hand, the best value and its move. By place, the best value that starts with a choice that
# the hand has in the tree, and the best that makes only such choices.
_BEST, _MOVE, _HELD, _INSIDE = 1, 2, 3, 4
_CHUNK = 1024


class Wishes(NamedTuple):
    """What the best responses would do."""

    #: [node]: whether the other player comes here, so that there is anything to wish for.
    reached: Array
    #: [node, hand]: the best move.
    move: Array
    #: [actor]: how much better that is than any of the hand's choices in the tree.
    gain: Array


@kernel
def average(tree: Tree, split: Split, desk: Desk) -> None:
    """Add up each hand's totals at each node, for as many nodes as this thread can get."""
    sums = at(desk.floats, 0, _HELD)
    while True:
        first = 1 + _CHUNK * take_ticket(at(split.ticket))
        if first >= tree.used[USED_NODES]:
            return
        if first == 1:  # the deal's totals are its chances, whatever a sweep has added
            for i in steps(2 * len(desk.bytes), LANES):
                store(at(tree.arrivals, TOTAL), i, load(at(tree.arrivals, SHARE), i))
        for here in range(first, min(first + _CHUNK, tree.used[USED_NODES])):
            node = at(tree.nodes, here)
            if node[SPAN] == 1:
                continue
            actors = at(tree.nodes, here + 1)[ACTORS] - node[ACTORS]
            opening = at(tree.opens, TOTAL, node[OPENS])
            for i in steps(actors, LANES):
                store(sums, i, load(opening, i))
            below = here + 1
            while below < here + node[SPAN]:
                child = at(tree.nodes, below)
                total = at(tree.arrivals, TOTAL, child[ARRIVALS])
                place = at(tree.who, PLACE, child[ARRIVALS])
                for i in steps(child[SIZE], LANES):
                    scatter_add(sums, place, i, load(total, i))
                below += child[SPAN]
            set_scale(sums, actors, opening, at(tree.opens, PER_TOTAL, node[OPENS]))


@kernel
def respond(
    tables: Tables, tree: Tree, split: Split, desk: Desk, trunk: bool, player: int, wishes: Wishes
) -> None:
    """Find the best value of each of a player's hands: in the trunk, or else in as many tasks as
    this thread can get. The values in the whole game come first, then those inside the tree.
    """
    tasks = len(split.tops)
    for move in range(MOVES):
        at(desk.marks)[move] = 0
    while True:
        task = tasks if trunk else take_ticket(at(split.ticket))
        if task >= tasks + trunk:
            return
        top = 1 if trunk else at(split.tops)[task]
        _respond(tables, tree, split, desk, player, top, at(split.values, task), wishes)
        if trunk:
            return


@inlined
def _respond(
    tables: Any, tree: Any, split: Any, desk: Any, player: int, top: int, result: Any, wishes: Any
) -> None:
    rows, width = desk.floats, len(desk.bytes)
    base = depth = descend(tree, desk, player, top, TOTAL, PER_TOTAL)
    next_ = top
    while True:
        here = at(desk.path, depth - 1)[0]
        parent = at(tree.nodes, here)
        if depth > base and next_ >= here + parent[SPAN]:
            depth -= 1
            node, parent = parent, at(tree.nodes, at(desk.path, depth - 1)[0])
            best, inside = at(rows, depth, _BEST), at(rows, depth, _INSIDE)
            if depth & 1 != player:
                _leave_the_tree(tables, tree, desk, player, here, depth, at(wishes.move, here))
                actor, held = at(tree.who, HAND, parent[ARRIVALS]), at(rows, depth, _HELD)
                gain = at(wishes.gain, node[ACTORS])
                for i in steps(parent[SIZE], LANES):
                    store(gain, i, gather(best, actor, i) - load(held, i))
                at(wishes.reached)[here] = True
        elif top == 1 and at(split.task)[next_] >= 0:
            node, task = at(tree.nodes, next_), at(split.task)[next_]
            best, inside = at(split.values, task), at(split.values, task, width)
            next_ += node[SPAN]
        else:
            here, node, best = next_, at(tree.nodes, next_), at(rows, depth, _BEST)
            reach, above = at(rows, depth, REACH), at(rows, depth - 1, REACH)
            inside = at(rows, depth, _INSIDE)
            first, actors, state = node[ARRIVALS], parent[SIZE], node[STATE]
            payoff, actor_gives = at(tables.payoff, state), at(tree.actor_gives, node[ACTORS])
            if depth & 1 != player:
                total, place = at(tree.arrivals, TOTAL, first), at(tree.who, PLACE, first)
                most = splat(0)
                for i in steps(node[SIZE], LANES):
                    comes = gather(above, place, i) * load(total, i)
                    store(reach, i, comes)
                    most = larger(most, comes)
                if not any_above(most, splat(UNREACHED)):
                    if depth > base:
                        next_ += node[SPAN]
                        continue
                    for i in steps(2 * width, LANES):
                        store(result, i, splat(0))
                    return
                worth = opened(payoff, at(tree.arrival_gives, first), reach, node[SIZE])
                for i in steps(actors, LANES):
                    gets = look_up(worth, actor_gives, i)
                    store(at(rows, depth, _HELD), i, gets)
                    store(inside, i, gets)
                for i in steps(width, LANES):
                    store(at(rows, depth, _MOVE), i, splat(OPEN))
            else:
                if node[SPAN] > 1:
                    scale = at(tree.opens, PER_TOTAL, node[OPENS])
                    total, spare = at(tree.opens, TOTAL, node[OPENS]), at(rows, 0, _HELD)
                    for i in steps(actors, LANES):
                        scaled = load(above, i) * load(scale, i)
                        store(reach, i, scaled)
                        store(spare, i, scaled * load(total, i))
                    above = spare
                worth = splat(0) - opened(payoff, actor_gives, above, actors)
                for i in steps(node[SIZE], LANES):
                    store(inside, i, look_up(worth, at(tree.arrival_gives, first), i))
            mine = at(tables.gives, player, at(tables.kind)[state])
            for i in steps(width, LANES):
                store(best, i, look_up(worth, mine, i))
            at(desk.path, depth)[0], depth, next_ = here, depth + 1, here + 1
            continue

        above, within = at(rows, depth - 1, _BEST), at(rows, depth - 1, _INSIDE)
        if depth == base:
            for i in steps(width, LANES):
                store(result, i, load(best, i))
                store(result, width + i, load(inside, i))
            return
        if depth & 1 != player:
            for i in steps(width, LANES):
                store(above, i, load(above, i) + load(best, i))
            for i in steps(parent[SIZE], LANES):
                store(within, i, load(within, i) + load(inside, i))
            continue
        move, moves = splat(at(tables.move)[node[STATE]]), at(rows, depth - 1, _MOVE)
        for i in steps(width, LANES):
            offered, so_far = load(best, i), load(above, i)
            # Storing a plain choice would compile to a masked store, which is slow on AMD.
            old = load(moves, i)
            store(moves, i, old + if_above(offered, so_far, move - old, splat(0)))
            store(above, i, larger(offered, so_far))
        hand, place = at(tree.who, HAND, node[ARRIVALS]), at(tree.who, PLACE, node[ARRIVALS])
        held = at(rows, depth - 1, _HELD)
        for i in steps(node[SIZE], 1):
            held[place[i]] = max(held[place[i]], best[hand[i]])
            within[place[i]] = max(within[place[i]], inside[i])


@inlined
def _leave_the_tree(
    tables: Any, tree: Any, desk: Any, player: int, here: int, depth: int, wish: Any
) -> None:
    """Try the moves that have no node. They are opened, so the lowest of a group is its best."""
    node, marks, below = at(tree.nodes, here), at(desk.marks), here + 1
    while below < here + node[SPAN]:
        marks[at(tables.move)[at(tree.nodes, below)[STATE]]] = here
        below += at(tree.nodes, below)[SPAN]
    reach, hand = at(desk.floats, depth, REACH), at(tree.who, HAND, node[ARRIVALS])
    best, moves = at(desk.floats, depth, _BEST), at(desk.floats, depth, _MOVE)
    state, arrivals, width = node[STATE], node[SIZE], len(desk.bytes)
    kinds, worths, tried = at(desk.marks, MOVES), at(desk.worth), 0
    for group in steps(GROUPS, 1):
        move = at(tables.lowest, state)[group]
        while move != OPEN and (marks[move] == here or not at(tables.allowed, player)[move]):
            move = at(tables.higher)[move]
        if move == OPEN:
            continue
        then = at(tables.after, state)[move]
        kind, payoff, worth = at(tables.kind)[then], at(tables.payoff, then), splat(0)
        theirs = at(tables.gives, 1 - player, kind)
        for i in steps(arrivals, LANES):
            worth -= showdown_by_hand(payoff, theirs, hand, reach, i)
        store(worths, 2 * LANES * tried, worth)
        store(worths, 2 * LANES * tried + LANES, splat(move))
        kinds[tried], tried = kind * width, tried + 1
    mine = at(tables.gives, player)
    for i in steps(width, LANES):
        so_far, chosen = load(best, i), load(moves, i)
        for k in steps(tried, 1):
            offered = look_up(load(worths, 2 * LANES * k), mine, kinds[k] + i)
            chosen = if_above(offered, so_far, load(worths, 2 * LANES * k + LANES), chosen)
            so_far = larger(offered, so_far)
        store(best, i, so_far)
        store_bytes(wish, i, chosen)
