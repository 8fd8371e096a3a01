"""One run of the solver: when it stops, and what it leaves on disk."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Final

from shaizhong.games import DaHuaRules
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._errors import BadBook
from shaizhong.solver._match_states import canonical_game
from shaizhong.solver._search import checkpoint
from shaizhong.solver._search.coordinator import Coordinator
from shaizhong.solver._search.match_coordinator import MatchCoordinator
from shaizhong.solver._solution import Progress, Solution, Stop

#: A solve that reached its target sooner than this is quicker to repeat than to keep.
_WORTH_KEEPING_SECONDS: Final = 30
_CHECKPOINT_SECONDS: Final = 300
#: About the error of float32 sums, and of chances in 16 bits.
_PRECISION: Final = 3e-6
#: Python, NumPy and Numba themselves.
_BASE_BYTES: Final = 250e6


@cache
def warm_up() -> None:
    """Load every kernel, compiling it if this is its first use on the machine."""
    with Coordinator(DaHuaRules.parse("joker dice=1 sides=2"), threads=1) as coordinator:
        coordinator.begin()
        coordinator.book()


class SolveRun:
    """Advances a coordinator until a limit is met, and saves its book and checkpoint."""

    def __init__(self, coordinator: Coordinator | MatchCoordinator, path: Path) -> None:
        self._coordinator, self._path = coordinator, path
        self._checkpoint = path.with_name(f"{path.name}.state")

    def until(
        self,
        target: float,
        seconds: float,
        memory: float,
        *,
        restart: bool,
        progress: Callable[[Progress], object],
    ) -> Solution:
        coordinator, had_checkpoint = self._coordinator, self._checkpoint.exists()
        warm_up()
        started = saved = time.monotonic()
        with _catching_ctrl_c() as interrupt:
            if had_checkpoint and not restart:
                checkpoint.restore(coordinator, self._checkpoint)
            else:
                coordinator.begin()
            goal, book, stop = target, None, None
            while stop is None:
                spent, bracket = time.monotonic() - started, coordinator.bracket
                counts = {"iterations": coordinator.iterations, "nodes": coordinator.nodes}
                progress(Progress(guarantee=bracket, seconds=spent, **counts))
                limits: dict[Stop, bool] = {
                    "interrupt": interrupt.is_set(),
                    "time": spent >= seconds,
                    "memory": _BASE_BYTES + coordinator.bytes > memory,
                    "precision": bracket.exploitability <= _PRECISION,
                }
                stop = next((limit for limit, met in limits.items() if met), None)
                if stop is None and bracket.exploitability <= goal:
                    book = coordinator.book()
                    if book.guarantee.exploitability <= target:
                        break
                    goal = _lower_goal(target, bracket, book.guarantee)
                if stop is None:
                    book, stop = None, self._advance(target)
                if stop is None and time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    self._save_book(coordinator.book())
                    checkpoint.save(coordinator, self._checkpoint)
                    saved = time.monotonic()

            book = book or coordinator.book()
            if stop is None or book.guarantee.exploitability <= target:
                stop = "target"
            path = self._save_book(book)
            unfinished = stop not in ("target", "precision")
            if kept := had_checkpoint or unfinished or spent > _WORTH_KEEPING_SECONDS:
                checkpoint.save(coordinator, self._checkpoint)
        return Solution(
            book=book,
            stopped=stop,
            path=path,
            state=self._checkpoint if kept else None,
            seconds=time.monotonic() - started,
            iterations=coordinator.iterations,
        )

    def _advance(self, target: float) -> Stop | None:
        try:
            self._coordinator.advance(target)
        except MemoryError:
            return "memory"
        return None

    def _save_book(self, book: Book) -> Path | None:
        """The book's path, or None if a better one for the same rules is kept there."""
        with suppress(BadBook):
            old = Book.load(self._path)
            is_better = old.guarantee.exploitability < book.guarantee.exploitability
            if is_better and canonical_game(old.rules) == canonical_game(book.rules):
                return None
        book.save(self._path)
        return self._path


def _lower_goal(target: float, own: Guarantee, certified: Guarantee) -> float:
    """Rounding took a book past the target. Allow for that loss and half as much again, or for 3%
    if that is less. Late in a long solve, each percent takes minutes.
    """
    loss = certified.exploitability - own.exploitability
    return max(target - 1.5 * loss, 0.97 * own.exploitability)


@contextmanager
def _catching_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl-C only sets the event, so that the tree is left whole. A second one stops."""
    pressed = threading.Event()
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield pressed
        return

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
