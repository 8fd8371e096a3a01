"""CFR iterations, over all hands at once, with alternating updates.

It is Discounted CFR (DCFR) with alpha = 1.3 and beta = 0, and departs from it in three ways:

- The average strategy weights iteration t by t ** 10, not t ** 2. Early iterations were played on a
  smaller tree, and are best forgotten.
- Regret matching adds a prediction of the next regret, as in Predictive CFR+. But it is about
  half the latest regret, and negative regrets are discounted, not cut to zero.
- An infoset with no positive regret opens, rather than playing uniformly.
"""

from typing import Any, NamedTuple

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
    prefetch,
    scatter_add,
    splat,
    steps,
    store,
)
from shaizhong.solver._search.sparsity import Penalty, charge_sequences
from shaizhong.solver._search.tables import LANES, Tables
from shaizhong.solver._search.threads import TaskSplit, my_steps
from shaizhong.solver._search.tree import (
    AHEAD,
    REACH,
    TINY,
    UNREACHED,
    Scratch,
    Tree,
    descend,
    open_values,
    set_norm,
)
from shaizhong.solver._strategy import Array

# Rows of ``Scratch.floats``: the player's counterfactual values, and one for temporary use.
_VALUE, _SPARE = 1, 2


class Iterations(NamedTuple):
    """Some iterations to be run on a tree."""

    tables: Tables
    tree: Tree
    #: [iteration]: its weight in the average, the discounts of positive and of negative regret,
    #: and the weight of the prediction.
    factors: Array
    penalty: Penalty


@kernel
def update_players(job: Iterations, split: TaskSplit, thread: int, scratch: Scratch) -> None:
    """Take this thread's share of the iterations. Each traversal updates one player's regrets and
    current strategy, and the opponent's average strategy.
    """
    for step in my_steps(split, thread, 2 * len(job.factors)):
        _traverse(job, split, scratch, step)


