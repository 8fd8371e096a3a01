"""The books and fresh solves that the coach's process has, as the coach's ``Sources``."""

import logging
import pickle
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Final

from shaizhong._server.coaching.cache import CacheKey
from shaizhong._server.coaching.questions import Asking, Wanted
from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps, on_thread
from shaizhong.bots._estimation import Figures
from shaizhong.coach._internal import Opponents, Sources, from_book, is_stored, wants_exact
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaRules, DaHuaView

_KEPT: Final = 2000
#: The solver keeps about this many books ready.
_READY_BOOKS: Final = 4
_MOST_LOADING: Final = 32

_logger = logging.getLogger("shaizhong")


class _Books:
    def __init__(self) -> None:
        #: None where the book had no figures.
        self._looked_up = Latest[CacheKey, Figures | None](_KEPT)
        self._ready = Latest[DaHuaRules, bool](_READY_BOOKS)
        self._loading = Latest[CacheKey, Future[Figures | None]](_MOST_LOADING)
        self._loader = ThreadPoolExecutor(1, "books")

    def look_up(self, code: str, view: DaHuaView, deadline: float) -> Steps[Figures | None]:
        """Raises TimeoutError if the book is not ready by the deadline."""
        if (key := (code, view)) in self._looked_up:
            return self._looked_up.get(key)
        if self._ready.get(view.rules) or is_stored(view):
            figures = _looked_up(view)
        else:
            # A first look may have to compile, or to solve a small game, so others do not wait.
            loading = self._loading.get(key) or self._loader.submit(_looked_up, view)
            self._loading.put(key, loading)
            yield from on_thread(wait, [loading], deadline - time.monotonic())
            if figures := loading.result(timeout=0):
                self._ready.put(view.rules, True)
        self._looked_up.put(key, figures)
        yield None
        return figures


def sources_for(
    desk: Desk, asking: Asking, positions: Iterable[tuple[DaHuaView, Opponents]]
) -> Steps[list[Sources] | Wanted]:
    """One for each position, once all that they could be asked for is at hand."""
    books, deadline = desk.kept(_Books), time.monotonic() + asking.patience
    sources, off_book = [], []
    for view, opponents in positions:
        book = None
        if wants_exact(view, opponents):
            try:
                book = yield from books.look_up(asking.code, view, deadline)
            except TimeoutError:
                return Wanted(None)
            off_book += [] if book else [view]
        sources.append(_holding(book, asking.solved.get(view)))
    return sources if asking.solved.keys() >= set(off_book) else Wanted([*dict.fromkeys(off_book)])


def _holding(book: Figures | None, solved: bytes | None) -> Sources:
    return Sources(lambda _: book, lambda _: pickle.loads(solved) if solved else None)


def _looked_up(view: DaHuaView) -> Figures | None:
    try:
        return from_book(view)
    except Exception as error:
        if not isinstance(error, ShaizhongError):
            # Only the type: the message could hold a player's dice.
            _logger.error("Looking in a book failed with %s", type(error).__name__)
        return None
