"""Finding a book by its rules, among those shipped and those that the user has solved."""

import logging
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Final

import platformdirs

from shaizhong.errors import BadBook
from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._games import canonical_game, canonical_rules, is_match, rounds_of
from shaizhong.solver._proof.totals import match_guarantee
from shaizhong.solver._system import reason_of

SHIPPED: Final = Path(__file__).with_name("books")
#: A book that is more exploitable than this is used only if it is named.
WORST_TRUSTED: Final = 0.05

_log = logging.getLogger("shaizhong.solver")


def find_book(rules: DaHuaRules | str = "", *, starter: int = 0) -> Book | None:
    """The best book for two players under these rules, shipped or solved by the user, if any.

    ``starter`` matters only where the seats have different numbers of dice. A damaged file is
    passed over, with a warning in the log. Under ``lose=die`` it is the whole match's book, or with
    ``dice-left`` that one round's.
    """
    rules = DaHuaRules.parse(rules)
    return _best_book(canonical_game(rules, starter), whole=is_match(rules))


def trusted_book(rules: DaHuaRules, starter: int = 0) -> Book | None:
    """The book that the bots and the coach play one round from, unless they are given one."""
    book = _best_book(canonical_rules(rules, starter), whole=False)
    return book if book and is_trusted(book) else None


def trusted_guarantee(rules: DaHuaRules, starter: int) -> Guarantee | None:
    """For playing from ``trusted_book``: a round's guarantee, or a whole match's."""
    if not is_match(rules):
        book = trusted_book(rules, starter)
        return book.guarantee if book else None
    if rules.max_stake > 1:
        return None
    match, rounds = canonical_game(rules, starter), {}
    for game in rounds_of(match):
        if (book := trusted_book(game)) is None:
            return None
        rounds[game] = book.guarantee
    return match_guarantee(match, rounds)


def is_trusted(book: Book) -> bool:
    parts = book._rounds.values() or [book]
    return all(part.guarantee.exploitability <= WORST_TRUSTED for part in parts)


def require_book(rules: DaHuaRules | str) -> Book:
    """As ``find_book``, but say why there is none."""
    rules, faults = DaHuaRules.parse(rules), list[BadBook]()
    book = _best_book(canonical_game(rules), whole=is_match(rules), on_fault=faults.append)
    if book is None:
        raise faults[0] if faults else BadBook("no_book", rules=str(rules))
    for fault in faults:
        _warn(fault)
    return book


def _warn(fault: BadBook) -> None:
    _warn_once(str(fault))


def _best_book(
    game: DaHuaRules, *, whole: bool, on_fault: Callable[[BadBook], None] = _warn
) -> Book | None:
    """For a round's canonical rules, or a ``whole`` match's."""
    books, shipped = [], _shipped_files()
    for path in [*shipped, *_user_files()]:
        try:
            stamp = None if path in shipped else _stamp_of(path)
            if (game, whole) in _games_in(path, stamp):
                book = _load(path, stamp)
                books.append(book if whole else book._rounds.get(game, book))
        except OSError as error:
            on_fault(BadBook("book_unreadable", name=str(path), reason=reason_of(error)))
        except BadBook as fault:
            on_fault(fault)
    return min(books, key=lambda book: book.guarantee.exploitability, default=None)


@cache
def _shipped_files() -> list[Path]:
    """They never change, so they are listed once and need no stamp."""
    return sorted(SHIPPED.glob("*.book"))


def _user_files() -> list[Path]:
    """Listed each time, so that a running server plays from a book as soon as it is solved."""
    try:
        return sorted(path for path in user_folder().iterdir() if path.name.endswith(".book"))
    except OSError:
        return []


def _stamp_of(path: Path) -> object:
    """A *stamp* is a key for the caches, which changes when the file does."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


def user_folder() -> Path:
    return platformdirs.user_data_path("shaizhong", appauthor=False) / "books"


def user_path(rules: DaHuaRules) -> Path:
    """Where ``solve`` puts a book unless told otherwise."""
    return user_folder() / (re.sub(r"[^a-z0-9]+", "-", str(rules)) + ".book")


@lru_cache(maxsize=1024)
def _games_in(path: Path, _stamp: object) -> set[tuple[DaHuaRules, bool]]:
    """Each game that a file has a book for, and whether that is a whole match."""
    with path.open("rb") as file:
        header, rules = _format.read_header(file, str(path))
    if not header.rounds:
        return {(canonical_rules(rules), False)}
    return {(canonical_game(rules), True), *((game, False) for game in rounds_of(rules))}


@lru_cache(maxsize=12)
def _load(path: Path, _stamp: object) -> Book:
    return Book.load(path)


@lru_cache(maxsize=64)
def _warn_once(message: str) -> None:
    _log.warning("%s", message)
