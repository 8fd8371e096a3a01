"""The best response to the average strategy in the whole game: the oracle of the double oracle.

Off the tree a strategy opens, so a move that has no node ends the round, and one traversal sees
every line. It also finds the best response that stays on the tree. The gap between the two is what
growing the tree can gain.

A search's *owner* is the player whose strategy is wanted, and its best response is cautious. Its
opponent opens any move that has no node, but only because it has had no chance to learn an answer.
So a safe call looks like a sure win, which vanishes once the call has a node and leaves a useless
subtree behind. The owner therefore prices such moves as if its opponent knew better. That caution
also hides some real gains, which a long solve comes to need, so it fades with the iterations.
"""

from typing import Any, Final, NamedTuple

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
    scatter,
    showdown_by_hand,
    splat,
    steps,
    store,
    store_bytes,
)
from shaizhong.solver._search.sparsity import STEEPEST, Penalty, charge_hands, charge_sequences
from shaizhong.solver._search.tables import GROUPS, LANES, MOVES, OPEN, Tables
from shaizhong.solver._search.threads import TaskSplit, my_steps
from shaizhong.solver._search.tree import (
    AHEAD,
    REACH,
    UNREACHED,
    Scratch,
    Tree,
    descend,
    open_values,
)
from shaizhong.solver._strategy import Array

#: What the opponent is taken to get, in place of the -1 for opening, from a call that it could
#: raise by one and still be right.
_VALUE_OF_RAISING: Final = 0.5
#: Caution is full for this many iterations.
_CAUTIOUS_ITERATIONS: Final = 400


def caution_after(iterations: int) -> float:
    """How cautious the owner is: 1 at first, and then falling toward 0."""
    return _CAUTIOUS_ITERATIONS / max(iterations, _CAUTIOUS_ITERATIONS)


def markup(payoff: Array, value_of_choice: float) -> Array:
    """What full caution adds to ``Tables.payoff``, for a player who can do more than open.

    ``value_of_choice`` is what its other answers add to the value of opening.
    """
    # After giving up the count does not matter, and there is nothing to answer.
    has_answers = payoff[:, 0] != payoff[:, -1]
    # Only a call costs its opener exactly 1. Opening a pi costs more.
    has_spare_die = (payoff[:, :-1] == -1) & (payoff[:, 1:] == -1)
    prices = payoff.copy()
    prices[has_answers] += value_of_choice
    prices[:, 1:][has_spare_die] = _VALUE_OF_RAISING
    prices -= payoff
    return prices


# Rows of ``Scratch.floats``. By hand, for every hand: the best response's value, and its move. By
# infoset: the best value whose first action is on the tree, and the best whose actions all are.
_BEST, _MOVE, _FIRST_ON_TREE, _ON_TREE = range(1, 5)


class BestResponses(NamedTuple):
    """What each player's best response does where it acts. The tree grows from this."""

    #: [node]: whether the opponent ever comes here. If not, the other two fields are stale.
    reached: Array
    #: [node, hand]: the best move.
    move: Array
    #: [infoset]: the counterfactual value that this gains over the best action on the tree.
    gain: Array


class Oracle(NamedTuple):
    """A search for both best responses. The owner's is limited, and its opponent's is exact."""

    tables: Tables
    tree: Tree
    #: To be filled in.
    responses: BestResponses
    #: The player, or -1 if the search serves both.
    owner: int
    #: Whether it may make moves that have no node. If not, hands only join the nodes that exist.
    adds_nodes: bool
    #: For such moves, in place of ``Tables.payoff``.
    payoff: Array
    #: What it pays for its sequences.
    penalty: Penalty


@kernel
def best_responses(job: Oracle, split: TaskSplit, thread: int, scratch: Scratch) -> None:
    """Take this thread's share of finding each player's best response, for each of its hands.

    A row of ``split.values`` gets the values with the moves off the tree, by hand, and then those
    on the tree, by infoset.
    """
    for move in range(MOVES):
        at(scratch.marks)[move] = 0
    for step in my_steps(split, thread, 2):
        _traverse(job, split, scratch, step)


