"""What ``solve`` tells its caller."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from shaizhong.solver._book import Book, Guarantee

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
