"""The public functions that need Numba. Each imports it only when it is called."""

import math
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

from shaizhong.games import DaHuaRules, DaHuaView, Move
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._book_lookup import user_path
from shaizhong.solver._canonical import check_no_exact_calls, without_idle_options
from shaizhong.solver._errors import BadBook, CannotSolve
from shaizhong.solver._files import check_writable, make_book_folder
from shaizhong.solver._format import MAGIC, read_header
from shaizhong.solver._match_states import canonical_game, check_solvable, is_match
from shaizhong.solver._numba import require_numba
from shaizhong.solver._solution import Progress, Solution

TARGET: Final = 0.01
GIGABYTES: Final = 4.0
MOST_THREADS: Final = 256


def solve(
    rules: DaHuaRules | str = "",
    *,
    target: float = TARGET,
    seconds: float | None = None,
    gigabytes: float = GIGABYTES,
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

    from shaizhong.solver._search.coordinator import Coordinator
    from shaizhong.solver._search.match_coordinator import MatchCoordinator
    from shaizhong.solver._search.thread_pool import cores
    from shaizhong.solver._solving import SolveRun

    kind = MatchCoordinator if is_match(rules) else Coordinator
    with kind(rules, threads=threads or cores()) as coordinator:
        return SolveRun(coordinator, path).until(
            target, seconds, gigabytes * 1e9, restart=restart, progress=progress or (lambda _: None)
        )


def certify(book: Book) -> Guarantee:
    """Work a book's guarantee out from its stored bytes, whatever its header claims: the exact
    best response to each seat, over every legal move in the whole game.
    """
    if not isinstance(book, Book):
        raise TypeError("expected a Book, from find_book(rules) or Book.load(path)")
    require_numba()
    from shaizhong.solver._proof import certificate

    return certificate.certify(book)


def exploitability(
    policy: Callable[[DaHuaView], Mapping[Move, float]], rules: DaHuaRules | str
) -> Guarantee:
    """The exact guarantee of any two-player policy, in a game of up to two million views.

    ``policy`` gives the chance of each move for the seat on turn, as ``Book.policy`` does. It is
    asked once about each view that it can reach, with its dice in order.
    """
    check_no_exact_calls(rules := DaHuaRules.parse(rules))
    require_numba()
    from shaizhong.solver._proof import policies

    return policies.exploitability(policy, rules)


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
