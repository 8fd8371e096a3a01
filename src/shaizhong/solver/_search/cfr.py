"""One pass of predictive, discounted regret matching."""

from typing import Any

from shaizhong.solver._search.jit import at, inlined, kernel, steps, take_ticket
from shaizhong.solver._search.simd import (
    any_above,
    gather,
    if_above,
    larger,
    load,
    look_up,
    scatter_add,
    splat,
    store,
)
from shaizhong.solver._search.tables import LANES, Tables
from shaizhong.solver._search.traversal import (
    REACH,
    TINY,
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
    OPENS,
    PER_SHARE,
    PLACE,
    REGRET,
    SHARE,
    SIZE,
    SPAN,
    STATE,
    TOTAL,
    Tree,
)
from shaizhong.solver._strategy import Array

_VALUE, _SPARE = 1, 2


@kernel
def sweep(
    tables: Tables, tree: Tree, split: Split, desk: Desk, trunk: bool, player: int, step: Array
) -> None:
    """Update one player's regrets and shares, and the other's totals: in the trunk, or else in
    as many tasks as this thread can get.

    ``step`` is the weight of this pass in the totals, the parts of positive and negative regret
    that are kept, and the weight of the latest regret as a forecast of the next.
    """
    tasks = len(split.tops)
    while True:
        task = tasks if trunk else take_ticket(at(split.ticket))
        if task >= tasks + trunk:
            return
        top = 1 if trunk else at(split.tops)[task]
        _sweep(tables, tree, split, desk, player, top, at(split.values, task), at(step))
        if trunk:
            return


@inlined
def _sweep(
    tables: Any, tree: Any, split: Any, desk: Any, player: int, top: int, result: Any, step: Any
) -> None:
    rows, weight = desk.floats, splat(step[0])
    base = depth = descend(tree, desk, player, top, SHARE, PER_SHARE)
    next_ = top
    while True:
        # Each turn of the loop goes down to a node, or hands up the player's values at one.
        here = at(desk.path, depth - 1)[0]
        parent = at(tree.nodes, here)
        if depth > base and next_ >= here + parent[SPAN]:
            depth -= 1
            node, parent = parent, at(tree.nodes, at(desk.path, depth - 1)[0])
            value = at(rows, depth, _VALUE)
            if depth & 1 != player:
                _learn(tree, desk, here, parent[SIZE], value, step)
        else:
            here, node, value = next_, at(tree.nodes, next_), at(rows, depth, _VALUE)
            first, arrivals, actors = node[ARRIVALS], node[SIZE], parent[SIZE]
            reach, above = at(rows, depth, REACH), at(rows, depth - 1, REACH)
            payoff, leaf = at(tables.payoff, node[STATE]), node[SPAN] == 1
            arrival_gives = at(tree.arrival_gives, first)
            actor_gives = at(tree.actor_gives, node[ACTORS])
            next_ += node[SPAN]

            if top == 1 and at(split.task)[here] >= 0:
                value = at(split.values, at(split.task)[here])
            elif depth & 1 != player:
                share, total = at(tree.arrivals, SHARE, first), at(tree.arrivals, TOTAL, first)
                place, most = at(tree.who, PLACE, first), splat(0)
                for i in steps(arrivals, LANES):
                    comes = gather(above, place, i) * load(share, i)
                    store(reach, i, comes)
                    store(total, i, load(total, i) + weight * comes)
                    most = larger(most, comes)
                if not any_above(most, splat(UNREACHED)):
                    if depth > base:
                        continue
                    for i in steps(actors, LANES):
                        store(result, i, splat(0))
                    return
                worth = opened(payoff, arrival_gives, reach, arrivals)
                if leaf:
                    sums = at(rows, depth - 1, _VALUE)
                    for i in steps(actors, LANES):
                        store(sums, i, load(sums, i) + look_up(worth, actor_gives, i))
                    continue
                # A choice's values wait in place of its shares until the node learns from them.
                share = at(tree.opens, SHARE, node[OPENS])
                for i in steps(actors, LANES):
                    gets = look_up(worth, actor_gives, i)
                    store(value, i, load(share, i) * gets)
                    store(share, i, gets)
                at(desk.path, depth)[0], depth, next_ = here, depth + 1, here + 1
                continue
            elif arrivals > 0:
                if not leaf:
                    scale = at(tree.opens, PER_SHARE, node[OPENS])
                    share = at(tree.opens, SHARE, node[OPENS])
                    total, spare = at(tree.opens, TOTAL, node[OPENS]), at(rows, 0, _SPARE)
                    for i in steps(actors, LANES):
                        scaled = load(above, i) * load(scale, i)
                        opens = scaled * load(share, i)
                        store(reach, i, scaled)
                        store(spare, i, opens)
                        store(total, i, load(total, i) + weight * opens)
                    above = spare
                worth = splat(0) - opened(payoff, actor_gives, above, actors)
                for i in steps(arrivals, LANES):
                    store(value, i, look_up(worth, arrival_gives, i))
                if not leaf:
                    at(desk.path, depth)[0], depth, next_ = here, depth + 1, here + 1
                    continue

        moved = depth & 1 == player
        hands, sums = node[SIZE] if moved else parent[SIZE], at(rows, depth - 1, _VALUE)
        if depth == base:
            for i in steps(hands, LANES):
                store(result, i, load(value, i))
            return
        if moved:
            share = at(tree.arrivals, SHARE, node[ARRIVALS])
            place = at(tree.who, PLACE, node[ARRIVALS])
            for i in steps(hands, LANES):
                gets = load(value, i)
                scatter_add(sums, place, i, load(share, i) * gets)
                store(share, i, gets)
        else:
            for i in steps(hands, LANES):
                store(sums, i, load(sums, i) + load(value, i))


@inlined
def _learn(tree: Any, desk: Any, here: int, actors: int, value: Any, step: Any) -> None:
    node, sums, width = at(tree.nodes, here), at(desk.floats, 0, _SPARE), len(desk.bytes)
    keep, forgive, forecast = splat(step[1]), splat(step[2]), splat(step[3])
    store(value, width, splat(0))
    store(sums, width, splat(0))
    regret, opening = at(tree.opens, REGRET, node[OPENS]), at(tree.opens, SHARE, node[OPENS])
    scale = at(tree.opens, PER_SHARE, node[OPENS])
    for i in steps(actors, LANES):
        mean = load(value, i) * load(scale, i)
        store(value, i, mean)
        store(sums, i, _match(regret, opening, i, mean, keep, forgive, forecast))
    here, end = here + 1, here + node[SPAN]
    while here < end:
        child = at(tree.nodes, here)
        first, here = child[ARRIVALS], here + child[SPAN]
        regret, share = at(tree.arrivals, REGRET, first), at(tree.arrivals, SHARE, first)
        place = at(tree.who, PLACE, first)
        for i in steps(child[SIZE], LANES):
            mean = gather(value, place, i)
            scatter_add(sums, place, i, _match(regret, share, i, mean, keep, forgive, forecast))
    set_scale(sums, actors, opening, scale)


@inlined
def _match(
    regret: Any, share: Any, i: int, mean: Any, keep: Any, forgive: Any, forecast: Any
) -> Any:
    gain, old, zero = load(share, i) - mean, load(regret, i), splat(0)
    new = old * if_above(old, zero, keep, if_above(old, splat(-TINY), zero, forgive)) + gain
    matched = larger(new + forecast * gain, zero)
    store(regret, i, new)
    store(share, i, matched)
    return matched
