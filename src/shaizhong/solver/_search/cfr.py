"""CFR iterations, over all hands at once, with alternating updates.

It is Discounted CFR (DCFR) with alpha = 1.3 and beta = 0, and departs from it in three ways:

- The average strategy weights iteration t by t ** 10, not t ** 2. Early iterations were played on a
  smaller tree, and are best forgotten.
- Regret matching adds a prediction of the next regret, as in Predictive CFR+. But it is about
  half the latest regret, and negative regrets are discounted, not cut to zero.
- An infoset with no positive regret opens, rather than playing uniformly.
"""

from typing import Any

from shaizhong.solver._search.jit import (
    any_above,
    at,
    gather,
    if_above,
    inlined,
    kernel,
    load,
    look_up,
    maximum,
    scatter_add,
    splat,
    steps,
    store,
)
from shaizhong.solver._search.sparsity import Penalty, charge_sequences
from shaizhong.solver._search.tables import LANES, Tables
from shaizhong.solver._search.threads import TaskSplit, finish_step, place_of, take_step
from shaizhong.solver._search.tree import (
    CUMULATIVE,
    CUMULATIVE_NORM,
    CURRENT,
    CURRENT_NORM,
    INFOSET,
    INFOSETS,
    OPENS,
    REACH,
    REGRET,
    SEQUENCES,
    SIZE,
    SPAN,
    STATE,
    TINY,
    UNREACHED,
    Scratch,
    Tree,
    descend,
    open_values,
    prefetch_opens,
    prefetch_sequences,
    set_norm,
)
from shaizhong.solver._strategy import Array

# Rows of ``Scratch.floats``: the player's counterfactual values, and one for temporary use.
_VALUE, _SPARE = 1, 2


