"""How threads run searches side by side, and share the traversals of one tree.

A cache line that another core has written can cost more than one from memory. So each thread keeps
to its own range of the nodes, and works elsewhere only when it would otherwise wait.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Final, NamedTuple, TypeVar

import numpy as np

from shaizhong.solver._search.jit import at, increment_if, inlined, read_counter, whole
from shaizhong.solver._search.tree import Scratch, Tree, aligned
from shaizhong.solver._strategy import Array

_T = TypeVar("_T")
_R = TypeVar("_R")


class _Memory(threading.local):
    def __init__(self, width: int) -> None:
        self.scratch = Scratch.of(width)


class ThreadPool:
    """The calling thread and some workers, each with its own ``Scratch``.

    The workers end once nothing refers to the pool.
    """

    def __init__(self, threads: int, width: int) -> None:
        self.threads, self._memory = threads, _Memory(width)
        self._executor = ThreadPoolExecutor(max(threads - 1, 1), "shaizhong-solver")

    @property
    def scratch(self) -> Scratch:
        """The calling thread's."""
        return self._memory.scratch

    def run(self, job: Callable[[int, Scratch], object], threads: int) -> None:
        """Run a job that any one thread can finish, here and on the workers that are free before
        it ends. Each is told its number, and this thread's is 0.
        """

        def take_part(thread: int) -> None:
            job(thread, self.scratch)

        futures = [self._executor.submit(take_part, thread) for thread in range(1, threads)]
        take_part(0)
        for future in futures:
            if not future.cancel():
                future.result()

    def map(self, job: Callable[[_T], _R], items: Sequence[_T]) -> list[_R]:
        """Do the first item here, and the others on workers."""
        if self.threads == 1:
            return [job(item) for item in items]
        futures = [self._executor.submit(job, item) for item in items[1:]]
        try:
            first = job(items[0])
        finally:
            wait(futures)  # after an error too, nothing may still be changing a tree
        return [first, *(future.result() for future in futures)]


# Columns of ``TaskSplit.progress``, and a length of row that keeps threads off each other's lines.
_TAKEN, _DONE, _ROW = 0, 1, 16
#: How often a thread looks for a step before it leaves the kernel, to give up its core. Waits are
#: usually far shorter than it takes to wake a thread.
_LOOKS: Final = 30_000
#: A thread's nodes make at least this many tasks, so that the threads finish together.
_TASKS_PER_THREAD: Final = 4
#: A subtree with at most this part of the nodes stays in the trunk. Handing it to another core
#: would cost more than traversing it.
_LEAST_TASK: Final = 0.002
#: What a node costs besides its sequences, in sequences.
_NODE_COST: Final = 40
#: Ranges are sized from about this many of the nodes.
_SAMPLE: Final = 2000


