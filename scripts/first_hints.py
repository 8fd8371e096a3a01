"""Work out the coach's figures for the start of a round and for each low first call.

    python -m scripts.first_hints [PRESET ...] [--seconds T] [--threads N]

A position keeps the book's figures if the book is good enough from there on, and is solved if not.
A run carries on from the shipped file: it tries again only where that falls short, and keeps the
better result. Run it whenever a shipped book changes: it then keeps the solves whose belief about
the caller's cup the new book shares.
"""

import argparse
import time
from pathlib import Path

from shaizhong.games import Calling, DaHuaRules
from shaizhong.solver import Book, _hints
from shaizhong.solver._analysis import book_figures, figures_of, trembling_ranges
from shaizhong.solver._book_lookup import SHIPPED
from shaizhong.solver._position import Position, PositionFigures
from shaizhong.solver._search.coordinator import warm_up
from shaizhong.solver._search.position_coordinator import PositionCoordinator
from shaizhong.solver._system import cores

PRESETS = ("dahua", "taiwan", "club", "guangdong", "shenzhen", "joker")
MOST_DICE_CALLED = 4
#: The most exploitability of a stored position.
WORST = 0.01
#: What a solve aims for, and what it goes on to while it is still short.
ENOUGH, FINE = 0.99 * WORST, 0.002
SHORT_SECONDS = 1.0
MOST_BYTES = 10e9
#: Two beliefs count as the same if they differ over no more than this much of the chance.
SAME_BELIEF = 0.01


def positions_to_store(rules: DaHuaRules) -> list[Position]:
    calls = [c for c in Calling.start(2, rules).legal_calls if c.quantity <= MOST_DICE_CALLED]
    return [Position(rules, ()), *(Position(rules, (call,)) for call in calls)]


def by_book(book: Book, position: Position) -> PositionFigures | None:
    """None unless the book's trees both reach the position, and it is trusted there."""
    figures = book_figures(book, position)
    return figures if figures and figures.chances else None


def by_solve(book: Book, position: Position, seconds: float, threads: int) -> PositionFigures:
    """For the position after a first call."""
    ranges, started = trembling_ranges(book, *position)[::-1], time.monotonic()
    coordinator = PositionCoordinator(position, ranges, threads=threads)
    coordinator.begin()
    while (spent := time.monotonic() - started) < seconds and coordinator.bytes < MOST_BYTES:
        target = FINE if spent < SHORT_SECONDS else ENOUGH
        if coordinator.bracket.exploitability <= target:
            break
        coordinator.advance(target)
    return figures_of(position, coordinator.best_so_far(), ranges)


def still_valid(path: Path, book: Book) -> dict[Position, PositionFigures]:
    """What a file has for a book, or else the solves that it has for an earlier one."""

    def shares_belief(position: Position, figures: PositionFigures) -> bool:
        belief = trembling_ranges(book, *position)[0]
        return bool(abs(belief - figures.belief).sum() / 2 <= SAME_BELIEF)

    if not path.exists():
        return {}
    is_its_own = _hints.checksum_in(path) == book._checksum
    return {
        position: figures
        for position in positions_to_store(book.rules)
        if (figures := _hints.read(path, position))
        and (is_its_own or (figures.source == "solve" and shares_belief(position, figures)))
    }


def improve(preset: str, seconds: float, threads: int) -> None:
    book, path = Book.load(SHIPPED / f"{preset}.book"), SHIPPED / f"{preset}{_hints.SUFFIX}"
    found = still_valid(path, book)
    for position in reversed(positions_to_store(book.rules)):
        started, best = time.monotonic(), found.get(position) or by_book(book, position)
        # The first call is always the book's, so that following the coach keeps its guarantee.
        if best is None or (position.moves and best.from_here > WORST):
            solved = by_solve(book, position, seconds, threads)
            best = min(solved, best or solved, key=lambda each: each.from_here)
        if best is not found.get(position):
            found[position] = best
            _hints.write(path, book, found)
        call, spent = " ".join(map(str, position.moves)) or "start", time.monotonic() - started
        print(f"{preset:10}{call:10}{best.source:6}{best.from_here:.4f}{spent:6.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("presets", nargs="*", default=PRESETS, metavar="PRESET")
    parser.add_argument("--seconds", type=float, default=1200, help="the most for one position")
    parser.add_argument("--threads", type=int, default=cores())
    options = parser.parse_args()
    warm_up()
    for preset in options.presets:
        improve(preset, options.seconds, options.threads)


if __name__ == "__main__":
    main()
