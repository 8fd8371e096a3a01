"""The figures from books and fresh solves that the coach's process has, and finding more."""

import logging
import pickle
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Final

from shaizhong._server.coaching.cache import CacheKey
from shaizhong._server.coaching.questions import Asking
from shaizhong._server.side.desk import Desk, Latest
from shaizhong._server.side.scheduler import Steps, on_thread
from shaizhong.coach._internal import Figures, from_book, is_solvable, is_stored
from shaizhong.errors import ShaizhongError
from shaizhong.games import DaHuaRules, DaHuaView

_KEPT: Final = 2000
#: The solver keeps about this many books ready.
_READY_BOOKS: Final = 4
_MOST_LOADING: Final = 32

_logger = logging.getLogger("shaizhong")


class _Shelf:
    def __init__(self) -> None:
        #: None where the book or the solve had no figures.
        self.looked_up = Latest[CacheKey, Figures | None](_KEPT)
        self.solved = Latest[CacheKey, Figures | None](_KEPT)
        self.ready_books = Latest[DaHuaRules, bool](_READY_BOOKS)
        self.loading = Latest[CacheKey, Future[Figures | None]](_MOST_LOADING)
        self.loader = ThreadPoolExecutor(1, "books")


class ExactFigures:
    """For one question."""

    def __init__(self, desk: Desk, asking: Asking) -> None:
        #: Whether some position was given up on, because its book was not ready in time.
        self.awaits_book = False
        self._shelf, self._code = desk.kept(_Shelf), asking.code
        self._deadline = time.monotonic() + asking.patience
        for view, pickled in asking.solved.items():
            self._shelf.solved.put((self._code, view), pickle.loads(pickled) if pickled else None)

    def of(self, view: DaHuaView) -> Steps[Figures | None]:
        if not is_solvable(view):
            return None
        shelf, key = self._shelf, (self._code, view)
        if key not in shelf.looked_up:
            if shelf.ready_books.get(view.rules) or is_stored(view):
                shelf.looked_up.put(key, _looked_up(view))
                yield None
            elif not self.awaits_book:
                yield from self._load(key)
        return shelf.looked_up.get(key) or shelf.solved.get(key)

    def wants_solve(self, view: DaHuaView) -> bool:
        """Whether a position that has no figures is known to be off the book, and is untried."""
        key = self._code, view
        return key in self._shelf.looked_up and key not in self._shelf.solved

    def _load(self, key: CacheKey) -> Steps[None]:
        """A first look may have to compile, or to solve a small game, so others do not wait."""
        shelf, (_, view) = self._shelf, key
        loading = shelf.loading.get(key) or shelf.loader.submit(_looked_up, view)
        shelf.loading.put(key, loading)
        yield from on_thread(wait, [loading], self._deadline - time.monotonic())
        if not loading.done():
            self.awaits_book = True
            return
        shelf.looked_up.put(key, loading.result())
        if loading.result():
            shelf.ready_books.put(view.rules, True)


def _looked_up(view: DaHuaView) -> Figures | None:
    try:
        return from_book(view)
    except Exception as error:
        if not isinstance(error, ShaizhongError):
            # Only the type: the message could hold a player's dice.
            _logger.error("Looking in a book failed with %s", type(error).__name__)
        return None