@inlined
def _traverse(job: Oracle, split: TaskSplit, scratch: Scratch, step: Any) -> None:
    """The same loop as in ``cfr``, but the player takes the maximum and the tree is not changed."""
    _, player, root, result = step
    tables, tree, responses = job.tables, job.tree, job.responses
    rows, width, owns = scratch.floats, scratch.width, player == job.owner
    is_confined = owns and not job.adds_nodes
    base = depth = descend(tree, scratch, player, root, True)
    next_ = root
    while True:
        here = at(scratch.path, depth - 1)[0]
        if depth > base and next_ >= here + at(tree.nodes, here).span:
            # Leave a finished node. If the player acts here, try the moves that have no node.
            depth -= 1
            node, parent = at(tree.nodes, here), at(tree.nodes, at(scratch.path, depth - 1)[0])
            best, on_tree = at(rows, depth, _BEST), at(rows, depth, _ON_TREE)
            if depth & 1 != player:
                if is_confined:
                    for i in steps(width, LANES):
                        store_bytes(at(responses.move, here), i, load(at(rows, depth, _MOVE), i))
                else:
                    _try_off_tree_moves(job, scratch, player, here, depth)
                infoset_hand = at(tree.sequences.hand, parent.first_sequence)
                first_on_tree = at(rows, depth, _FIRST_ON_TREE)
                gain = at(responses.gain, node.first_infoset)
                for i in steps(node.infosets, LANES):
                    store(gain, i, gather(best, infoset_hand, i) - load(first_on_tree, i))
                at(responses.reached)[here] = True
        elif root == 1 and at(split.task)[next_] >= 0:
            # A thread has already done this subtree.
            node, task = at(tree.nodes, next_), at(split.task)[next_]
            best, on_tree = at(split.values, task), at(split.values, task, width)
            next_ += node.span
        else:
            # Enter a node. Its values start as those of the round's being opened here.
            here, node, best = next_, at(tree.nodes, next_), at(rows, depth, _BEST)
            reach, above = at(rows, depth, REACH), at(rows, depth - 1, REACH)
            on_tree, sequences, infosets = at(rows, depth, _ON_TREE), node.sequences, node.infosets
            run, opens = at(tree.sequences, node.first_sequence), at(tree.opens, node.first_open)
            payoff, is_leaf = at(tables.payoff, node.state), node.span == 1 and depth > base
            mine = at(tables.counts, player, at(tables.kind)[node.state])
            matching = at(tree.matching, node.first_infoset)
            for i in steps(sequences, 2 * LANES):
                prefetch(i + AHEAD, run.infoset, run.cumulative, run.hand)
            for i in steps(infosets, 2 * LANES):
                gain = at(responses.gain, node.first_infoset)
                prefetch(i + AHEAD, gain, opens.cumulative, opens.cumulative_norm)
            if depth & 1 != player:
                # The opponent's move: extend its reach. The player may then open.
                most = splat(0)
                for i in steps(sequences, LANES):
                    child_reach = gather(above, run.infoset, i) * load(run.cumulative, i)
                    store(reach, i, child_reach)
                    most = maximum(most, child_reach)
                if not any_above(most, splat(UNREACHED)):
                    if depth > base:
                        next_ += node.span
                        continue
                    for i in steps(2 * width, LANES):
                        store(result, i, splat(0))
                    return
                by_count = open_values(payoff, run.matching, reach, sequences)
                if is_leaf and is_confined:
                    _add(at(rows, depth - 1, _BEST), by_count, mine, width)
                    _add(at(rows, depth - 1, _ON_TREE), by_count, matching, infosets)
                    next_ += 1
                    continue
                for i in steps(infosets, LANES):
                    action_value = look_up(by_count, matching, i)
                    store(at(rows, depth, _FIRST_ON_TREE), i, action_value)
                    store(on_tree, i, action_value)
                for i in steps(width, LANES):
                    prefetch(i, at(responses.move, here))
                    store(at(rows, depth, _MOVE), i, splat(OPEN))
            else:
                # The player's move: part of the opponent's reach opens, or all of it at a leaf.
                if node.span > 1:
                    spare = at(rows, 0, _FIRST_ON_TREE)
                    for i in steps(infosets, LANES):
                        scaled = load(above, i) * load(opens.cumulative_norm, i)
                        store(reach, i, scaled)
                        store(spare, i, scaled * load(opens.cumulative, i))
                    above = spare
                by_count = splat(0) - open_values(payoff, matching, above, infosets)
                for i in steps(sequences, LANES):
                    store(on_tree, i, look_up(by_count, run.matching, i))
                if is_leaf and not owns:
                    # For the hands that lack it, a leaf is no different from a move with no node.
                    _offer(at(rows, depth - 1, _FIRST_ON_TREE), run.infoset, on_tree, sequences)
                    _offer(at(rows, depth - 1, _ON_TREE), run.infoset, on_tree, sequences)
                    next_ += 1
                    continue
            for i in steps(width, LANES):
                store(best, i, look_up(by_count, mine, i))
            at(scratch.path, depth)[0], depth, next_ = here, depth + 1, here + 1
            continue

        # Pass the values up: a sum over the opponent's moves, a maximum over the player's.
        above, on_tree_above = at(rows, depth - 1, _BEST), at(rows, depth - 1, _ON_TREE)
        if depth == base:
            for i in steps(width, LANES):
                store(result, i, load(best, i))
                store(result, width + i, load(on_tree, i))
            return
        if depth & 1 != player:
            for i in steps(width, LANES):
                store(above, i, load(above, i) + load(best, i))
            for i in steps(node.infosets, LANES):
                store(on_tree_above, i, load(on_tree_above, i) + load(on_tree, i))
            continue
        run, sequences = at(tree.sequences, node.first_sequence), node.sequences
        if player == job.penalty.player:
            charge_hands(job.penalty, run, sequences, best, width)
            charge_sequences(job.penalty, run, sequences, on_tree)
        move, moves = splat(at(tables.move)[node.state]), at(rows, depth - 1, _MOVE)
        for i in steps(width, LANES):
            offered, so_far = load(best, i), load(above, i)
            # Storing a plain select would compile to a masked store, which is slow on AMD.
            old = load(moves, i)
            store(moves, i, old + if_above(offered, so_far, move - old, splat(0)))
            store(above, i, maximum(offered, so_far))
        spare = at(rows, 0, _FIRST_ON_TREE)
        for i in steps(sequences, LANES):
            store(spare, i, gather(best, run.hand, i))
        _offer(at(rows, depth - 1, _FIRST_ON_TREE), run.infoset, spare, sequences)
        _offer(on_tree_above, run.infoset, on_tree, sequences)


