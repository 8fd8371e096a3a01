"""``solve``: when it stops, and what it leaves on disk. It imports Numba only when it is called."""

import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal, TypeAlias

from shaizhong.errors import BadBook, CannotSolve
from shaizhong.games import DaHuaRules
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._book_lookup import user_path
from shaizhong.solver._format import MAGIC, read_header
from shaizhong.solver._games import canonical_game, check_solvable, is_match, without_idle_options
from shaizhong.solver._system import check_writable, cores, make_book_folder, require_numba

if TYPE_CHECKING:
    from shaizhong.solver._search.coordinator import Coordinator, MatchCoordinator

Stop: TypeAlias = Literal["target", "time", "memory", "interrupt", "precision"]


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a solve has come. Its bracket is the search's own, not yet certified."""

    guarantee: Guarantee
    seconds: float
    iterations: int
    nodes: int


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A finished solve. ``book.guarantee`` has been certified."""

    book: Book
    #: ``precision`` means that the target is finer than a book can hold.
    stopped: Stop
    #: The book's file, or None if a better book for these rules was already in its place.
    path: Path | None
    #: The file that a later solve will carry on from, if one was kept.
    state: Path | None
    #: Not counting the time to compile.
    seconds: float
    iterations: int


MOST_THREADS: Final = 256


def solve(
    rules: DaHuaRules | str = "",
    *,
    target: float = 0.01,
    seconds: float | None = None,
    gigabytes: float = 4.0,
    threads: int | None = None,
    out: str | os.PathLike[str] | None = None,
    restart: bool = False,
    progress: Callable[[Progress], object] | None = None,
) -> Solution:
    """Solve a two-player game until its certified exploitability is at most ``target``, or the
    time or memory runs out, or Ctrl-C is pressed. In each case, save and return the best book.

    The book goes to ``out``, or else to the user's own folder, where ``find_book`` looks. A long
    or unfinished solve leaves its state beside the book, and the next solve to that place carries
    on from it, unless told to ``restart``. A better book for the same rules is never replaced.
    ``threads`` is all the cores by default.

    Under ``lose=die`` the game is a whole match, unless ``dice-left`` picks one round of it.
    """
    rules = DaHuaRules.parse(rules)
    check_solvable(rules)
    if isinstance(rules.dice, tuple) and len(rules.dice) != 2:
        raise CannotSolve("solver_is_for_two", players=len(rules.dice))
    # Who starts the next round matters only to a match.
    rules = rules if is_match(rules) else without_idle_options(rules)
    seconds = math.inf if seconds is None else seconds
    for name, number in (("target", target), ("seconds", seconds), ("gigabytes", gigabytes)):
        if not number >= 0:
            raise CannotSolve("limit_negative", option=name, value=str(number))
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise CannotSolve("threads_range", value=str(threads), most=MOST_THREADS)
    require_numba()
    path = user_path(rules) if out is None else Path(out)
    if out is None:
        make_book_folder(path.parent)
    check_writable(path)
    if out is not None and path.exists():
        _check_replaceable(path, None if restart else rules)

    from shaizhong.solver._search.coordinator import Coordinator, MatchCoordinator, warm_up

    warm_up()
    kind = MatchCoordinator if is_match(rules) else Coordinator
    coordinator = kind(rules, threads=threads or cores())
    return _run(coordinator, path, target, seconds, gigabytes, restart, progress)


def _check_replaceable(path: Path, rules: DaHuaRules | None) -> None:
    """A slip in naming the output must not cost the user another file, or another game's book."""
    with suppress(OSError), path.open("rb") as file:
        if not MAGIC.startswith(file.read(len(MAGIC))):
            raise CannotSolve("would_replace_a_file", name=str(path))
        file.seek(0)
        try:
            _, held = read_header(file, str(path))
        except BadBook as error:
            # A damaged book is no loss, but a later release's may be the better one.
            if error.code == "book_too_new" and rules is not None:
                raise
            return
        if rules is not None and canonical_game(held) != canonical_game(rules):
            raise CannotSolve("holds_other_rules", name=str(path), rules=str(held))


#: A solve that reached its target sooner than this is quicker to repeat than to keep.
_WORTH_KEEPING_SECONDS: Final = 30
_CHECKPOINT_SECONDS: Final = 300
#: About the error of float32 sums, and of chances in 16 bits.
_PRECISION: Final = 3e-6
#: Python, NumPy and Numba themselves.
_BASE_BYTES: Final = 250e6


def _run(
    coordinator: "Coordinator | MatchCoordinator",
    path: Path,
    target: float,
    seconds: float,
    gigabytes: float,
    restart: bool,
    progress: Callable[[Progress], object] | None,
) -> Solution:
    """Advance a coordinator until a limit is met, and save its book and checkpoint."""
    from shaizhong.solver._search import checkpoint

    state = path.with_name(f"{path.name}.state")
    had_state = state.exists()
    started = saved = time.monotonic()
    with _catching_ctrl_c() as interrupt:
        if had_state and not restart:
            checkpoint.restore(coordinator, state)
        else:
            coordinator.begin()
        goal, book = target, None
        while True:
            spent, bracket = time.monotonic() - started, coordinator.bracket
            counts = {"iterations": coordinator.iterations, "nodes": coordinator.nodes}
            if progress:
                progress(Progress(guarantee=bracket, seconds=spent, **counts))
            limits: dict[Stop, bool] = {
                "interrupt": interrupt.is_set(),
                "time": spent >= seconds,
                "memory": _BASE_BYTES + coordinator.bytes > gigabytes * 1e9,
                "precision": bracket.exploitability <= _PRECISION,
            }
            if stop := next((limit for limit, met in limits.items() if met), None):
                break
            if bracket.exploitability <= goal:
                candidate = coordinator.book()
                if candidate.guarantee.exploitability <= target:
                    book = candidate
                    break
                goal = _lower_goal(target, bracket, candidate.guarantee)
            try:
                coordinator.advance(target)
            except MemoryError:
                stop = "memory"
                break
            if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                _save_unless_worse(coordinator.book(), path)
                checkpoint.save(coordinator, state)
                saved = time.monotonic()

        book = book or coordinator.book()
        if stop is None or book.guarantee.exploitability <= target:
            stop = "target"
        saved_to = _save_unless_worse(book, path)
        unfinished = stop not in ("target", "precision")
        if kept := had_state or unfinished or spent > _WORTH_KEEPING_SECONDS:
            checkpoint.save(coordinator, state)
    return Solution(
        book=book,
        stopped=stop,
        path=saved_to,
        state=state if kept else None,
        seconds=time.monotonic() - started,
        iterations=coordinator.iterations,
    )


def _save_unless_worse(book: Book, path: Path) -> Path | None:
    """The book's path, or None if a better one for the same rules is kept there."""
    with suppress(BadBook):
        old = Book.load(path)
        is_better = old.guarantee.exploitability < book.guarantee.exploitability
        if is_better and canonical_game(old.rules) == canonical_game(book.rules):
            return None
    book.save(path)
    return path


def _lower_goal(target: float, own: Guarantee, certified: Guarantee) -> float:
    """The search's next goal, after rounding made its book miss the target.

    It allows for 1.5 times the loss to rounding, but asks for at most 3% more than the search has
    reached, since late in a long solve each percent takes minutes.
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
