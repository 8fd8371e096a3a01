"""What passes between the server and the coach's process, besides a question's own arguments."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from shaizhong._server.coaching.responses import FinalView
from shaizhong._table import Table
from shaizhong.games import DaHuaView


class Reader(NamedTuple):
    """Who asks about a table."""

    table: Table
    token_hash: str | None

    @property
    def name(self) -> str | None:
        holder = self.table.holder(self.token_hash)
        return holder.name if holder else None


class Asking(NamedTuple):
    #: The table's. It is in every key of what is kept, so no table can tell what another has asked.
    code: str
    #: How long to wait for a book that must first be loaded, or its kernels compiled.
    patience: float
    #: The pickled figures of the solves that were wanted. None where there will be none.
    solved: Mapping[DaHuaView, bytes | None]


class Wanted(NamedTuple):
    """A question cannot be answered yet."""

    #: Its positions that are off the book, the most wanted first. None while a book is loading.
    solves: Sequence[DaHuaView] | None


Answer: TypeAlias = FinalView | Wanted
