"""Finding a book by its rules, among those shipped and those that the user has solved."""

import logging
import re
from functools import lru_cache
from pathlib import Path
from typing import Final

import platformdirs

from shaizhong.games import DaHuaRules
from shaizhong.solver import _format
from shaizhong.solver._book import Book
from shaizhong.solver._canonical import canonical_rules
from shaizhong.solver._errors import BadBook
from shaizhong.solver._files import reason_of

SHIPPED: Final = Path(__file__).with_name("books")

_log = logging.getLogger("shaizhong.solver")


def find_book(rules: DaHuaRules | str = "", *, starter: int = 0) -> Book | None:
    """The best book for two players under these rules, shipped or solved by the user, if any.

    ``starter`` matters only where the seats have different numbers of dice. A damaged file is
    passed over, with a warning in the log. A round of a match has a book only where it is the
    same game as a lone round, and the book's guarantee is then for that round.
    """
    book, faults = _look_up(canonical_rules(DaHuaRules.parse(rules), starter))
    for fault in faults:
        _warn_once(str(fault))
    return book


def require_book(rules: DaHuaRules | str) -> Book:
    """As ``find_book``, but say why there is none."""
    rules = DaHuaRules.parse(rules)
    book, faults = _look_up(canonical_rules(rules))
    if book is None:
        raise faults[0] if faults else BadBook("no_book", rules=str(rules))
    for fault in faults:
        _warn_once(str(fault))
    return book


def _look_up(game: DaHuaRules) -> tuple[Book | None, list[BadBook]]:
    """The best book for some canonical rules, and why any files could not be used."""
    books, faults = [], []
    for path in [*sorted(SHIPPED.glob("*.book")), *sorted(user_folder().glob("*.book"))]:
        try:
            status = path.stat()
            stamp = status.st_mtime_ns, status.st_size, status.st_ino
            if _game_of(path, stamp) == game:
                books.append(_load(path, stamp))
        except OSError as error:
            faults.append(BadBook("book_unreadable", name=str(path), reason=reason_of(error)))
        except BadBook as fault:
            faults.append(fault)
    return min(books, key=lambda book: book.guarantee.exploitability, default=None), faults


def user_folder() -> Path:
    return platformdirs.user_data_path("shaizhong", appauthor=False) / "books"


def user_path(rules: DaHuaRules) -> Path:
    """Where ``solve`` puts a book unless told otherwise."""
    return user_folder() / (re.sub(r"[^a-z0-9]+", "-", str(rules)) + ".book")


@lru_cache(maxsize=1024)
def _game_of(path: Path, _stamp: object) -> DaHuaRules:
    with path.open("rb") as file:
        return canonical_rules(_format.read_header(file, str(path))[1])


@lru_cache(maxsize=12)
def _load(path: Path, _stamp: object) -> Book:
    return Book.load(path)


@lru_cache(maxsize=64)
def _warn_once(message: str) -> None:
    _log.warning("%s", message)