@kernel
def update_players(
    tables: Tables,
    tree: Tree,
    factors: Array,
    penalty: Penalty,
    split: TaskSplit,
    thread: int,
    scratch: Scratch,
) -> None:
    """Take this thread's share of some iterations. Each traversal updates one player's regrets and
    current strategy, and the opponent's average strategy.

    ``factors`` has a row for each iteration: its weight in the average, the discounts of positive
    and of negative regret, and the weight of the prediction.
    """
    while True:
        step = take_step(split, thread, 2 * len(factors))
        if step < 0:
            return
        traversal, player, root, result = place_of(split, step)
        row = at(factors, traversal // 2)
        _traverse(tables, tree, split, scratch, player, root, result, row, penalty)
        finish_step(split, thread)


@inlined
def _traverse(
    tables: Any,
    tree: Any,
    split: Any,
    scratch: Any,
    player: int,
    root: int,
    result: Any,
    factors: Any,
    penalty: Any,
) -> None:
    """Traverse the subtree at ``root``, and leave the player's values there in ``result``."""
    rows, weight = scratch.floats, splat(factors[0])
    base = depth = descend(tree, scratch, player, root, CURRENT, CURRENT_NORM)
    if _is_skipped(tree, scratch, player, depth):
        return
    next_ = root
    while True:
        # Each turn either leaves a finished node or enters the next one. Unless it continues, it
        # then adds that node's values to its parent's, at the foot of the loop.
        here = at(scratch.path, depth - 1)[0]
        parent = at(tree.nodes, here)
        if depth > base and next_ >= here + parent[SPAN]:
            # Leave: all the children are in. If the player acts here, update the regrets.
            depth -= 1
            node, parent = parent, at(tree.nodes, at(scratch.path, depth - 1)[0])
            value = at(rows, depth, _VALUE)
            if depth & 1 != player:
                _update_regrets(tree, scratch, here, parent[SIZE], value, factors)
        else:
            # Enter. The subtree is skipped, unless a branch below descends into it.
            here, node, value = next_, at(tree.nodes, next_), at(rows, depth, _VALUE)
            first, sequences, infosets = node[SEQUENCES], node[SIZE], parent[SIZE]
            reach, above = at(rows, depth, REACH), at(rows, depth - 1, REACH)
            payoff, leaf = at(tables.payoff, node[STATE]), node[SPAN] == 1
            sequence_counts = at(tree.sequence_counts, first)
            infoset_counts = at(tree.infoset_counts, node[INFOSETS])
            next_ += node[SPAN]

            if root == 1 and at(split.task)[here] >= 0:
                # A thread has already done this subtree.
                value = at(split.values, at(split.task)[here])
            elif depth & 1 != player:
                # The opponent's move: extend its reach, and add that to its average strategy.
                current = at(tree.sequences, CURRENT, first)
                cumulative = at(tree.sequences, CUMULATIVE, first)
                infoset_of, most = at(tree.ids, INFOSET, first), splat(0)
                for i in steps(sequences, LANES):
                    prefetch_sequences(tree, first + i, REGRET, CUMULATIVE)
                    child_reach = gather(above, infoset_of, i) * load(current, i)
                    store(reach, i, child_reach)
                    store(cumulative, i, load(cumulative, i) + weight * child_reach)
                    most = maximum(most, child_reach)
                # With no reach, every value below is zero and no regret would be added.
                if not any_above(most, splat(UNREACHED)):
                    if depth > base:
                        continue
                    for i in steps(infosets, LANES):
                        store(result, i, splat(0))
                    return
                # The player acts next. Opening is its first action, and at a leaf its only one.
                by_count = open_values(payoff, sequence_counts, reach, sequences)
                if leaf:
                    sums = at(rows, depth - 1, _VALUE)
                    for i in steps(infosets, LANES):
                        store(sums, i, load(sums, i) + look_up(by_count, infoset_counts, i))
                    continue
                # Start each infoset's sum of weight times value. An action's weight is then spent,
                # so its slot holds the action's value until the regrets are updated.
                current = at(tree.opens, CURRENT, node[OPENS])
                for i in steps(infosets, LANES):
                    prefetch_opens(tree, node[OPENS] + i, REGRET, CURRENT_NORM)
                    action_value = look_up(by_count, infoset_counts, i)
                    store(value, i, load(current, i) * action_value)
                    store(current, i, action_value)
                at(scratch.path, depth)[0], depth, next_ = here, depth + 1, here + 1
                continue
            elif sequences > 0:
                # The player's move. Its value starts with the part of the opponent's reach that
                # opens, which at a leaf is all of it. The opponent's other replies add theirs
                # later.
                if not leaf:
                    norm = at(tree.opens, CURRENT_NORM, node[OPENS])
                    current = at(tree.opens, CURRENT, node[OPENS])
                    cumulative, spare = at(tree.opens, CUMULATIVE, node[OPENS]), at(rows, 0, _SPARE)
                    for i in steps(infosets, LANES):
                        prefetch_opens(tree, node[OPENS] + i, REGRET, CURRENT_NORM)
                        scaled = load(above, i) * load(norm, i)
                        opens = scaled * load(current, i)
                        store(reach, i, scaled)
                        store(spare, i, opens)
                        store(cumulative, i, load(cumulative, i) + weight * opens)
                    above = spare
                by_count = splat(0) - open_values(payoff, infoset_counts, above, infosets)
                for i in steps(sequences, LANES):
                    prefetch_sequences(tree, first + i, REGRET, CUMULATIVE)
                    store(value, i, look_up(by_count, sequence_counts, i))
                if not leaf:
                    at(scratch.path, depth)[0], depth, next_ = here, depth + 1, here + 1
                    continue

        # Pass the node's values up to its parent.
        moved = depth & 1 == player
        hands, sums = node[SIZE] if moved else parent[SIZE], at(rows, depth - 1, _VALUE)
        if depth == base:
            for i in steps(hands, LANES):
                store(result, i, load(value, i))
            return
        if moved:
            # One of the player's actions: weigh it, and keep its value in the weight's slot.
            if player == penalty.player:
                charge_sequences(penalty, tree, node, value)
            current = at(tree.sequences, CURRENT, node[SEQUENCES])
            infoset_of = at(tree.ids, INFOSET, node[SEQUENCES])
            for i in steps(hands, LANES):
                action_value = load(value, i)
                scatter_add(sums, infoset_of, i, load(current, i) * action_value)
                store(current, i, action_value)
        else:
            # One of the opponent's: its probability is in the reach, so the values just add.
            for i in steps(hands, LANES):
                store(sums, i, load(sums, i) + load(value, i))


@inlined
def _is_skipped(tree: Any, scratch: Any, player: int, depth: int) -> bool:
    """Whether a traversal of the whole tree would stop above a task, and so the task must too."""
    for above in range(2, depth):
        sequences, most = at(tree.nodes, at(scratch.path, above)[0])[SIZE], splat(0)
        for i in steps(sequences, LANES):
            most = maximum(most, load(at(scratch.floats, above, REACH), i))
        if sequences == 0 or (above & 1 != player and not any_above(most, splat(UNREACHED))):
            return True
    return False


@inlined
def _update_regrets(
    tree: Any, scratch: Any, here: int, infosets: int, value: Any, factors: Any
) -> None:
    """Update the regrets and the current strategy of every infoset at a node.

    ``value`` comes in as sums of weight times action value, and leaves as the infosets' values.
    """
    node, sums, width = at(tree.nodes, here), at(scratch.floats, 0, _SPARE), len(scratch.hands)
    rates = splat(factors[1]), splat(factors[2]), splat(factors[3])
    # Clear what padding has scattered past the real infosets.
    store(value, width, splat(0))
    store(sums, width, splat(0))
    regret, opening = at(tree.opens, REGRET, node[OPENS]), at(tree.opens, CURRENT, node[OPENS])
    norm = at(tree.opens, CURRENT_NORM, node[OPENS])
    for i in steps(infosets, LANES):
        infoset_value = load(value, i) * load(norm, i)
        store(value, i, infoset_value)
        store(sums, i, _match_regrets(regret, opening, i, infoset_value, rates))
    here, end = here + 1, here + node[SPAN]
    while here < end:
        child = at(tree.nodes, here)
        first, here = child[SEQUENCES], here + child[SPAN]
        regret, current = at(tree.sequences, REGRET, first), at(tree.sequences, CURRENT, first)
        infoset_of = at(tree.ids, INFOSET, first)
        for i in steps(child[SIZE], LANES):
            weights = _match_regrets(regret, current, i, gather(value, infoset_of, i), rates)
            scatter_add(sums, infoset_of, i, weights)
    set_norm(sums, infosets, opening, norm)


@inlined
def _match_regrets(regret: Any, current: Any, i: int, infoset_value: Any, rates: Any) -> Any:
    """Regret matching for one vector of actions, whose values are in ``current``.

    Replace those with the actions' new weights, and return them.
    """
    positive_discount, negative_discount, prediction = rates
    instant_regret, old, zero = load(current, i) - infoset_value, load(regret, i), splat(0)
    # A negative regret that has almost vanished becomes zero, before it turns subnormal.
    if_negative = if_above(old, splat(-TINY), zero, negative_discount)
    new = old * if_above(old, zero, positive_discount, if_negative) + instant_regret
    matched = maximum(new + prediction * instant_regret, zero)
    store(regret, i, new)
    store(current, i, matched)
    return matched


# The row of ``Scratch.floats`` with each infoset's sum of weights.
_SUMS = 1


@kernel
def normalize_average(tree: Tree, split: TaskSplit, thread: int, scratch: Scratch) -> None:
    """Take this thread's share of setting each infoset's CUMULATIVE_NORM."""
    while True:
        step = take_step(split, thread, 1)
        if step < 0:
            return
        root = place_of(split, step)[2]
        if root == 1:  # the deal's weights are the priors, whatever CFR has added
            for i in steps(2 * len(scratch.hands), LANES):
                store(at(tree.sequences, CUMULATIVE), i, load(at(tree.sequences, CURRENT), i))
        # Only the path is wanted: a node has an infoset for each sequence of its parent.
        here, depth = root, descend(tree, scratch, 0, root, CURRENT, CURRENT_NORM)
        while here < root + at(tree.nodes, root)[SPAN]:
            span = at(tree.nodes, here)[SPAN]
            if span == 1 or (root == 1 and at(split.task)[here] >= 0):
                here += span
                continue
            above = at(scratch.path, depth - 1)[0]
            while here >= above + at(tree.nodes, above)[SPAN]:
                depth -= 1
                above = at(scratch.path, depth - 1)[0]
            _normalize_node(tree, scratch, here, at(tree.nodes, above)[SIZE])
            at(scratch.path, depth)[0], depth, here = here, depth + 1, here + 1
        finish_step(split, thread)


@inlined
def _normalize_node(tree: Any, scratch: Any, here: int, infosets: int) -> None:
    node, sums = at(tree.nodes, here), at(scratch.floats, 0, _SUMS)
    opening = at(tree.opens, CUMULATIVE, node[OPENS])
    for i in steps(infosets, LANES):
        prefetch_opens(tree, node[OPENS] + i, CUMULATIVE, CUMULATIVE)
        prefetch_opens(tree, node[OPENS] + i, CUMULATIVE_NORM, CUMULATIVE_NORM)
        store(sums, i, load(opening, i))
    below = here + 1
    while below < here + node[SPAN]:
        child = at(tree.nodes, below)
        cumulative = at(tree.sequences, CUMULATIVE, child[SEQUENCES])
        infoset_of = at(tree.ids, INFOSET, child[SEQUENCES])
        for i in steps(child[SIZE], LANES):
            prefetch_sequences(tree, child[SEQUENCES] + i, CUMULATIVE, CUMULATIVE)
            scatter_add(sums, infoset_of, i, load(cumulative, i))
        below += child[SPAN]
    set_norm(sums, infosets, opening, at(tree.opens, CUMULATIVE_NORM, node[OPENS]))
