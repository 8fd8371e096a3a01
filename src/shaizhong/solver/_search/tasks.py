"""How threads share the traversals of a tree."""

from typing import Any, Final, NamedTuple

import numpy as np

from shaizhong.solver._search.jit import (
    at,
    fetch_and_increment,
    increment_if,
    inlined,
    read_counter,
    steps,
)
from shaizhong.solver._search.tree import SPAN, Tree, aligned
from shaizhong.solver._strategy import Array

# Items of ``TaskSplit.progress``.
TAKEN, _DONE = range(2)
#: How often a thread looks for a step before it leaves the kernel, to give up its core. Waits are
#: usually far shorter than it takes to wake a thread.
_LOOKS: Final = 100_000


class TaskSplit(NamedTuple):
    """The tree divided into *tasks*: subtrees that threads take in turn.

    What is left, the *trunk*, is traversed after them by one thread. Values are added in the same
    order however the tree is divided, so the number of threads does not change the result.
    """

    #: [task]: its root node, largest subtree first.
    roots: Array
    #: [node]: the task whose root it is, or -1.
    task: Array
    #: [task, hand or infoset]: the values at its root. Then the trunk's, for each player.
    values: Array
    #: How many steps have been taken, and how many are done. A *step* is one traversal of a task or
    #: of the trunk, and a kernel makes several traversals of the tree.
    progress: Array

    @classmethod
    def of(cls, tree: Tree, pieces: int, width: int) -> "TaskSplit":
        span = tree.nodes[:, SPAN]
        roots, trunk = [], [1] if pieces > 1 else []
        for node in trunk:
            child, end = node + 1, node + span.item(node)
            while child < end:
                size = span.item(child)
                if size * pieces > span.item(0):
                    trunk.append(child)
                elif size > 1:
                    roots.append(child)
                child += size
        order = np.array(sorted(roots, key=span.item, reverse=True), np.int32)
        task = np.full(span[0], -1, np.int32)
        task[order] = np.arange(len(order))
        values = aligned((len(order) + 2, 2 * width), np.float32)
        return cls(order, task, values, np.zeros(2, np.int64))


@inlined
def take_step(split: Any, traversals: int) -> int:
    """The next step, once those that it needs are done. -1 if there is none, or not soon."""
    trunk = len(split.roots)
    for _ in steps(_LOOKS, 1):
        step = read_counter(at(split.progress, TAKEN))
        traversal, task = divmod(step, trunk + 1)
        if traversal == traversals:
            break
        is_ready = read_counter(at(split.progress, _DONE)) >= (
            step if task == trunk else step - task
        )
        if is_ready and increment_if(at(split.progress, TAKEN), step):
            return int(step)
    return -1


@inlined
def place_of(split: Any, step: int) -> tuple[int, int, int, Any]:
    """A step's traversal, its player, its root, and the row for its values. Players alternate."""
    traversal, task = divmod(step, len(split.roots) + 1)
    player, is_trunk = traversal & 1, task == len(split.roots)
    root = 1 if is_trunk else at(split.roots)[task]
    return traversal, player, root, at(split.values, task + player * is_trunk)


@inlined
def finish_step(split: Any) -> None:
    fetch_and_increment(at(split.progress, _DONE))
