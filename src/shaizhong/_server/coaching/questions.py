"""What passes between the server and the coach's process, besides a question's own arguments."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shaizhong._server.coaching.responses import Improvable
from shaizhong.games import DaHuaView


class Asking(NamedTuple):
    #: The table's. No figures are shared between tables.
    code: str
    #: How long to wait for a book that must first be loaded, or its kernels compiled.
    patience: float
    #: Whether fresh solves may yet better the answer.
    may_solve: bool
    #: The pickled figures of fresh solves that an earlier answer lacked. None where one failed.
    solved: Mapping[DaHuaView, bytes | None]


class Answer(NamedTuple):
    """A response, and the work that could improve it."""

    body: Improvable
    #: Some position has yet to be looked for in its book.
    awaits_book: bool = False
    #: The positions that are off the book and have yet to be solved, the most wanted first.
    unsolved: Sequence[DaHuaView] = ()
    #: How many of them are people's moves. The rest are bots'.
    most_wanted: int = 0
    #: The body is not fit to be the last word.
    stands_in: bool = False
