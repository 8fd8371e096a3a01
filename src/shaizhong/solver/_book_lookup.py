"""Finding a book by its rules, among those shipped and those that the user has solved."""

import logging
import re
from functools import lru_cache
from pathlib import Path
from typing import Final

import platformdirs

from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._errors import BadBook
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
    return _warning_of_faults(*_look_up(canonical_game(rules, starter), whole=is_match(rules)))


def trusted_book(rules: DaHuaRules, starter: int = 0) -> Book | None:
    """The book that the bots and the coach play one round from, unless they are given one."""
    book = _warning_of_faults(*_look_up(canonical_rules(rules, starter), whole=False))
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
    rules = DaHuaRules.parse(rules)
    book, faults = _look_up(canonical_game(rules), whole=is_match(rules))
    if book is None:
        raise faults[0] if faults else BadBook("no_book", rules=str(rules))
    _warning_of_faults(book, faults)
    return book


def _warning_of_faults(book: Book | None, faults: list[BadBook]) -> Book | None:
    for fault in faults:
        _warn_once(str(fault))
    return book


def _look_up(game: DaHuaRules, *, whole: bool) -> tuple[Book | None, list[BadBook]]:
    """The best book for a round's canonical rules, or a ``whole`` match's, and why any files could
    not be used.
    """
    books, faults = [], []
    for path, stamp in [*_shipped_for(game, whole), *((path, None) for path in _user_files())]:
        try:
            stamp = stamp or _stamp_of(path)
            if (game, whole) in _games_in(path, stamp):
                book = _load(path, stamp)
                books.append(book if whole else book._rounds.get(game, book))
        except OSError as error:
            faults.append(BadBook("book_unreadable", name=str(path), reason=reason_of(error)))
        except BadBook as fault:
            faults.append(fault)
    return min(books, key=lambda book: book.guarantee.exploitability, default=None), faults


@lru_cache(maxsize=1024)
def _shipped_for(game: DaHuaRules, whole: bool) -> list[tuple[Path, object]]:
    """The shipped files for a game. It is cached, since bots look for a book at every move. A file
    that cannot be read is listed without a stamp, so that ``_look_up`` tries it and reports why.
    """
    files: list[tuple[Path, object]] = []
    for path in sorted(SHIPPED.glob("*.book")):
        try:
            if (game, whole) in _games_in(path, stamp := _stamp_of(path)):
                files.append((path, stamp))
        except (OSError, BadBook):
            files.append((path, None))
    return files


def _user_files() -> list[Path]:
    """Listed each time, so that a running server plays from a book as soon as it is solved."""
    try:
        return sorted(path for path in user_folder().iterdir() if path.name.endswith(".book"))
    except OSError:
        return []


def _stamp_of(path: Path) -> object:
    """A key for the caches, which changes when the file does."""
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