class TaskSplit(NamedTuple):
    """The tree divided into *tasks*: subtrees that threads take in turn.

    What is left, the *trunk*, is traversed after them by thread 0. Values are added in the same
    order however the tree is divided, so the number of threads does not change the result.

    A *step* is one traversal of a task or of the trunk, and a kernel makes several traversals of
    the tree. Each thread has a *queue* of the tasks in its range, and the trunk has the last queue.
    """

    #: [thread]: the first node of its range. One more item ends the last range.
    first_node: Array
    #: [queue]: its first task. One more item ends the last queue.
    first_task: Array
    #: [task]: its root node. Each queue has its largest subtree first.
    roots: Array
    #: [node]: the task whose root it is, or -1.
    task: Array
    #: [task, hand or infoset]: the values at its root. Then the trunk's, for each player.
    values: Array
    #: [queue, column]: how many steps have been taken from it, and how many its thread has done.
    progress: Array

    @classmethod
    def of(cls, tree: Tree, threads: int, width: int) -> "TaskSplit":
        span, first_node = tree.nodes["span"], _ranges(tree, threads)
        roots = _task_roots(span, _TASKS_PER_THREAD * threads if threads > 1 else 1)
        queue = np.searchsorted(first_node, roots + span[roots] // 2, "right") - 1
        order = np.lexsort((-span[roots], queue))
        first_task = np.append(np.searchsorted(queue[order], range(threads + 1)), len(roots) + 1)
        task = np.full(span[0], -1, np.int32)
        task[roots[order]] = np.arange(len(roots))
        values = aligned((len(roots) + 2, 2 * width), np.float32)
        progress = aligned((threads + 1, _ROW), np.int64)
        return cls(first_node, first_task, roots[order], task, values, progress)

    @property
    def threads(self) -> int:
        return len(self.first_node) - 1

    def is_taken(self, traversals: int) -> bool:
        """Whether the last step of so many traversals has begun."""
        return bool(self.progress[-1, _TAKEN] == traversals)

    def end(self, traversals: int) -> None:
        self.progress[-1, _TAKEN] = traversals


def _ranges(tree: Tree, count: int) -> Array:
    """The first nodes of ranges that cost about the same, and the end of the last."""
    nodes = tree.size.nodes
    if count == 1:
        return np.array([0, nodes])
    stride = 1 + nodes // _SAMPLE
    cost = np.cumsum(tree.nodes["sequences"][:nodes:stride] + _NODE_COST)
    starts = stride * np.searchsorted(cost, cost[-1] * np.arange(1, count) // count)
    return np.array([0, *np.maximum(starts, 2), nodes])


def _task_roots(span: Array, pieces: int) -> Array:
    """The largest subtrees with at most ``1 / pieces`` of the nodes, leaving out tiny ones."""
    roots, trunk = [], [1] if pieces > 1 else []
    least, most = max(_LEAST_TASK * span.item(0), 1), span.item(0) // pieces
    for node in trunk:
        child, end = node + 1, node + span.item(node)
        while child < end:
            size = span.item(child)
            if size > most:
                trunk.append(child)
            elif size > least:
                roots.append(child)
            child += size
    return np.array(roots, np.int32)


@inlined
def my_steps(split: TaskSplit, thread: int, traversals: int) -> Iterator[tuple[int, int, int, Any]]:
    """The traversal, the player, the root and the row for its values of each step that this thread
    takes, until none can start soon. Players alternate.
    """
    while True:
        step = _take_step(split, thread, whole(traversals))
        if step < 0:
            return
        traversal, task = divmod(step, len(split.roots) + 1)
        player, is_trunk = traversal & 1, task == len(split.roots)
        root = 1 if is_trunk else at(split.roots)[task]
        yield traversal, player, root, at(split.values, task + player * is_trunk)
        done = at(split.progress, thread, _DONE)
        increment_if(done, done[0])


@inlined
def _take_step(split: TaskSplit, thread: int, traversals: int) -> int:
    """A step that can start, from the thread's own queue if possible. -1 if there is none soon."""
    queues, trunk = len(split.progress), len(split.roots)
    for look in range(_LOOKS):
        queue = (thread + look) % queues
        first, counter = at(split.first_task)[queue], at(split.progress, queue, _TAKEN)
        size, taken = at(split.first_task)[queue + 1] - first, read_counter(counter)
        if taken == traversals * size:
            if first == trunk and size == 1:
                break
            continue
        if queue == queues - 1 and thread != 0:  # the trunk stays in one core's cache
            continue
        traversal, place = divmod(taken, size)
        start = traversal * (trunk + 1)
        # Tasks wait for the traversal before, and the trunk for the tasks.
        is_ready = place > 0 or _steps_done(split) >= start + trunk * (first == trunk)
        if is_ready and increment_if(counter, taken):
            return int(start + first + place)
    return -1


@inlined
def _steps_done(split: TaskSplit) -> int:
    done = 0
    for thread in range(len(split.progress) - 1):
        done += read_counter(at(split.progress, thread, _DONE))
    return done