@inlined
def _traverse(job: Iterations, split: TaskSplit, scratch: Scratch, step: Any) -> None:
    """Traverse the step's subtree, and leave the player's values there in its ``result``."""
    traversal, player, root, result = step
    tree, rows, factors = job.tree, scratch.floats, at(job.factors, traversal // 2)
    base = depth = descend(tree, scratch, player, root, False)
    if _is_skipped(tree, scratch, player, depth):
        return
    next_, weight = root, splat(factors[0])
    while True:
        # Each turn either leaves a finished node or enters the next one. Unless it continues, it
        # then adds that node's values to its parent's, at the foot of the loop.
        here = at(scratch.path, depth - 1)[0]
        if depth > base and next_ >= here + at(tree.nodes, here).span:
            # Leave: all the children are in. If the player acts here, update the regrets.
            depth -= 1
            node, value = at(tree.nodes, here), at(rows, depth, _VALUE)
            if depth & 1 != player:
                _update_regrets(tree, scratch, here, value, factors)
        else:
            # Enter. The subtree is skipped, unless a branch below descends into it.
            here, node, value = next_, at(tree.nodes, next_), at(rows, depth, _VALUE)
            sequences, infosets, leaf = node.sequences, node.infosets, node.span == 1
            run, opens = at(tree.sequences, node.first_sequence), at(tree.opens, node.first_open)
            reach, above = at(rows, depth, REACH), at(rows, depth - 1, REACH)
            payoff = at(job.tables.payoff, node.state)
            matching = at(tree.matching, node.first_infoset)
            next_ += node.span

            if root == 1 and at(split.task)[here] >= 0:
                # A thread has already done this subtree.
                value = at(split.values, at(split.task)[here])
            elif depth & 1 != player:
                # The opponent's move: extend its reach, and add that to its average strategy.
                most = splat(0)
                for i in steps(sequences, LANES):
                    prefetch(i + AHEAD, run.infoset, run.regret, run.current, run.cumulative)
                    child_reach = gather(above, run.infoset, i) * load(run.current, i)
                    store(reach, i, child_reach)
                    store(run.cumulative, i, load(run.cumulative, i) + weight * child_reach)
                    most = maximum(most, child_reach)
                # With no reach, every value below is zero and no regret would be added.
                if not any_above(most, splat(UNREACHED)):
                    if depth > base:
                        continue
                    for i in steps(infosets, LANES):
                        store(result, i, splat(0))
                    return
                # The player acts next. Opening is its first action, and at a leaf its only one.
                by_count = open_values(payoff, run.matching, reach, sequences)
                if leaf:
                    sums = at(rows, depth - 1, _VALUE)
                    for i in steps(infosets, LANES):
                        store(sums, i, load(sums, i) + look_up(by_count, matching, i))
                    continue
                # Start each infoset's sum of weight times value. An action's weight is then spent,
                # so its slot holds the action's value until the regrets are updated.
                for i in steps(infosets, LANES):
                    prefetch(
                        i + AHEAD, opens.regret, opens.current, opens.cumulative, opens.current_norm
                    )
                    action_value = look_up(by_count, matching, i)
                    store(value, i, load(opens.current, i) * action_value)
                    store(opens.current, i, action_value)
                at(scratch.path, depth)[0], depth, next_ = here, depth + 1, here + 1
                continue
            elif sequences > 0:
                # The player's move. Its value starts with the part of the opponent's reach that
                # opens, which at a leaf is all of it. The opponent's other replies add theirs
                # later.
                if not leaf:
                    spare = at(rows, 0, _SPARE)
                    for i in steps(infosets, LANES):
                        prefetch(
                            i + AHEAD,
                            opens.regret,
                            opens.current,
                            opens.cumulative,
                            opens.current_norm,
                        )
                        scaled = load(above, i) * load(opens.current_norm, i)
                        opening = scaled * load(opens.current, i)
                        store(reach, i, scaled)
                        store(spare, i, opening)
                        store(opens.cumulative, i, load(opens.cumulative, i) + weight * opening)
                    above = spare
                by_count = splat(0) - open_values(payoff, matching, above, infosets)
                for i in steps(sequences, LANES):
                    prefetch(i + AHEAD, run.infoset, run.regret, run.current, run.cumulative)
                    store(value, i, look_up(by_count, run.matching, i))
                if not leaf:
                    at(scratch.path, depth)[0], depth, next_ = here, depth + 1, here + 1
                    continue

        # Pass the node's values up to its parent.
        moved = depth & 1 == player
        hands, sums = node.sequences if moved else node.infosets, at(rows, depth - 1, _VALUE)
        if depth == base:
            for i in steps(hands, LANES):
                store(result, i, load(value, i))
            return
        if moved:
            # One of the player's actions: weigh it, and keep its value in the weight's slot.
            run = at(tree.sequences, node.first_sequence)
            if player == job.penalty.player:
                charge_sequences(job.penalty, run, hands, value)
            for i in steps(hands, LANES):
                action_value = load(value, i)
                scatter_add(sums, run.infoset, i, load(run.current, i) * action_value)
                store(run.current, i, action_value)
        else:
            # One of the opponent's: its probability is in the reach, so the values just add.
            for i in steps(hands, LANES):
                store(sums, i, load(sums, i) + load(value, i))


@inlined
def _is_skipped(tree: Tree, scratch: Scratch, player: int, depth: int) -> bool:
    """Whether a traversal of the whole tree would stop above a task, and so the task must too."""
    for above in range(2, depth):
        sequences, most = at(tree.nodes, at(scratch.path, above)[0]).sequences, splat(0)
        for i in steps(sequences, LANES):
            most = maximum(most, load(at(scratch.floats, above, REACH), i))
        if sequences == 0 or (above & 1 != player and not any_above(most, splat(UNREACHED))):
            return True
    return False


@inlined
def _update_regrets(tree: Tree, scratch: Scratch, here: int, value: Any, factors: Any) -> None:
    """Update the regrets and the current strategy of every infoset at a node.

    ``value`` comes in as sums of weight times action value, and leaves as the infosets' values.
    """
    node, sums = at(tree.nodes, here), at(scratch.floats, 0, _SPARE)
    opens = at(tree.opens, node.first_open)
    rates = splat(factors[1]), splat(factors[2]), splat(factors[3])
    # Clear what padding has scattered past the real infosets.
    store(value, scratch.width, splat(0))
    store(sums, scratch.width, splat(0))
    for i in steps(node.infosets, LANES):
        infoset_value = load(value, i) * load(opens.current_norm, i)
        store(value, i, infoset_value)
        store(sums, i, _match_regrets(opens, i, infoset_value, rates))
    below, end = here + 1, here + node.span
    while below < end:
        child = at(tree.nodes, below)
        run, below = at(tree.sequences, child.first_sequence), below + child.span
        for i in steps(child.sequences, LANES):
            weights = _match_regrets(run, i, gather(value, run.infoset, i), rates)
            scatter_add(sums, run.infoset, i, weights)
    set_norm(sums, node.infosets, opens.current, opens.current_norm)


@inlined
def _match_regrets(actions: Any, i: int, infoset_value: Any, rates: Any) -> Any:
    """Regret matching for one vector of actions, whose values are in their ``current`` row.

    Replace those with the actions' new weights, and return them.
    """
    positive_discount, negative_discount, prediction = rates
    instant_regret = load(actions.current, i) - infoset_value
    old, zero = load(actions.regret, i), splat(0)
    # A negative regret that has almost vanished becomes zero, before it turns subnormal.
    if_negative = if_above(old, splat(-TINY), zero, negative_discount)
    new = old * if_above(old, zero, positive_discount, if_negative) + instant_regret
    matched = maximum(new + prediction * instant_regret, zero)
    store(actions.regret, i, new)
    store(actions.current, i, matched)
    return matched


@kernel
def normalize_average(tree: Tree, split: TaskSplit, thread: int, scratch: Scratch) -> None:
    """Take this thread's share of setting each infoset's ``cumulative_norm``."""
    for _, _, root, _ in my_steps(split, thread, 1):
        if root == 1:  # the deal's weights are the priors, whatever CFR has added
            deal = at(tree.sequences, 0)
            for i in steps(2 * scratch.width, LANES):
                store(deal.cumulative, i, load(deal.current, i))
        here = root
        while here < root + at(tree.nodes, root).span:
            if at(tree.nodes, here).span == 1 or (root == 1 and at(split.task)[here] >= 0):
                here += at(tree.nodes, here).span
            else:
                _normalize_node(tree, here, at(scratch.floats, 0, _SPARE))
                here += 1


@inlined
def _normalize_node(tree: Tree, here: int, sums: Any) -> None:
    node = at(tree.nodes, here)
    opens = at(tree.opens, node.first_open)
    for i in steps(node.infosets, LANES):
        prefetch(i + AHEAD, opens.cumulative, opens.cumulative_norm)
        store(sums, i, load(opens.cumulative, i))
    below, end = here + 1, here + node.span
    while below < end:
        child = at(tree.nodes, below)
        run, below = at(tree.sequences, child.first_sequence), below + child.span
        for i in steps(child.sequences, LANES):
            prefetch(i + AHEAD, run.infoset, run.cumulative)
            scatter_add(sums, run.infoset, i, load(run.cumulative, i))
    set_norm(sums, node.infosets, opens.cumulative, opens.cumulative_norm)