@inlined
def _add(values: Any, by_count: Any, counts: Any, hands: int) -> None:
    for i in steps(hands, LANES):
        store(values, i, load(values, i) + look_up(by_count, counts, i))


@inlined
def _offer(by_infoset: Any, infoset_of: Any, by_sequence: Any, sequences: int) -> None:
    """Raise each infoset's value to that of its sequence."""
    for i in steps(sequences, LANES):
        so_far = gather(by_infoset, infoset_of, i)
        scatter(by_infoset, infoset_of, i, maximum(load(by_sequence, i), so_far))


@inlined
def _try_off_tree_moves(job: Oracle, scratch: Scratch, player: int, here: int, depth: int) -> None:
    """Try the moves that have no node, and store each hand's best move of all.

    The opponent opens any such move, so only the lowest of each group needs trying. It opens a leaf
    too, so moves to leaves are tried here as well, except by the owner, whose prices for moves
    without a node are cautious ones.
    """
    tables, tree, owns = job.tables, job.tree, player == job.owner
    payoffs = job.payoff if owns else tables.payoff
    charge = STEEPEST if player == job.penalty.player else 0.0
    node, marks, best_move = at(tree.nodes, here), at(scratch.marks), at(job.responses.move, here)
    below = here + 1
    while below < here + node.span:
        child = at(tree.nodes, below)
        marks[at(tables.move)[child.state]] = here * (owns | (child.span > 1))
        below += child.span
    reach, hand = at(scratch.floats, depth, REACH), at(tree.sequences.hand, node.first_sequence)
    best, moves = at(scratch.floats, depth, _BEST), at(scratch.floats, depth, _MOVE)
    state, sequences, width = node.state, node.sequences, scratch.width
    kinds, by_group, tried = at(scratch.marks, MOVES), at(scratch.by_count), 0
    for group in steps(GROUPS, 1):
        move = at(tables.lowest, state)[group]
        while move != OPEN and (marks[move] == here or not at(tables.allowed, player)[move]):
            move = at(tables.higher)[move]
        if move == OPEN:
            continue
        then = at(tables.after, state)[move]
        kind, payoff, by_count = at(tables.kind)[then], at(payoffs, then), splat(-charge)
        theirs = at(tables.counts, 1 - player, kind)
        for i in steps(sequences, LANES):
            by_count -= showdown_by_hand(payoff, theirs, hand, reach, i)
        store(by_group, 2 * LANES * tried, by_count)
        store(by_group, 2 * LANES * tried + LANES, splat(move))
        kinds[tried], tried = kind * width, tried + 1
    mine = at(tables.counts, player)
    for i in steps(width, LANES):
        value, chosen = load(best, i), load(moves, i)
        for group in steps(tried, 1):
            offered = look_up(load(by_group, 2 * LANES * group), mine, kinds[group] + i)
            chosen = if_above(offered, value, load(by_group, 2 * LANES * group + LANES), chosen)
            value = maximum(offered, value)
        store(best, i, value)
        store_bytes(best_move, i, chosen)
